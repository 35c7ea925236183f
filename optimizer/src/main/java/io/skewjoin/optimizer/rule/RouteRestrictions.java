package io.skewjoin.optimizer.rule;

import static io.skewjoin.optimizer.rule.SkipReason.ACID_TARGET;
import static io.skewjoin.optimizer.rule.SkipReason.BINARY_HASH;
import static io.skewjoin.optimizer.rule.SkipReason.COMPLEX_KEY;
import static io.skewjoin.optimizer.rule.SkipReason.CROSS_PRODUCT;
import static io.skewjoin.optimizer.rule.SkipReason.CYCLE;
import static io.skewjoin.optimizer.rule.SkipReason.DIFFERENT_HASHES;
import static io.skewjoin.optimizer.rule.SkipReason.DYNAMIC_PARTITION_TARGET;
import static io.skewjoin.optimizer.rule.SkipReason.FIXED_PARTITIONING;
import static io.skewjoin.optimizer.rule.SkipReason.FULL_HASH_JOIN;
import static io.skewjoin.optimizer.rule.SkipReason.FULL_JOIN_CONJUNCT;
import static io.skewjoin.optimizer.rule.SkipReason.HASH_JOIN;
import static io.skewjoin.optimizer.rule.SkipReason.HIVE_SKEW_JOIN;
import static io.skewjoin.optimizer.rule.SkipReason.INFERRED_BUCKETING;
import static io.skewjoin.optimizer.rule.SkipReason.LAYOUT_IN_USE;
import static io.skewjoin.optimizer.rule.SkipReason.LIMIT_OFFSET;
import static io.skewjoin.optimizer.rule.SkipReason.MAP_JOIN;
import static io.skewjoin.optimizer.rule.SkipReason.MAP_JOIN_MEMORY;
import static io.skewjoin.optimizer.rule.SkipReason.MERGED_FULL_JOIN;
import static io.skewjoin.optimizer.rule.SkipReason.NON_DETERMINISTIC_BUILD_SIDE;
import static io.skewjoin.optimizer.rule.SkipReason.NON_DETERMINISTIC_FULL_JOIN;
import static io.skewjoin.optimizer.rule.SkipReason.NOT_THE_PRESERVED_SIDE;
import static io.skewjoin.optimizer.rule.SkipReason.NO_EQUALITY_KEY;
import static io.skewjoin.optimizer.rule.SkipReason.ONE_REDUCER;
import static io.skewjoin.optimizer.rule.SkipReason.ORDER_DEPENDENT_FILTER;
import static io.skewjoin.optimizer.rule.SkipReason.PRUNING_EVENT;
import static io.skewjoin.optimizer.rule.SkipReason.ROW_NUMBERING;
import static io.skewjoin.optimizer.rule.SkipReason.SCRIPT;
import static io.skewjoin.optimizer.rule.SkipReason.STORAGE_HANDLER_TARGET;
import static io.skewjoin.optimizer.rule.SkipReason.STREAMTABLE;
import static io.skewjoin.optimizer.rule.SkipReason.TOO_MANY_OUTPUTS;
import static io.skewjoin.optimizer.rule.SkipReason.UNREPEATABLE_ROUTE;
import static io.skewjoin.optimizer.rule.SkipReason.UNREPEATABLE_SCAN;
import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.ExchangeLimits;
import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.OperatorExpressions;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.Repeatability;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.AppMasterEventDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc.ReducerTraits;
import org.apache.hadoop.hive.ql.plan.ScriptDesc;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/** Says which routes the plan of a join rules out, whatever its hot keys are. */
final class RouteRestrictions {
  private final Exchange exchange;
  private final JoinDesc join;
  private final int probeSide;
  private final ExchangeLimits limits;
  private final Set<Operator<?>> downstream;

  RouteRestrictions(Exchange exchange, int probeSide, ExchangeLimits limits) {
    this.exchange = exchange;
    this.join = exchange.getJoinDesc();
    this.probeSide = probeSide;
    this.limits = limits;
    downstream = exchange.getDownstream();
  }

