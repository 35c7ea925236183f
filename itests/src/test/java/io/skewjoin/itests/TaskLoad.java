package io.skewjoin.itests;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.server.Result;
import io.skewjoin.server.TaskAttempt;
import java.util.function.ToLongFunction;

/** The heaviest tasks of one statement on Tez. A straggler shows in either measure. */
public final class TaskLoad {
  /**
   * One vector batch. A task with no more rows than this delays no job, whatever stock Hive's had.
   */
  private static final long NEGLIGIBLE_ROW_COUNT = 1024;

  private final long largestReducerInput;
  private final long largestJoinOutput;

  public TaskLoad(Result result) {
    largestReducerInput = getMax(result, task -> task.shuffledRows);
    largestJoinOutput = getMax(result, task -> task.joinedRows);
  }

  /** Returns the measure in which this is worse than stock Hive's load, or an empty string. */
  public String describeRegression(TaskLoad stock) {
    boolean isWorse =
        largestReducerInput > Math.max(NEGLIGIBLE_ROW_COUNT, stock.largestReducerInput)
            || largestJoinOutput > Math.max(NEGLIGIBLE_ROW_COUNT, stock.largestJoinOutput);
    return isWorse ? this + ", for stock Hive's " + stock : "";
  }

  /** Whether a task is large enough for {@link #describeRegression} to mean anything. */
  public boolean isSignificant() {
    return Math.max(largestReducerInput, largestJoinOutput) > NEGLIGIBLE_ROW_COUNT;
  }

  /** Both measures are at most half of stock Hive's. */
  public void assertStragglerIsGone(TaskLoad stock) {
    assertThat(stock.isSignificant()).as("stock Hive has a straggler: %s", stock).isTrue();
    assertThat(largestReducerInput)
        .as("largest reducer input")
        .isLessThanOrEqualTo(stock.largestReducerInput / 2);
    assertThat(largestJoinOutput)
        .as("most rows joined by one task")
        .isPositive()
        .isLessThanOrEqualTo(stock.largestJoinOutput / 2);
  }

  @Override
  public String toString() {
    return largestReducerInput
        + " rows into one reducer and "
        + largestJoinOutput
        + " out of one task's join";
  }

  private static long getMax(Result result, ToLongFunction<TaskAttempt> measure) {
    return result.tasks().stream().mapToLong(measure).max().orElse(0);
  }
}
