package io.skewjoin.itests.probes;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.exec.UDFClassLoader;

/** A function that counts, inside the server, what a statement might leave behind. */
@SuppressWarnings("deprecation") // The short way to write a function, in both Hive lines.
public class Census extends UDF {
  public static final String CREATE =
      "CREATE TEMPORARY FUNCTION census AS '" + Census.class.getName() + "'";

  /** The lasting threads if asked for "threads", and else the live objects of the named class. */
  public long evaluate(String what) throws JMException {
    if (what.equals("threads")) {
      return Thread.getAllStackTraces().entrySet().stream()
          .filter(thread -> !endsByItself(thread.getKey(), thread.getValue()))
          .count();
    }
    if (what.equals("threads of the plug-in")) {
      return Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> thread.getName().startsWith("skewjoin"))
          .count();
    }
    if (what.equals(UDFClassLoader.class.getSimpleName())) {
      releaseOtherSessionsLoaders();
    }
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
    return Arrays.stream(histogram.toString().split("\n", -1))
        .map(line -> line.trim().split("\\s+", -1))
        .filter(fields -> fields.length > 3 && fields[3].endsWith("." + what))
        .mapToLong(fields -> Long.parseLong(fields[1]))
        .sum();
  }

  /** Hive's pooled threads each keep one session's loader, and would hide what else keeps it. */
  private static void releaseOtherSessionsLoaders() {
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getContextClassLoader() instanceof UDFClassLoader) {
        thread.setContextClassLoader(own);
      }
    }
  }

  /** Hive's idle pool threads end after a while, and Tez's pollers when they are collected. */
  private static boolean endsByItself(Thread thread, StackTraceElement[] stack) {
    return thread.getName().equals("DelayedExecutionPoller")
        || (thread.getState() == Thread.State.TIMED_WAITING
            && Arrays.stream(stack).anyMatch(frame -> frame.getMethodName().equals("getTask")));
  }
}