  /**
   * On either route, a task's downstream operators get any subset of the join's rows, in any order.
   */
  Optional<Skip> findSkipOfBothRoutes() {
    boolean isFullOuter = Joins.isFullOuter(join);
    List<ReduceSinkDesc> sinks = getDescriptors(ReduceSinkDesc.class, exchange.getAllSinks());
    return new Checks()
        .add(MAP_JOIN, !limits.willRun)
        .add(MERGED_FULL_JOIN, isFullOuter && exchange.getSideCount() > 2)
        // Its hash table has no room for the salt column that sentinel rows need.
        .add(FULL_HASH_JOIN, isFullOuter && exchange.isHashJoin())
        // Each copy of a preserved build row would be emitted as unmatched.
        .add(NOT_THE_PRESERVED_SIDE, !Joins.canBeProbeSide(join, probeSide))
        .add(HIVE_SKEW_JOIN, join.getHandleSkewJoin())
        .add(
            STREAMTABLE,
            IntStream.range(0, exchange.getSideCount())
                .anyMatch(side -> join.getTagOrder()[side] != side))
        .add(NO_EQUALITY_KEY, exchange.getKeys(probeSide).isEmpty())
        .add(
            COMPLEX_KEY,
            exchange.getKeys(probeSide).stream()
                .anyMatch(key -> !(key.getTypeInfo() instanceof PrimitiveTypeInfo)))
        .add(SCRIPT, !getDescriptors(ScriptDesc.class, downstream).isEmpty())
        // Hive has dropped a later shuffle, which the hot rows would never pass through.
        .add(
            LAYOUT_IN_USE,
            limits.isFixedAsSorted
                || sinks.stream().anyMatch(ReduceSinkDesc::isDeduplicated)
                || !downstream.stream().allMatch(RouteRestrictions::ignoresLayout))
        .add(INFERRED_BUCKETING, limits.infersBucketing)
        .add(
            LIMIT_OFFSET,
            getDescriptors(LimitDesc.class, downstream).stream()
                .anyMatch(limit -> limit.getOffset() != null && limit.getOffset() > 0))
        .add(
            BINARY_HASH,
            Stream.concat(sinks.stream(), getDescriptors(ReduceSinkDesc.class, downstream).stream())
                .anyMatch(RouteRestrictions::hashesBinaryBuffer))
        // A route would find matches that stock Hive loses.
        .add(DIFFERENT_HASHES, limits.hashesSidesDifferently && limits.reducerCount > 1)
        // After a re-run, two tasks could hold different versions of one build row.
        .add(
            NON_DETERMINISTIC_BUILD_SIDE,
            !exchange.getBuildSinks(probeSide).stream()
                .allMatch(Repeatability::isDeterministicUpTo))
        // A sentinel row stands for rows that meet ON exactly as it does.
        .add(
            NON_DETERMINISTIC_FULL_JOIN,
            isFullOuter
                && !Joins.getConjuncts(join).stream().allMatch(Expressions::isDeterministic))
        // Sentinel rows would break the order of an input that is not sorted again.
        .add(FIXED_PARTITIONING, isFullOuter && hasForwardedInput())
        .getFirst();
  }

  /** A broadcast moves the join and its downstream operators into the probe side's tasks. */
  Optional<Skip> findSkipOfBroadcast() {
    List<FileSinkDesc> files = getDescriptors(FileSinkDesc.class, downstream);
    return new Checks()
        // Its downstream operators may be vectorized, and cannot be copied.
        .add(HASH_JOIN, exchange.isHashJoin())
        // Each branch would prune away the partitions that only the other needs.
        .add(PRUNING_EVENT, !getDescriptors(AppMasterEventDesc.class, downstream).isEmpty())
        .add(MAP_JOIN_MEMORY, limits.wouldExceedMapJoinMemory)
        // Both branches would give the same numbers.
        .add(
            ROW_NUMBERING,
            downstream.stream()
                .flatMap(operator -> OperatorExpressions.of(operator).stream())
                .anyMatch(Expressions::numbersRows))
        // A handler commits by vertex and task.
        .add(
            STORAGE_HANDLER_TARGET,
            files.stream().anyMatch(file -> file.getTableInfo().isNonNative()))
        // The probe tasks are numbered after the reducers, and a bucket id holds 4,096 numbers.
        .add(ACID_TARGET, files.stream().anyMatch(RouteRestrictions::writesFullAcidTable))
        // One task would open a writer for the partitions of every hot key.
        .add(DYNAMIC_PARTITION_TARGET, writesDynamicPartitions())
        // Hive may keep one attempt's file and another's shuffle output.
        .add(UNREPEATABLE_ROUTE, !files.isEmpty() && !hasRepeatableRoutes())
        .add(CYCLE, limits.wouldHaveCycle)
        .add(TOO_MANY_OUTPUTS, limits.wouldExceedOutputLimit)
        .add(CROSS_PRODUCT, limits.feedsCrossProduct)
        .add(UNREPEATABLE_SCAN, !limits.canRereadBuildSide)
        .getFirst();
  }

