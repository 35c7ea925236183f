package io.skewjoin.optimizer.rule;

import io.skewjoin.optimizer.plan.ColumnarPlans;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.ExchangeLimits;
import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.OperatorExpressions;
import io.skewjoin.optimizer.plan.Operators;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/**
 * Says whether a join that is rewritten takes the columnar path. Any other keeps Hive's shuffle
 * join and its records.
 */
public final class ColumnarRule {
  private ColumnarRule() {}

  public static boolean isColumnar(Exchange exchange, int probeSide, ExchangeLimits limits) {
    return limits.allowsHashJoin
        && exchange.getJoin() instanceof CommonMergeJoinOperator
        && exchange.getSideCount() == 2
        && Joins.getKind(exchange.getJoinDesc()) != null
        && hasPlainFilters(exchange.getJoinDesc())
        && exchange.getKeys(0).stream().allMatch(ColumnarRule::isSupportedKey)
        && hasPrimitiveValues(exchange.getSinkDesc(1 - probeSide))
        && hasUniformSinks(exchange, 0)
        && hasUniformSinks(exchange, 1)
        && ColumnarPlans.outputsShuffledColumns(exchange)
        && ignoresRowOrder(exchange);
  }

  /** Parquet's vectors keep the trailing spaces of a CHAR, which the merge join ignores. */
  private static boolean isSupportedKey(ExprNodeDesc key) {
    return ColumnarPlans.hasExactEquality(key) && !(key.getTypeInfo() instanceof CharTypeInfo);
  }

  /**
   * The merge join parses a build row's array, map or struct once. The hash join would parse it for
   * each match.
   */
  private static boolean hasPrimitiveValues(ReduceSinkDesc buildSink) {
    return buildSink.getValueCols().stream()
        .allMatch(value -> value.getTypeInfo() instanceof PrimitiveTypeInfo);
  }

  /**
   * Hive applies a one-sided conjunct only in an outer join, and only as many as the filter map
   * counts.
   */
  private static boolean hasPlainFilters(JoinDesc join) {
    int[][] filterMap = join.getFilterMap();
    return filterMap == null
        || IntStream.range(0, 2)
            .allMatch(
                side ->
                    filterMap[side] == null
                        || (!join.isNoOuterJoin()
                            && Arrays.equals(
                                filterMap[side],
                                new int[] {1 - side, Joins.filtersOf(join, side).size()})));
  }

  /**
   * The reducer reads all records with its own schemas. A one-to-one edge ignores a block's
   * partition, and a top-N sink holds rows back.
   */
  private static boolean hasUniformSinks(Exchange exchange, int side) {
    ReduceWork consumer = exchange.getConsumer();
    return exchange.getSinks(side).stream()
        .map(Operator::getConf)
        .allMatch(
            sink ->
                !sink.isForwarding()
                    && sink.getTopN() < 0
                    && hasSameFormat(sink.getKeySerializeInfo(), consumer.getKeyDesc())
                    && hasSameFormat(
                        sink.getValueSerializeInfo(), consumer.getTagToValueDesc().get(side)));
  }

  private static boolean hasSameFormat(TableDesc first, TableDesc second) {
    return Stream.of(
            serdeConstants.LIST_COLUMN_TYPES,
            serdeConstants.SERIALIZATION_SORT_ORDER,
            serdeConstants.SERIALIZATION_NULL_SORT_ORDER)
        .allMatch(
            name ->
                Objects.equals(first.getProperties().get(name), second.getProperties().get(name)));
  }

  /**
   * A hash join emits rows in the order in which its blocks arrive. With {@code rand(seed)}, or
   * with a shuffle that deals rows at random, a re-run task would then send other rows to each
   * reducer.
   */
  private static boolean ignoresRowOrder(Exchange exchange) {
    Set<Operator<?>> operators = exchange.getDownstream();
    operators.add(exchange.getJoin());
    return operators.stream()
            .flatMap(operator -> OperatorExpressions.of(operator).stream())
            .allMatch(
                expression ->
                    Expressions.isDeterministic(expression) && !Expressions.numbersRows(expression))
        && Operators.withDescriptor(ReduceSinkDesc.class, operators).stream()
            .allMatch(
                sink ->
                    sink.getConf().getNumReducers() == 1
                        || !sink.getConf().getPartitionCols().isEmpty());
  }
}
