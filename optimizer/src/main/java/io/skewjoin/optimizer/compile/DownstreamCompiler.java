package io.skewjoin.optimizer.compile;

import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.ColumnarPlans;
import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Failures;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.udf.hashjoin.CompiledDesc;
import io.skewjoin.udf.hashjoin.CompiledOperator;
import io.skewjoin.udf.hashjoin.HashJoinOperator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.codehaus.commons.compiler.CompileException;

/**
 * Replaces the operators after a hash join by one {@link CompiledOperator}. Each of the three is
 * optional:
 *
 * <pre>
 * hash join ─► Filter ─► Select ─► partial Group By ─► X   =>   hash join ─► Compiled ─► X
 * </pre>
 *
 * <p>It runs after all of a stage's rewrites, which read and copy Hive's own operators.
 */
public final class DownstreamCompiler {
  /** Keeps {@code CompiledExpressions.evaluate} small enough for HotSpot to compile. */
  private static final int MAX_VALUES = 500;

  private static final int MAX_NODES = 3000;
  private static final String FIXED_SIZE_AGGREGATES =
      "org\\.apache\\.hadoop\\.hive\\.ql\\.udf\\.generic\\.GenericUDAF(Count|Sum|Average|Min|Max)\\$\\w+";

  private final HashJoinOperator<?> join;
  private final CompiledDesc desc = new CompiledDesc();
  private final Map<String, ExprNodeDesc> joinColumns;
  private final IdentityHashMap<ExprNodeDesc, Integer> indexByValue = new IdentityHashMap<>();

  /** The last operator that {@link #desc} covers. */
  private Operator<?> last;

  /** The output of {@link #last}, in terms of the join's. */
  private Map<String, ExprNodeDesc> columns;

  private DownstreamCompiler(HashJoinOperator<?> join) {
    this.join = join;
    joinColumns = ColumnarPlans.getOutputColumns(join.getPlan());
    last = join;
    columns = joinColumns;
  }

  /** After an internal error, a join keeps Hive's operators. */
  public static void compileAll(Collection<Operator<?>> operators) {
    for (HashJoinOperator<?> join : Operators.only(HashJoinOperator.class, operators)) {
      try {
        new DownstreamCompiler(join).compile();
      } catch (CompileException | RuntimeException | LinkageError | StackOverflowError failure) {
        Failures.log(failure);
      }
    }
  }

  private void compile() throws CompileException {
    takeChild(FilterDesc.class, filter -> true)
        .ifPresent(filter -> desc.predicate = filter.getPredicate());
    takeChild(SelectDesc.class, select -> !select.isSelStarNoCompute())
        .ifPresent(
            select ->
                columns =
                    Expressions.byName("", select.getOutputColumnNames(), select.getColList()));
    Optional<GroupByDesc> groupBy = takeChild(GroupByDesc.class, this::canAggregate);
    if (groupBy.isPresent()) {
      List<AggregationDesc> aggregates = groupBy.get().getAggregators();
      desc.outputNames = new ArrayList<>(groupBy.get().getOutputColumnNames());
      desc.outputValues = addValues(inline(groupBy.get().getKeys()));
      desc.aggregates = aggregates;
      desc.argumentValues =
          aggregates.stream()
              .map(call -> addValues(inline(call.getParameters())))
              .toArray(int[][]::new);
    } else {
      desc.outputNames = new ArrayList<>(columns.keySet());
      desc.outputValues = addValues(new ArrayList<>(columns.values()));
    }
    if (last == join
        || desc.values.size() > MAX_VALUES
        || Stream.concat(desc.values.stream(), Stream.of(desc.predicate).filter(Objects::nonNull))
                .mapToInt(value -> Expressions.listNodes(value, MAX_NODES).size())
                .sum()
            >= MAX_NODES) {
      return;
    }
    new ExpressionCompiler(
            desc,
            join.getPlan(),
            joinColumns.values().stream().map(ExprNodeDesc::getTypeInfo).collect(toList()))
        .compile();
    if (!repeatsHiveCall()) {
      replaceOperators();
    }
  }

