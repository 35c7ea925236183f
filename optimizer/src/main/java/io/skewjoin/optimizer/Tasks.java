package io.skewjoin.optimizer;

import io.skewjoin.optimizer.plan.Catalog;
import io.skewjoin.optimizer.plan.MapReduceStage;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.Stage;
import io.skewjoin.optimizer.plan.TezStage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.ExecDriver;
import org.apache.hadoop.hive.ql.plan.TezWork;

/** Reads and edits a statement's graph of tasks. */
final class Tasks {
  private Tasks() {}

  static List<Stage> stagesUnder(List<Task<?>> roots, Catalog catalog) {
    List<Stage> stages = new ArrayList<>();
    Set<Task<?>> tasks = Operators.reachable(roots, Tasks::successors);
    List<ConditionalTask> conditionals = Operators.only(ConditionalTask.class, tasks);
    for (Task<?> task : tasks) {
      ConditionalTask chooser =
          conditionals.stream()
              .filter(choice -> choice.getListTasks().contains(task))
              .findAny()
              .orElse(null);
      if (task instanceof ExecDriver) {
        stages.add(new MapReduceStage((ExecDriver) task, chooser, catalog));
      } else if (task.getWork() instanceof TezWork && chooser == null) {
        // By its work, since a MapReduce cluster may lack the classes that TezTask needs.
        // A DAG that Hive may or may not run only merges files, and is never vectorized.
        stages.add(new TezStage(task, catalog));
      }
    }
    return stages;
  }

  static void insertBefore(Task<?> task, Task<?> inserted, List<Task<?>> roots) {
    if (task.getNumParent() > 0) {
      for (Task<?> parent : new ArrayList<>(task.getParentTasks())) {
        parent.removeDependentTask(task);
        parent.addDependentTask(inserted);
      }
    }
    inserted.addDependentTask(task);
    roots.replaceAll(root -> root.equals(task) ? inserted : root);
  }

  private static List<Task<?>> successors(Task<?> task) {
    List<Task<?>> successors = new ArrayList<>();
    if (task.getDependentTasks() != null) {
      successors.addAll(task.getDependentTasks());
    }
    // A conditional task's dependents are its candidates, and it may have children too.
    if (task.getChildTasks() != null) {
      successors.addAll(task.getChildTasks());
    }
    if (task.getBackupTask() != null) {
      successors.add(task.getBackupTask());
    }
    return successors;
  }
}
