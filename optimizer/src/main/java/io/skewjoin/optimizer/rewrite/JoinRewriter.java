package io.skewjoin.optimizer.rewrite;

import io.skewjoin.optimizer.plan.MapReduceStage;
import io.skewjoin.optimizer.plan.Stage;
import io.skewjoin.optimizer.plan.TezStage;
import io.skewjoin.optimizer.rule.SkewDecision;
import io.skewjoin.optimizer.rule.SkewDecision.Route;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;

/**
 * Applies a {@link SkewDecision} to a plan that Hive has vectorized. With P the probe side and B
 * the build side:
 *
 * <pre>
 * P ─► Router ─┬─► MapJoin ─► copy of the downstream operators ─┐
 *              │      ▲                                         Union
 *              └──────┼─► shuffle join ─► downstream operators ─┘
 * B ─► Router ────────┴──────▲
 * </pre>
 *
 * <p>A salted join has only the routers and the shuffle join. Every operator that Hive planned
 * keeps its mode, and the shuffle join keeps its reducers.
 */
public final class JoinRewriter {
  private JoinRewriter() {}

  /**
   * Returns the jobs that must run before the stage. After an internal error, the plan is as it
   * was.
   */
  public static List<Task<?>> rewrite(
      Stage stage, Routers routers, Path scratchDirectory, HiveConf conf) {
    Checkpoint checkpoint = new Checkpoint(stage);
    try {
      List<Task<?>> prerequisites = new ArrayList<>();
      if (stage instanceof TezStage) {
        new TezRewriter((TezStage) stage, routers, conf).rewrite();
      } else if (routers.decision.route == Route.BROADCAST) {
        prerequisites.add(
            new MapReduceRewriter((MapReduceStage) stage, routers, conf)
                .addBroadcast(scratchDirectory));
      }
      // Last, since the MapJoin is a copy of the join as Hive planned it.
      if (routers.isColumnar) {
        ColumnarRewriter.rewrite(routers);
      } else {
        SaltingRewriter.rewrite(routers);
      }
      return prerequisites;
    } catch (RuntimeException | LinkageError | StackOverflowError failure) {
      checkpoint.restore();
      throw failure;
    }
  }
}