  /** EXPLAIN ANALYZE needs each operator's row count. */
  private <T extends OperatorDesc> Optional<T> takeChild(Class<T> type, Predicate<T> isSupported) {
    Optional<Operator<T>> child =
        Operators.withDescriptor(type, Operators.children(last)).stream()
            .filter(
                only ->
                    last.getNumChild() == 1
                        && only.getConf().getRuntimeStatsTmpDir() == null
                        && isSupported.test(only.getConf()))
            .findAny();
    child.ifPresent(operator -> last = operator);
    return child.map(Operator::getConf);
  }

  private boolean canAggregate(GroupByDesc groupBy) {
    List<ExprNodeDesc> expressions = new ArrayList<>(groupBy.getKeys());
    groupBy.getAggregators().forEach(call -> expressions.addAll(call.getParameters()));
    return groupBy.getMode() == GroupByDesc.Mode.HASH
        && !groupBy.isGroupingSetsPresent()
        && !groupBy.pruneGroupingSetId()
        && !groupBy.getBucketGroup()
        && groupBy.getKeys().stream().allMatch(ColumnarPlans::hasExactEquality)
        && groupBy.getAggregators().stream()
            .allMatch(call -> hasFixedSize(call, !groupBy.getKeys().isEmpty()))
        && expressions.stream().allMatch(this::canInline);
  }

  /**
   * A Select's expression is computed once for each row only where it is a whole key or argument.
   */
  private boolean canInline(ExprNodeDesc expression) {
    return Expressions.substitute(expression, columns::get) != null
        && (expression instanceof ExprNodeColumnDesc
            || Expressions.columnNames(expression).stream()
                .allMatch(name -> Operators.require(columns, name).getChildren() == null));
  }

  /** The buffer of {@code min} or {@code max} holds a copy of a value. */
  private static boolean hasFixedSize(AggregationDesc call, boolean hasKeys) {
    return !call.getDistinct()
        && call.getMode() == GenericUDAFEvaluator.Mode.PARTIAL1
        && call.getGenericUDAFEvaluator().getClass().getName().matches(FIXED_SIZE_AGGREGATES)
        && !(hasKeys
            && call.getGenericUDAFName().matches("min|max")
            && call.getParameters().get(0).getTypeString().matches("string|binary|.*char.*|.*<.*"));
  }

  private List<ExprNodeDesc> inline(List<ExprNodeDesc> expressions) {
    return expressions.stream()
        .map(expression -> Objects.requireNonNull(Expressions.substitute(expression, columns::get)))
        .collect(toList());
  }

  /** Returns the index of each. One expression object is computed once. */
  private int[] addValues(List<ExprNodeDesc> expressions) {
    return expressions.stream()
        .mapToInt(
            expression ->
                indexByValue.computeIfAbsent(
                    expression,
                    unused -> {
                      desc.values.add(expression);
                      return desc.values.size() - 1;
                    }))
        .toArray();
  }

  /**
   * Hive's Select computes a repeated call once. The operands are evaluated on demand, and cannot
   * share that cache.
   */
  private boolean repeatsHiveCall() {
    Set<String> calls = new HashSet<>();
    return !desc.operands.stream()
        .flatMap(Expressions::calls)
        .allMatch(call -> calls.add(call.getExprString()));
  }

  private void replaceOperators() {
    Operator<?> compiled = new CompiledOperator(join.getCompilationOpContext(), desc);
    desc.setStatistics(last.getStatistics());
    compiled.setSchema(last.getSchema());
    Operators.copyIdentity(last, compiled);
    Operators.replaceParent(Operators.children(last), last, compiled);
    join.setChildOperators(new ArrayList<>());
    Operators.link(join, compiled);
  }
}
