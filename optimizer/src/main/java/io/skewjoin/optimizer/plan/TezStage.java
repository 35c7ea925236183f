package io.skewjoin.optimizer.plan;

import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.block.MemoryLimits;
import io.skewjoin.udf.routing.RouteCounter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TezWork;

/** A Tez DAG. */
public final class TezStage implements Stage {
  private final TezTask task;
  private final Dag dag;
  private final Catalog catalog;

  public TezStage(Task<?> task, Catalog catalog) {
    this.catalog = catalog;
    this.task = (TezTask) task;
    dag = new Dag(this.task.getWork());
  }

  /** Returns a task that holds only this vertex. */
  public static Task<?> createTask(BaseWork vertex, HiveConf conf) {
    TezTask task = new TezTask();
    task.setWork(new TezWork(vertex.getName(), conf));
    task.getWork().add(vertex);
    return task;
  }

  public Dag getDag() {
    return dag;
  }

  public Catalog getCatalog() {
    return catalog;
  }

  @Override
  public Task<?> getTask() {
    return task;
  }

  @Override
  public List<BaseWork> getWorks() {
    return dag.work.getAllWork();
  }

  @Override
  public void addTo(OperatorGraph graph) {
    for (BaseWork vertex : getWorks()) {
      Operators.only(MapWork.class, Dag.getParts(vertex)).forEach(graph::addScans);
      for (ReduceWork part : Operators.only(ReduceWork.class, Dag.getParts(vertex))) {
        connect(part.getTagToInput(), vertex, part.getReducer(), graph);
      }
      for (MapJoinOperator mapJoin :
          Operators.only(MapJoinOperator.class, vertex.getAllOperators())) {
        if (!mapJoin.getConf().isDynamicPartitionHashJoin()) {
          connect(mapJoin.getConf().getParentToInput(), vertex, mapJoin, graph);
        }
      }
    }
  }

  @Override
  public List<Exchange> getExchanges() {
    List<BaseWork> vertices = new ArrayList<>(getWorks());
    vertices.removeIf(vertex -> !startsWithJoin(Dag.getParts(vertex).get(0)));
    // Hive's own order does not look through unions.
    Map<BaseWork, Integer> downstreamCounts = new HashMap<>();
    vertices.forEach(
        vertex ->
            downstreamCounts.put(
                vertex, Operators.reachable(dag.getConsumers(vertex), dag::getConsumers).size()));
    vertices.sort(Comparator.comparing(vertex -> -Operators.require(downstreamCounts, vertex)));
    return vertices.stream().map(this::createExchange).collect(toList());
  }

  @Override
  public Exchange getExchange(String name) {
    return createExchange(dag.getNode(name));
  }

  @Override
  public ExchangeLimits getLimits(
      Exchange exchange, int probeSide, ParseContext context, boolean isAboutToRun) {
    HiveConf conf = context.getConf();
    ReduceWork consumer = exchange.getConsumer();
    ExchangeLimits limits = new ExchangeLimits();
    limits.reducerCount =
        Math.max(
            1,
            consumer.isAutoReduceParallelism()
                ? consumer.getMaxReduceTasks()
                : consumer.getNumReduceTasks());

    List<BaseWork> probeVertices = dag.getVertices(exchange.getSinks(probeSide));
    limits.probeTaskCount =
        (int)
            Math.min(
                limits.reducerCount,
                probeVertices.stream()
                    .mapToDouble(vertex -> estimateTaskCount(vertex, conf))
                    .sum());
    // Hive's limit is for all of a task's hash tables.
    long mapJoinBytes = Settings.getMapJoinBytes(conf);
    long ownBytes =
        probeVertices.stream()
            .mapToLong(vertex -> getHashTableBytes(vertex.getAllOperators()))
            .max()
            .orElse(0);
    long addedBytes = getHashTableBytes(exchange.getDownstream());
    limits.wouldExceedMapJoinMemory =
        ownBytes > 0 && addedBytes > 0 && ownBytes + addedBytes > mapJoinBytes;
    limits.broadcastBytes = Math.max(mapJoinBytes / 4, mapJoinBytes - ownBytes - addedBytes);

    BaseWork joinVertex = dag.getNode(exchange.getName());
    Map<BaseWork, List<BaseWork>> newEdges = new HashMap<>();
    probeVertices.forEach(vertex -> newEdges.put(vertex, dag.getConsumers(joinVertex)));
    List<Operator<ReduceSinkDesc>> broadcastSinks = exchange.getBuildSinks(probeSide);
    for (String input : exchange.getDownstreamInputs()) {
      broadcastSinks.addAll(dag.getSinks(dag.getNode(input), joinVertex));
    }
    for (BaseWork vertex : dag.getVertices(broadcastSinks)) {
      newEdges.computeIfAbsent(vertex, unused -> new ArrayList<>()).addAll(probeVertices);
    }
    limits.wouldHaveCycle = dag.wouldHaveCycle(newEdges);
    limits.wouldExceedOutputLimit =
        dag.wouldExceedOutputLimit(
            newEdges, conf.getInt("tez.runtime.io.sort.mb", Integer.MAX_VALUE));
    limits.feedsCrossProduct = dag.feedsCrossProduct(joinVertex);
    limits.allowsHashJoin =
        Dag.getParts(joinVertex).size() == 1
            && (conf.getBoolean("hive.auto.convert.join", true) || MemoryLimits.isSetByTest(conf));
    return limits;
  }

  @Override
  public long getCounter(String name) {
    return task.getTezCounters() == null
        ? 0
        : task.getTezCounters().findCounter(RouteCounter.GROUP, name).getValue();
  }

  /** Infinite if the size is not known. */
  private double estimateTaskCount(BaseWork vertex, HiveConf conf) {
    BaseWork main = Dag.getParts(vertex).get(0);
    if (main instanceof ReduceWork) {
      return ((ReduceWork) main).getNumReduceTasks();
    }
    double bytes =
        catalog.getRecordedBytes((MapWork) main, ((MapWork) main).getAliasToWork().keySet());
    return bytes > 0
        ? Math.ceil(bytes / Settings.getMinSplitBytes(conf))
        : Double.POSITIVE_INFINITY;
  }

  private static long getHashTableBytes(Collection<Operator<?>> operators) {
    return Operators.only(MapJoinOperator.class, operators).stream()
        .mapToLong(mapJoin -> mapJoin.getConf().getInMemoryDataSize())
        .sum();
  }

  private static boolean startsWithJoin(BaseWork work) {
    return work instanceof ReduceWork
        && ((ReduceWork) work).getReducer() instanceof CommonJoinOperator;
  }

  private Exchange createExchange(BaseWork vertex) {
    ReduceWork consumer = (ReduceWork) Dag.getParts(vertex).get(0);
    List<List<Operator<ReduceSinkDesc>>> sinks = new ArrayList<>();
    for (int side = 0; side < consumer.getTagToInput().size(); side++) {
      sinks.add(
          dag.getSinks(dag.getNode(Operators.require(consumer.getTagToInput(), side)), vertex));
    }
    return new Exchange(vertex.getName(), consumer, sinks, Operator::getStatistics);
  }

  private void connect(
      Map<Integer, String> inputs, BaseWork vertex, Operator<?> receiver, OperatorGraph graph) {
    inputs.forEach(
        (side, name) ->
            dag.getSinks(dag.getNode(name), vertex)
                .forEach(sink -> graph.connect(sink, receiver, side)));
  }
}
