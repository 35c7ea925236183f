package io.skewjoin.benchmark;

import io.skewjoin.server.TaskAttempt;
import java.util.List;
import java.util.Locale;
import org.apache.commons.math3.stat.StatUtils;

/** The columns of the report. A value is NaN where a run has no tasks to measure. */
enum Metric {
  WALL_TIME("Wall time, s", "%.2f"),
  TASK_TIME("Total task time, s", "%.1f"),
  LONGEST_TASK("Longest task, s", "%.1f"),
  LARGEST_REDUCER("Largest reducer, rows", "%,.0f"),
  MEDIAN_REDUCER("Median reducer, rows", "%,.0f"),
  SHUFFLED("Shuffled, MB", "%,.1f");

  final String title;
  private final String format;

  Metric(String title, String format) {
    this.title = title;
    this.format = format;
  }

  double median(List<Run> runs) {
    return StatUtils.percentile(runs.stream().mapToDouble(this::of).toArray(), 50);
  }

  String format(double value) {
    return String.format(Locale.ROOT, this == WALL_TIME && value < 1 ? "%.4f" : format, value);
  }

  private double of(Run run) {
    if (this != WALL_TIME && run.tasks.isEmpty()) {
      return Double.NaN;
    }
    switch (this) {
      case WALL_TIME:
        return run.seconds;
      case TASK_TIME:
        return run.tasks.stream().mapToDouble(TaskAttempt::seconds).sum();
      case LONGEST_TASK:
        return StatUtils.max(run.tasks.stream().mapToDouble(TaskAttempt::seconds).toArray());
      case LARGEST_REDUCER:
        return StatUtils.max(run.reducerLoads());
      case MEDIAN_REDUCER:
        return StatUtils.percentile(run.reducerLoads(), 50);
      case SHUFFLED:
        return run.tasks.stream().mapToLong(task -> task.shuffledBytes).sum() / 1e6;
    }
    throw new AssertionError(this);
  }
}
