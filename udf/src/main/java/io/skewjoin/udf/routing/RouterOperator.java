package io.skewjoin.udf.routing;

import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.PlanClasses;
import io.skewjoin.udf.block.MemoryLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.ForwardOperator;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TopNHash.BinaryCollector;
import org.apache.hadoop.hive.ql.exec.tez.TezContext;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.TaskAttemptID;

/**
 * The fork of a rewritten join. Its first child is the ReduceSink that Hive planned, whose rows it
 * routes.
 *
 * <pre>
 * probe ─► Router ─┬─► ReduceSink        build ─► Router ─┬─► ReduceSink
 *                  └─► MapJoin                            └─► broadcast sinks
 * </pre>
 */
public final class RouterOperator extends ForwardOperator {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("UnusedVariable") // For Kryo.
  private final Class<?>[] planClasses = PlanClasses.getAll();

  private transient @Nullable Router router;
  private transient @Nullable RouterInput input;

  /** For Kryo. */
  RouterOperator() {}

  public RouterOperator(CompilationOpContext context, RouterDesc descriptor) {
    super(context);
    setConf(descriptor);
  }

  /** A reused container calls this again for each task. */
  @Override
  protected void initializeOp(Configuration job) throws HiveException {
    super.initializeOp(job);
    router = null;
    input = null;
  }

  @Override
  public void process(Object rowOrBatch, int tag) throws HiveException {
    // Hive gives the sink its collector after initializeOp.
    if (input == null) {
      router = createRouter((RouterDesc) conf);
      input = createInput(router);
    }
    try {
      input.process(rowOrBatch);
    } catch (IOException e) {
      throw new HiveException(e);
    }
  }

  @Override
  protected void closeOp(boolean abort) throws HiveException {
    try {
      if (input != null && !abort) {
        input.close();
      }
    } catch (IOException e) {
      throw new HiveException(e);
    } finally {
      // A reused container keeps this operator.
      input = null;
    }
    String joinName = ((RouterDesc) conf).counterSuffix;
    for (RouteCounter counter : RouteCounter.values()) {
      if (router != null && reporter != null && joinName != null && router.getCount(counter) > 0) {
        reporter.incrCounter(
            RouteCounter.GROUP, counter.getName(joinName), router.getCount(counter));
      }
    }
  }

  /** Adds no row counter, since a job may be near its counter limit. */
  @Override
  public Map<String, Long> getStats() {
    return Collections.emptyMap();
  }

  private Router createRouter(RouterDesc desc) {
    List<Operator<?>> branches = new ArrayList<>(childOperators.subList(1, childOperators.size()));
    if (!desc.isProbeSide()) {
      return new BuildRouter(
          desc, countTasks(), branches.stream().map(BinaryCollector.class::cast).collect(toList()));
    }
    int taskIndex =
        TaskAttemptID.forName(getConfiguration().get("mapred.task.id")).getTaskID().getId();
    return new ProbeRouter(desc, taskIndex, !branches.isEmpty());
  }

  @SuppressWarnings("unchecked") // Both collectors take the records of a ReduceSink.
  private RouterInput createInput(Router target) throws HiveException {
    RouterDesc desc = target.desc;
    Operator<?> sink = childOperatorsArray[0];
    OutputCollector<HiveKey, BytesWritable> shuffle =
        (OutputCollector<HiveKey, BytesWritable>) HiveFields.read(sink, "out");
    if (shuffle == null || desc.role == RouterDesc.Role.BROADCAST_ONLY) {
      // As a ReduceSink without a collector does.
      shuffle = (key, value) -> {};
    }
    Object mapJoin =
        desc.isProbeSide() && childOperatorsArray.length > 1 ? childOperatorsArray[1] : null;
    return desc.isColumnar
        ? new BlockInput(target, sink, shuffle, (BlockJoin) mapJoin, MemoryLimits.getBytes(this))
        : new RecordInput(target, sink, shuffle, (OutputCollector<HiveKey, Object>) mapJoin);
  }

  private static int countTasks() {
    MapredContext task = MapredContext.get();
    return task instanceof TezContext
        ? ((TezContext) task).getTezProcessorContext().getVertexParallelism()
        : task.getJobConf().getNumMapTasks();
  }
}
