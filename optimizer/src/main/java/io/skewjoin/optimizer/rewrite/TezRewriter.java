package io.skewjoin.optimizer.rewrite;

import io.skewjoin.optimizer.plan.Dag;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.TezStage;
import io.skewjoin.optimizer.rule.SkewDecision.Route;
import io.skewjoin.udf.join.TaskNumbering;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.HashTableDummyOperator;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty.EdgeType;
import org.apache.hadoop.hive.ql.plan.UnionWork;

/**
 * Changes the edges of a DAG for one rewritten join. No vertex is added, and no input is read
 * twice.
 *
 * <pre>
 * P ──► Join ──► Next          P ◄─ broadcast ─ B      P ────┬─ Union ──► Next
 * B ──►              becomes   └────► Join ◄────┘      Join ─┘
 * </pre>
 */
final class TezRewriter {
  private final TezStage stage;
  private final Dag dag;
  private final Routers routers;
  private final Exchange exchange;
  private final HiveConf conf;
  private final BaseWork joinVertex;

  TezRewriter(TezStage stage, Routers routers, HiveConf conf) {
    this.stage = stage;
    this.routers = routers;
    this.conf = conf;
    dag = stage.getDag();
    exchange = routers.exchange;
    joinVertex = dag.getNode(exchange.getName());
  }

  void rewrite() {
    dag.work.getChildren(joinVertex).forEach(this::repartitionOutput);
    if (exchange.isHashJoin()) {
      keepPartitionsApart();
    }
    if (routers.decision.route == Route.BROADCAST || routers.isColumnar) {
      SplitSizes.reduce(
          Operators.only(MapWork.class, dag.getVertices(exchange.getAllSinks())),
          routers.limits.reducerCount,
          stage.getCatalog(),
          conf);
    }
    if (routers.decision.route == Route.BROADCAST) {
      addBroadcast();
    }
  }

  /**
   * Hive forwards rows from task to task if they are partitioned as needed, which hot rows are not.
   */
  private void repartitionOutput(BaseWork consumer) {
    if (dag.work.getEdgeType(joinVertex, consumer) == EdgeType.ONE_TO_ONE_EDGE) {
      boolean isHashJoin =
          ((ReduceWork) Dag.getParts(consumer).get(0)).getReducer() instanceof MapJoinOperator;
      dag.replaceEdge(
          joinVertex,
          consumer,
          new TezEdgeProperty(isHashJoin ? EdgeType.CUSTOM_SIMPLE_EDGE : EdgeType.SIMPLE_EDGE));
    }
  }

  /**
   * Without slow start, Hive gives the vertex a manager that tez-site.xml cannot make merge
   * partitions.
   */
  private void keepPartitionsApart() {
    for (String name : exchange.getConsumer().getTagToInput().values()) {
      TezEdgeProperty edge = new TezEdgeProperty(EdgeType.CUSTOM_SIMPLE_EDGE);
      edge.setSlowStart(false);
      dag.replaceEdge(dag.getNode(name), joinVertex, edge);
    }
  }

  private void addBroadcast() {
    List<Operator<ReduceSinkDesc>> probeSinks = exchange.getSinks(routers.probeSide);
    List<BaseWork> probeVertices = dag.getVertices(probeSinks);
    // Once a limit is reached, Hive 4 skips the vertex's other tasks, with all their outputs and
    // sentinel rows.
    boolean mayKeepLimits =
        countOutputs(joinVertex) == 1 && !Joins.isFullOuter(exchange.getJoinDesc());
    // Each member of a union gets a hot branch of its own.
    for (int member = 0; member < probeSinks.size(); member++) {
      BaseWork vertex = probeVertices.get(member);
      boolean keepsLimits = mayKeepLimits && countOutputs(vertex) == 1;
      Operator<MapJoinDesc> mapJoin =
          new BroadcastRewriter(routers)
              .addHotBranch(
                  probeSinks.get(member),
                  Collections.emptyMap(),
                  new TaskNumbering(routers.limits.reducerCount + member, probeSinks.size()),
                  keepsLimits);
      for (int side : exchange.getBuildSides(routers.probeSide)) {
        String inputName = Operators.require(exchange.getConsumer().getTagToInput(), side);
        mapJoin.getConf().getParentToInput().put(side, inputName);
        exchange.getSinks(side).forEach(sink -> addBroadcastSink(sink, vertex));
        dag.work.connect(
            dag.getNode(inputName), vertex, new TezEdgeProperty(EdgeType.BROADCAST_EDGE));
      }
      addHashTableInputs(mapJoin, vertex);
      vertex.setReservedMemoryMB(
          Math.max(0, vertex.getReservedMemoryMB()) + (int) (routers.limits.broadcastBytes >> 20));
    }
    addUnion(probeVertices);
  }

  private void addBroadcastSink(Operator<ReduceSinkDesc> buildSink, BaseWork probeVertex) {
    Operator<ReduceSinkDesc> sink = Operators.copy(buildSink);
    sink.getConf().setOutputName(probeVertex.getName());
    Operators.link(routers.getRouter(buildSink), sink);
  }

  /** Gives the copies of Hive's own MapJoins the inputs that the originals have. */
  private void addHashTableInputs(Operator<?> hotJoin, BaseWork probeVertex) {
    for (Operator<?> operator : Operators.descendants(hotJoin)) {
      Operators.only(HashTableDummyOperator.class, Operators.parents(operator))
          .forEach(probeVertex::addDummyOp);
    }
    for (String inputName : exchange.getDownstreamInputs()) {
      for (Operator<ReduceSinkDesc> sink : dag.getSinks(dag.getNode(inputName), joinVertex)) {
        Operator<ReduceSinkDesc> copy = Operators.copyInSameMode(sink);
        copy.getConf().setOutputName(probeVertex.getName());
        Operators.link(Operators.parents(sink).get(0), copy);
      }
      dag.work.connect(
          dag.getNode(inputName), probeVertex, new TezEdgeProperty(EdgeType.BROADCAST_EDGE));
    }
  }

  /** Makes the join's consumers read the hot branches too. */
  private void addUnion(List<BaseWork> probeVertices) {
    List<BaseWork> unions = dag.getUnionsContaining(joinVertex);
    List<BaseWork> consumers = dag.work.getChildren(joinVertex);
    if (unions.isEmpty() || !consumers.isEmpty()) {
      int lastNumber =
          dag.work.getAllWorkUnsorted().stream()
              .mapToInt(node -> Integer.parseInt(node.getName().replaceAll("\\D", "")))
              .max()
              .orElse(0);
      BaseWork union = new UnionWork("Union " + (lastNumber + 1));
      dag.work.add(union);
      dag.work.connect(union, joinVertex, new TezEdgeProperty(EdgeType.CONTAINS));
      unions.add(union);
      for (BaseWork consumer : consumers) {
        dag.work.connect(union, consumer, dag.work.getEdgeProperty(joinVertex, consumer));
        dag.work.disconnect(joinVertex, consumer);
        Dag.getInputNames(consumer)
            .forEach(
                names ->
                    names.replaceAll(
                        (side, name) ->
                            name.equals(joinVertex.getName()) ? union.getName() : name));
      }
    }
    for (BaseWork union : unions) {
      probeVertices.forEach(
          vertex -> dag.work.connect(union, vertex, new TezEdgeProperty(EdgeType.CONTAINS)));
    }
  }

  private static long countOutputs(BaseWork vertex) {
    return vertex.getAllOperators().stream()
        .filter(operator -> operator.getNumChild() == 0)
        .count();
  }
}
