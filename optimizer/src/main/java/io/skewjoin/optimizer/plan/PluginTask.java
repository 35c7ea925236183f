package io.skewjoin.optimizer.plan;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.DriverContext;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.Explain;
import org.apache.hadoop.hive.ql.plan.Explain.Level;
import org.apache.hadoop.hive.ql.plan.api.StageType;

/** A step of the plug-in among a statement's tasks. It runs inside HiveServer2. */
@SuppressWarnings(
    "MissingOverride") // Hive 3 and Hive 4 each declare one of the two execute methods.
public abstract class PluginTask extends Task<PluginTask.Work> {
  private static final long serialVersionUID = 1L;

  protected PluginTask(String id, List<String> lines) {
    setId(id);
    setWork(new Work(lines));
  }

  protected abstract void run();

  public int execute() {
    try {
      run();
      return 0;
    } catch (RuntimeException e) {
      setException(e);
      return 1;
    }
  }

  public int execute(DriverContext unused) {
    return execute();
  }

  @Override
  public StageType getType() {
    return StageType.DEPENDENCY_COLLECTION;
  }

  @Override
  public String getName() {
    return "SKEWJOIN";
  }

  /** What EXPLAIN shows of the task. */
  @Explain(
      displayName = "Skew Join Operator",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public static final class Work implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<String, String> lines = new LinkedHashMap<>();

    Work(List<String> lines) {
      lines.forEach(line -> this.lines.put("skewjoin " + (this.lines.size() + 1) + ":", line));
    }

    @Explain(
        displayName = "decisions",
        explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
    public Map<String, String> getLines() {
      return lines;
    }
  }
}
