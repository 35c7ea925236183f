package io.skewjoin.optimizer.report;

import io.skewjoin.optimizer.plan.PluginTask;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.TaskFactory;

/** Puts the plug-in's decisions in the output of EXPLAIN, as a stage of their own. */
public final class ExplainedDecisions extends PluginTask {
  private static final long serialVersionUID = 1L;

  public ExplainedDecisions(List<String> lines) {
    super("Stage-" + TaskFactory.getAndIncrementId(), lines);
  }

  @Override
  protected void run() {
    throw new IllegalStateException("the tasks under EXPLAIN never run");
  }
}
