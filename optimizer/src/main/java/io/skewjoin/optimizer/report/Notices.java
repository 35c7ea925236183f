package io.skewjoin.optimizer.report;

import io.skewjoin.optimizer.plan.Failures;
import io.skewjoin.optimizer.plan.PlanningBudget;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.hive.ql.log.LogDivertAppender;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.impl.Log4jLogEvent;
import org.apache.logging.log4j.message.SimpleMessage;

/** Tells the user what the plug-in did. */
public final class Notices {
  private static final String PREFIX = "skewjoin: ";

  /** One of the few loggers that beeline shows by default. */
  private static final String CONSOLE_LOGGER = "SessionState";

  private Notices() {}

  /** The line also reaches the server's log, so it must hold no value from a table. */
  public static void show(String line) {
    SessionState.getConsole().printInfo(PREFIX + line);
  }

  /**
   * For a line with values from a table. HiveServer2 feeds the operation log from the root logger,
   * so this calls that one appender directly, past the server's own log and standard error.
   */
  public static void showToUserOnly(String line) {
    SessionState session = SessionState.get();
    if (!session.isHiveServerQuery()) {
      if (!session.getIsSilent()) {
        SessionState.LogHelper.getInfoStream().println(PREFIX + line);
      }
      return;
    }
    Appender operationLog =
        LoggerContext.getContext(false)
            .getConfiguration()
            .getRootLogger()
            .getAppenders()
            .get(LogDivertAppender.QUERY_ROUTING_APPENDER);
    if (operationLog != null) {
      operationLog.append(
          Log4jLogEvent.newBuilder()
              .setLoggerName(CONSOLE_LOGGER)
              .setLevel(Level.INFO)
              .setMessage(new SimpleMessage(PREFIX + line))
              .build());
    }
  }

  public static void showSkipOfAllJoins(Throwable cause) {
    show("did not rewrite any join: " + describeSkip(cause));
  }

  /** Why a join runs as Hive planned it, given what planning or rewriting it has thrown. */
  public static String describeSkip(Throwable cause) {
    if (cause instanceof PlanningBudget.ExceededException) {
      return String.valueOf(cause.getMessage());
    }
    return cause instanceof CancellationException
        ? "the query was cancelled"
        : "the plug-in does not understand this plan or this build of Hive ("
            + Failures.describe(cause)
            + ")";
  }
}
