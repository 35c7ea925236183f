package io.skewjoin.optimizer.plan;

import io.skewjoin.optimizer.shim.HiveShim;
import java.util.Locale;
import java.util.concurrent.CancellationException;

/**
 * Bounds the work that the plug-in does for one statement under HiveServer2's compile lock. A step
 * is one operator, expression node, column or table reference that is visited.
 */
public final class PlanningBudget {
  /** The statement's joins run as Hive planned them. The message tells the user why. */
  public static final class ExceededException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ExceededException() {
      super(
          String.format(
              Locale.ROOT,
              "the statement is too large: tracing its columns takes more than %,d steps",
              MAX_STEPS));
    }
  }

  static final long MAX_STEPS = 1_000_000;
  private static final long STEPS_PER_CANCELLATION_CHECK = 1_000;

  private long stepCount;
  private long nextCancellationCheck;

  /**
   * Counts steps against the budget.
   *
   * @throws ExceededException once the steps add up to more than {@link #MAX_STEPS}
   * @throws CancellationException if the query has been cancelled or has timed out
   */
  public void charge(long steps) {
    stepCount += steps;
    if (stepCount > MAX_STEPS) {
      throw new ExceededException();
    }
    if (stepCount >= nextCancellationCheck) {
      nextCancellationCheck = stepCount + STEPS_PER_CANCELLATION_CHECK;
      if (Thread.currentThread().isInterrupted() || HiveShim.isQueryAborted()) {
        throw new CancellationException();
      }
    }
  }
}
