package io.skewjoin.optimizer;

import io.skewjoin.optimizer.plan.Catalog;
import io.skewjoin.optimizer.plan.PluginTask;
import io.skewjoin.optimizer.plan.Settings;
import io.skewjoin.optimizer.plan.Stage;
import io.skewjoin.optimizer.report.Notices;
import io.skewjoin.optimizer.rule.Candidates;
import io.skewjoin.optimizer.shim.HiveShim;
import io.skewjoin.optimizer.stats.SamplingExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.TaskFactory;

/**
 * Runs the {@link SkewJoinTransform} just before its stage: after authorization, outside the
 * compile lock, with the query's locks and snapshot in place.
 */
final class RewriteTask extends PluginTask {
  private static final long serialVersionUID = 1L;

  private final transient Stage stage;
  private final transient Candidates candidates;
  private final transient Settings settings;
  private final transient SamplingExecutor sampler;

  RewriteTask(
      Stage stage,
      Candidates candidates,
      List<String> description,
      Settings settings,
      HiveConf conf) {
    super("Stage-" + TaskFactory.getAndIncrementId(), description);
    this.stage = stage;
    this.candidates = candidates;
    this.settings = settings;
    sampler = new SamplingExecutor(conf, settings.topK, settings.discoveryTimeout);
  }

  @Override
  protected void run() {
    try {
      new SkewJoinTransform(
              stage,
              candidates,
              settings,
              new Catalog(queryPlan.getInputs()),
              sampler,
              new ArrayList<>())
          .transform(HiveShim.createParseContext(conf, HiveShim.getContext(this)));
    } catch (CancellationException cancelled) {
      throw cancelled;
    } catch (RuntimeException | LinkageError failure) {
      Notices.showSkipOfAllJoins(failure);
    }
  }

  @Override
  public void shutdown() {
    sampler.cancel();
  }
}
