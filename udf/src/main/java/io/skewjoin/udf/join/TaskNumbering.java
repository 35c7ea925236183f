package io.skewjoin.udf.join;

import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptID;

/**
 * Gives the hot branch's tasks numbers that no other writer of the same directory has.
 *
 * <p>Hive names a file and a task's statistics after the task's number. With distinct numbers both
 * branches write into one directory, and it looks as if one vertex had.
 */
public final class TaskNumbering implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String TASK_ID = "mapred.task.id";
  private static final int AFTER_REDUCERS = -1;

  private final int first;
  private final int step;

  /** Tasks 0, 1, ... become {@code first}, {@code first + step}, ... */
  public TaskNumbering(int first, int step) {
    this.first = first;
    this.step = step;
  }

  /** For a MapReduce job, whose number of reducers is settled only as it starts. */
  public static TaskNumbering afterReducers() {
    return new TaskNumbering(AFTER_REDUCERS, 1);
  }

  Configuration renumber(Configuration conf) {
    JobConf copy = new JobConf(conf);
    TaskAttemptID attempt = TaskAttemptID.forName(conf.get(TASK_ID));
    int start = first == AFTER_REDUCERS ? copy.getNumReduceTasks() : first;
    int number = start + step * attempt.getTaskID().getId();
    TaskAttemptID renumbered =
        new TaskAttemptID(
            attempt.getJobID().getJtIdentifier(),
            attempt.getJobID().getId(),
            attempt.getTaskType(),
            number,
            attempt.getId());
    copy.set(TASK_ID, renumbered.toString());
    copy.setInt("mapred.task.partition", number);
    return copy;
  }
}
