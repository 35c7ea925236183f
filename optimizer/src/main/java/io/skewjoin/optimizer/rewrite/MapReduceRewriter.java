package io.skewjoin.optimizer.rewrite;

import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.MapReduceStage;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.udf.join.BroadcastFileSink;
import io.skewjoin.udf.join.TaskNumbering;
import io.skewjoin.udf.routing.RouterDesc.Role;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.MapRedTask;
import org.apache.hadoop.hive.ql.io.BucketizedHiveInputFormat;
import org.apache.hadoop.hive.ql.io.HiveInputFormat;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.UnionDesc;

/**
 * Adds a broadcast to a MapReduce job. A map-only job goes ahead and writes the hot keys' build
 * rows to a directory, which each mapper of the join reads. The mappers write the hot branch's rows
 * into the reducers' directory.
 */
final class MapReduceRewriter {
  private final MapReduceStage stage;
  private final Routers routers;
  private final Exchange exchange;
  private final HiveConf conf;

  MapReduceRewriter(MapReduceStage stage, Routers routers, HiveConf conf) {
    this.stage = stage;
    this.routers = routers;
    this.conf = conf;
    exchange = routers.exchange;
  }

  /** Returns the job that must go ahead. */
  Task<?> addBroadcast(Path scratchDirectory) {
    // The copy is vectorized as the original is, so both jobs compute the same build rows.
    MapWork scans = (MapWork) SerializationUtilities.cloneBaseWork(stage.getMapWork());
    List<Operator<ReduceSinkDesc>> buildSinks =
        Operators.withDescriptor(ReduceSinkDesc.class, scans.getAllOperators());
    buildSinks.removeIf(sink -> sink.getConf().getTag() == routers.probeSide);
    keepOnly(Operators.getUpstream(buildSinks), scans);

    Map<Integer, FetchWork> filesBySide = new HashMap<>();
    for (Operator<ReduceSinkDesc> sink : buildSinks) {
      Path directory = new Path(scratchDirectory, "skewjoin-broadcast-" + sink.getConf().getTag());
      TableDesc records =
          PlanUtils.getIntermediateFileTableDesc(
              Arrays.asList(
                  new FieldSchema("key", "binary", ""), new FieldSchema("value", "binary", "")));
      if (filesBySide.put(sink.getConf().getTag(), new FetchWork(directory, records)) != null) {
        throw new IllegalStateException("a side of the join has several ReduceSinks");
      }
      sink.setCompilationOpContext(exchange.getJoin().getCompilationOpContext());
      Operators.link(
          routers.insertRouter(sink, Role.BROADCAST_ONLY),
          new BroadcastFileSink(
              sink.getCompilationOpContext(), new FileSinkDesc(directory, records, false)));
    }

    // Each branch has its own copy of the union, as of all that follows the join.
    Operator<?> join = exchange.getJoin();
    Operators.replaceParent(
        Operators.children(join), join, Operators.append(join, new UnionDesc()));
    for (Operator<ReduceSinkDesc> probeSink : exchange.getSinks(routers.probeSide)) {
      new BroadcastRewriter(routers)
          .addHotBranch(probeSink, filesBySide, TaskNumbering.afterReducers(), true);
    }

    MapRedTask job = new MapRedTask();
    job.setId(stage.getBroadcastJobId());
    job.setWork(new MapredWork());
    job.getWork().setMapWork(scans);
    return job;
  }

  private void keepOnly(Set<Operator<?>> operators, MapWork scans) {
    operators.forEach(
        operator ->
            operator.setChildOperators(
                Operators.children(operator).stream()
                    .filter(operators::contains)
                    .collect(toList())));
    scans.getAliasToWork().values().retainAll(operators);
    Set<String> aliases = scans.getAliasToWork().keySet();
    scans.getAliasToPartnInfo().keySet().retainAll(aliases);
    scans.getPathToAliases().values().forEach(readers -> readers.retainAll(aliases));
    scans.getPathToAliases().values().removeIf(List::isEmpty);
    scans.getPathToPartitionInfo().keySet().retainAll(scans.getPathToAliases().keySet());
    scans.setMapRedLocalWork(null);
    // BucketizedHiveInputFormat.getSplits passes ORC no schema, so ORC would take the file sink's.
    // Only a sort-merge-bucket join needs that format, and this job has none.
    if (scans.isUseBucketizedHiveInputFormat()
        || BucketizedHiveInputFormat.class.getName().equals(conf.get("hive.input.format"))) {
      scans.setUseBucketizedHiveInputFormat(false);
      scans.setInputformat(HiveInputFormat.class.getName());
    }
  }
}