  /** Salting changes only which reducer gets a hot row. */
  Optional<Skip> findSkipOfSalting() {
    return new Checks()
        .add(ONE_REDUCER, limits.reducerCount == 1)
        // A one-to-one edge ignores the hash code. A hash join has no salt column to keep merged
        // partitions apart.
        .add(
            FIXED_PARTITIONING,
            hasForwardedInput()
                || (exchange.isHashJoin() && exchange.getConsumer().isAutoReduceParallelism()))
        // Nearly every hot row could be a sentinel row, and go to its own reducer as well.
        .add(
            FULL_JOIN_CONJUNCT,
            Joins.isFullOuter(join)
                && Joins.getValueColumnsInOn(join, probeSide, exchange.getSinkDesc(probeSide))
                        .length
                    > 0)
        .getFirst();
  }

  boolean writesDynamicPartitions() {
    return getDescriptors(FileSinkDesc.class, downstream).stream()
        .anyMatch(file -> file.getDynPartCtx() != null);
  }

  /**
   * Whether Hive 3 gives a row of this join a result that depends on its neighbors. Rewriting any
   * join of the statement could then change the rows.
   */
  static Optional<Skip> findOrderDependence(Exchange exchange) {
    JoinDesc join = exchange.getJoinDesc();
    boolean isOrderDependent =
        IntStream.range(0, exchange.getSideCount())
            .filter(side -> !Joins.filtersOf(join, side).isEmpty())
            .anyMatch(
                side ->
                    Joins.outputsOf(join, side).isEmpty()
                        || (exchange.getJoin() instanceof CommonMergeJoinOperator
                            && !Joins.drivesOutput(join, side)));
    return isOrderDependent
        ? Optional.of(new Skip(ORDER_DEPENDENT_FILTER, exchange.getName()))
        : Optional.empty();
  }

  private boolean hasForwardedInput() {
    return exchange.getAllSinks().stream().anyMatch(sink -> sink.getConf().isForwarding());
  }

  /** The build rows' sizes decide whether a key overflows the broadcast. */
  private boolean hasRepeatableRoutes() {
    return exchange.getSinks(probeSide).stream().allMatch(Repeatability::hasRepeatableKeys)
        && exchange.getBuildSinks(probeSide).stream().allMatch(Repeatability::hasRepeatableRows);
  }

  /** The allow-list of downstream operators. */
  private static boolean ignoresLayout(Operator<?> operator) {
    OperatorDesc descriptor = operator.getConf();
    switch (operator.getType()) {
      case SELECT:
      case FILTER:
      case FORWARD:
      case LIMIT:
      case UDTF:
      case LATERALVIEWFORWARD:
      case LATERALVIEWJOIN:
      case EVENT:
      case REDUCESINK:
        return true;
      case GROUPBY:
        return ((GroupByDesc) descriptor).getMode() == GroupByDesc.Mode.HASH;
      case MAPJOIN:
        return operator instanceof MapJoinOperator && !((MapJoinDesc) descriptor).isBucketMapJoin();
      case FILESINK:
        List<?> bucketColumns = ((FileSinkDesc) descriptor).getPartitionCols();
        return bucketColumns == null || bucketColumns.isEmpty();
      default:
        // The top-N filter, which Hive 3 lacks.
        return operator.getName().equals("TNK");
    }
  }

  /** Hive's bucket hash reads a BINARY's whole buffer, whose size depends on earlier rows. */
  private static boolean hashesBinaryBuffer(ReduceSinkDesc sink) {
    return !sink.getReducerTraits().contains(ReducerTraits.UNIFORM)
        && sink.getPartitionCols().stream()
            .anyMatch(column -> column.getTypeString().contains("binary"));
  }

  private static boolean writesFullAcidTable(FileSinkDesc sink) {
    Properties table = sink.getTableInfo().getProperties();
    return !sink.isMmTable()
        && !AcidUtils.isInsertOnlyTable(table)
        && (sink.getWriteType() != AcidUtils.Operation.NOT_ACID
            || AcidUtils.isTablePropertyTransactional(table));
  }

  private static <T extends OperatorDesc> List<T> getDescriptors(
      Class<T> type, Collection<? extends Operator<?>> operators) {
    return Operators.withDescriptor(type, operators).stream()
        .map(Operator::getConf)
        .collect(toList());
  }

  /** Keeps the first reason that applies. */
  private static final class Checks {
    private @Nullable Skip first;

    Checks add(SkipReason reason, boolean applies) {
      if (applies && first == null) {
        first = new Skip(reason);
      }
      return this;
    }

    Optional<Skip> getFirst() {
      return Optional.ofNullable(first);
    }
  }
}
