package io.skewjoin.optimizer.plan;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.Statistics;

/** A shuffle into a join: the ReduceSinks of each side, and the reducer that consumes them. */
public final class Exchange {
  private final String name;
  private final ReduceWork consumer;
  private final CommonJoinOperator<?> join;
  private final List<List<Operator<ReduceSinkDesc>>> sinksBySide;
  private final Function<Operator<ReduceSinkDesc>, Statistics> estimates;

  /** {@code estimates} gives the size of a sink's output, or null. */
  public Exchange(
      String name,
      ReduceWork consumer,
      List<List<Operator<ReduceSinkDesc>>> sinksBySide,
      Function<Operator<ReduceSinkDesc>, Statistics> estimates) {
    this.name = name;
    this.consumer = consumer;
    join = (CommonJoinOperator<?>) consumer.getReducer();
    this.sinksBySide = sinksBySide;
    this.estimates = estimates;
  }

  /** Where EXPLAIN shows it, such as "Reducer 2". */
  public String getName() {
    return name;
  }

  public ReduceWork getConsumer() {
    return consumer;
  }

  /** Hive's join, also after a rewrite has replaced it. */
  public CommonJoinOperator<?> getJoin() {
    return join;
  }

  public JoinDesc getJoinDesc() {
    return getJoin().getConf();
  }

  /** Whether it is Hive's dynamically partitioned hash join, which may be vectorized. */
  public boolean isHashJoin() {
    return getJoin() instanceof MapJoinOperator;
  }

  public int getSideCount() {
    return sinksBySide.size();
  }

  public List<Integer> getBuildSides(int probeSide) {
    return IntStream.range(0, getSideCount())
        .filter(side -> side != probeSide)
        .boxed()
        .collect(toList());
  }

  /** More than one if the side is a union. */
  public List<Operator<ReduceSinkDesc>> getSinks(int side) {
    return sinksBySide.get(side);
  }

  public List<Operator<ReduceSinkDesc>> getAllSinks() {
    return sinksBySide.stream().flatMap(List::stream).collect(toList());
  }

  public List<Operator<ReduceSinkDesc>> getBuildSinks(int probeSide) {
    return getBuildSides(probeSide).stream()
        .flatMap(side -> getSinks(side).stream())
        .collect(toList());
  }

  /** The side's sinks all send rows of the same types. */
  public ReduceSinkDesc getSinkDesc(int side) {
    return getSinks(side).get(0).getConf();
  }

  public List<ExprNodeDesc> getKeys(int side) {
    return getSinkDesc(side).getKeyCols();
  }

  /** The operators after the join, in its task. */
  public Set<Operator<?>> getDownstream() {
    return Operators.descendants(getJoin());
  }

  /** The nodes that broadcast to the MapJoins among {@link #getDownstream}. */
  public List<String> getDownstreamInputs() {
    return Operators.only(MapJoinOperator.class, getDownstream()).stream()
        .flatMap(mapJoin -> mapJoin.getConf().getParentToInput().values().stream())
        .collect(toList());
  }

  /** The side's size as Hive measures it to count reducers, or 0 if it is not known. */
  public double getBytes(int side) {
    return sum(side, Statistics::getDataSize);
  }

  public double getRowCount(int side) {
    return sum(side, Statistics::getNumRows);
  }

  public double getTotalBytes() {
    return IntStream.range(0, getSideCount()).mapToDouble(this::getBytes).sum();
  }

  private double sum(int side, ToDoubleFunction<Statistics> measure) {
    return getSinks(side).stream()
        .map(estimates)
        .filter(Objects::nonNull)
        .mapToDouble(measure)
        .sum();
  }
}
