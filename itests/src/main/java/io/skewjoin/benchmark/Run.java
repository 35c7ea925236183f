package io.skewjoin.benchmark;

import static java.util.Comparator.comparingLong;

import io.skewjoin.server.TaskAttempt;
import java.util.List;

/** One timed execution of a contender. MapReduce reports no tasks. */
final class Run {
  final double seconds;
  final List<TaskAttempt> tasks;

  Run(double seconds, List<TaskAttempt> tasks) {
    this.seconds = seconds;
    this.tasks = tasks;
  }

  /** The input rows of each task of the vertex that has the largest reducer. */
  double[] reducerLoads() {
    return tasks.stream()
        .max(comparingLong(task -> task.shuffledRows))
        .map(
            largest ->
                tasks.stream()
                    .filter(task -> task.dag == largest.dag && task.vertex.equals(largest.vertex))
                    .mapToDouble(task -> (double) task.shuffledRows)
                    .toArray())
        .orElse(new double[0]);
  }
}
