package io.skewjoin.optimizer.plan;

import java.util.Arrays;
import org.slf4j.LoggerFactory;

/** Describes a failure without its message, which may quote rows that the reader may not see. */
public final class Failures {
  private static final int MAX_LOGGED_CAUSES = 10;

  private Failures() {}

  /** Logs the failure, and returns the name of its class. */
  public static String describe(Throwable failure) {
    log(failure);
    return failure.getClass().getSimpleName();
  }

  /** Logs classes and stack frames. Only a linkage error's message is known to quote no row. */
  public static void log(Throwable failure) {
    StringBuilder trace = new StringBuilder();
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_LOGGED_CAUSES; depth++) {
      trace
          .append(depth == 0 ? "" : "\nCaused by: ")
          .append(cause instanceof LinkageError ? cause : cause.getClass().getName());
      Arrays.stream(cause.getStackTrace()).forEach(frame -> trace.append("\n\tat ").append(frame));
      cause = cause.getCause();
    }
    LoggerFactory.getLogger(Failures.class).debug("skewjoin skipped a step: {}", trace);
  }
}
