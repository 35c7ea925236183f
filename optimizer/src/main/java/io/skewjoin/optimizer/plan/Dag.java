package io.skewjoin.optimizer.plan;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MergeJoinWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty.EdgeType;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.ql.plan.UnionWork;

/**
 * A Tez plan as a graph. A union is a node of its own that contains its members; an edge from it
 * stands for an edge from each of them.
 */
public final class Dag {
  public final TezWork work;
  private final Map<BaseWork, Integer> plannedOutputCounts = new HashMap<>();

  public Dag(TezWork work) {
    this.work = work;
    work.getAllWorkUnsorted()
        .forEach(node -> plannedOutputCounts.put(node, getConsumers(node).size()));
  }

  public BaseWork getNode(String name) {
    return work.getAllWorkUnsorted().stream()
        .filter(node -> node.getName().equals(name))
        .findAny()
        .orElseThrow(() -> new IllegalStateException("the plan has no vertex " + name));
  }

  public void replaceEdge(BaseWork source, BaseWork consumer, TezEdgeProperty edge) {
    work.disconnect(source, consumer);
    work.connect(source, consumer, edge);
  }

  public List<BaseWork> getUnionsContaining(BaseWork vertex) {
    return work.getParents(vertex).stream()
        .filter(node -> contains(node, vertex))
        .collect(toList());
  }

  /** The vertices that read from this one, with one entry for each edge. */
  List<BaseWork> getConsumers(BaseWork vertex) {
    List<BaseWork> consumers = new ArrayList<>();
    for (BaseWork node : getOutputNodes(vertex)) {
      work.getChildren(node).stream()
          .filter(child -> !contains(node, child))
          .forEach(consumers::add);
    }
    return consumers;
  }

  /** The ReduceSinks that send a node's rows to a vertex: one for each of the node's members. */
  public List<Operator<ReduceSinkDesc>> getSinks(BaseWork node, BaseWork consumer) {
    Stream<BaseWork> members =
        node instanceof UnionWork
            ? work.getChildren(node).stream().filter(child -> contains(node, child))
            : Stream.of(node);
    return members
        .flatMap(
            member ->
                Operators.withDescriptor(ReduceSinkDesc.class, member.getAllOperators()).stream())
        .filter(sink -> consumer.getName().equals(sink.getConf().getOutputName()))
        .collect(toList());
  }

  /** The vertex of each operator, in the same order. */
  public List<BaseWork> getVertices(List<? extends Operator<?>> operators) {
    Map<Operator<?>, BaseWork> vertexByOperator = new HashMap<>();
    work.getAllWorkUnsorted()
        .forEach(
            vertex ->
                vertex
                    .getAllOperators()
                    .forEach(operator -> vertexByOperator.put(operator, vertex)));
    return operators.stream()
        .map(operator -> Operators.require(vertexByOperator, operator))
        .collect(toList());
  }

  /** Tez allows one edge between two vertices, and a vertex cannot wait for itself. */
  public boolean wouldHaveCycle(Map<BaseWork, List<BaseWork>> newEdges) {
    Function<BaseWork, List<BaseWork>> consumers =
        vertex -> {
          List<BaseWork> all = getConsumers(vertex);
          all.addAll(newEdges.getOrDefault(vertex, emptyList()));
          return all;
        };
    Function<BaseWork, Collection<? extends BaseWork>> dependents =
        vertex -> {
          List<BaseWork> all = consumers.apply(vertex);
          all.addAll(getScansPrunedBy(vertex));
          return all;
        };
    return newEdges.keySet().stream()
        .anyMatch(
            vertex ->
                new HashSet<>(consumers.apply(vertex)).size() < consumers.apply(vertex).size()
                    || Operators.reachable(dependents.apply(vertex), dependents).contains(vertex));
  }

  /**
   * {@code TezTask.build} divides {@code sortMegabytes} among a vertex's outputs, in whole
   * megabytes. Each output keeps at least a third of the buffer that Hive planned for it.
   */
  public boolean wouldExceedOutputLimit(Map<BaseWork, List<BaseWork>> newEdges, int sortMegabytes) {
    return newEdges.entrySet().stream()
        .anyMatch(
            edges -> {
              int plannedCount = Math.max(1, plannedOutputCounts.getOrDefault(edges.getKey(), 0));
              int outputCount = getConsumers(edges.getKey()).size() + edges.getValue().size();
              return outputCount
                  > Math.min(2 * plannedCount + 1, Math.max(plannedCount, sortMegabytes));
            });
  }

  boolean feedsCrossProduct(BaseWork vertex) {
    return getOutputNodes(vertex).stream()
        .anyMatch(
            node ->
                work.getChildren(node).stream()
                    .anyMatch(child -> work.getEdgeType(node, child) == EdgeType.XPROD_EDGE));
  }

  /** The maps in which a vertex names the nodes that it reads, by side. */
  public static List<Map<Integer, String>> getInputNames(BaseWork vertex) {
    List<Map<Integer, String>> names = new ArrayList<>();
    Operators.only(ReduceWork.class, getParts(vertex))
        .forEach(part -> names.add(part.getTagToInput()));
    Operators.only(MapJoinOperator.class, vertex.getAllOperators())
        .forEach(mapJoin -> names.add(mapJoin.getConf().getParentToInput()));
    return names;
  }

  /** A merge join's vertex wraps the work that it runs, and one more for each presorted side. */
  public static List<BaseWork> getParts(BaseWork vertex) {
    if (!(vertex instanceof MergeJoinWork)) {
      return new ArrayList<>(singletonList(vertex));
    }
    List<BaseWork> parts = new ArrayList<>(((MergeJoinWork) vertex).getBaseWorkList());
    parts.add(0, ((MergeJoinWork) vertex).getMainWork());
    return parts;
  }

  /** The nodes at which a vertex's outgoing edges start. */
  private List<BaseWork> getOutputNodes(BaseWork vertex) {
    List<BaseWork> nodes = getUnionsContaining(vertex);
    nodes.add(vertex);
    return nodes;
  }

  /** The scans that wait for the vertex to name their partitions. */
  private List<BaseWork> getScansPrunedBy(BaseWork vertex) {
    return work.getAllWorkUnsorted().stream()
        .filter(
            other ->
                Operators.only(MapWork.class, getParts(other)).stream()
                    .anyMatch(
                        scan -> scan.getEventSourceTableDescMap().containsKey(vertex.getName())))
        .collect(toList());
  }

  private boolean contains(BaseWork node, BaseWork child) {
    return work.getEdgeType(node, child) == EdgeType.CONTAINS;
  }
}
