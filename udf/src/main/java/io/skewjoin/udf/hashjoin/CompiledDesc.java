package io.skewjoin.udf.hashjoin;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.Explain;
import org.apache.hadoop.hive.ql.plan.Explain.Level;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;

/** The plan of a {@link CompiledOperator}. */
@Explain(
    displayName = "Compiled Operator",
    explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
@SuppressWarnings("NullAway.Init") // The compiler sets each field.
public final class CompiledDesc extends ForwardDesc {
  /** In {@link #operandByValue}, a value that generated code computes. */
  public static final int COMPILED = -1;

  private static final long serialVersionUID = 1L;

  /** A subclass of {@link CompiledExpressions}. */
  public byte[] bytecode;

  public @Nullable ExprNodeDesc predicate;

  /**
   * What is computed for each row that passes: the output, or else the group's keys and the
   * aggregates' arguments.
   */
  public List<ExprNodeDesc> values = new ArrayList<>();

  /** The subexpressions that Hive's evaluators compute. */
  public List<ExprNodeDesc> operands = new ArrayList<>();

  public List<ExprNodeConstantDesc> constants = new ArrayList<>();
  public int[] operandByValue;

  /** For each output column that is not an aggregate, its index in {@link #values}. */
  public int[] outputValues;

  public List<String> outputNames;

  /** Null without a partial aggregation. */
  public @Nullable List<AggregationDesc> aggregates;

  /** For each aggregate, the indexes of its arguments in {@link #values}. */
  public int[][] argumentValues = new int[0][];

  @Explain(
      displayName = "predicate",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public @Nullable String getPredicateString() {
    return predicate == null ? null : predicate.getExprString();
  }

  @Explain(displayName = "expressions")
  public @Nullable String getExpressionsString() {
    return aggregates == null ? describe(outputValues) : null;
  }

  @Explain(
      displayName = "group by keys",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public @Nullable String getKeysString() {
    return aggregates == null || outputValues.length == 0 ? null : describe(outputValues);
  }

  @Explain(
      displayName = "partial aggregations",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public @Nullable String getAggregatesString() {
    List<AggregationDesc> calls = aggregates;
    return calls == null || calls.isEmpty()
        ? null
        : IntStream.range(0, calls.size())
            .mapToObj(
                index ->
                    calls.get(index).getGenericUDAFName()
                        + "("
                        + describe(argumentValues[index])
                        + ")")
            .collect(joining(", "));
  }

  @Explain(displayName = "evaluated by Hive")
  public @Nullable String getOperandsString() {
    String calls =
        operands.stream()
            .filter(ExprNodeGenericFuncDesc.class::isInstance)
            .map(ExprNodeDesc::getExprString)
            .collect(joining(", "));
    return calls.isEmpty() ? null : calls;
  }

  @Explain(displayName = "outputColumnNames")
  public List<String> getOutputColumnNames() {
    return outputNames;
  }

  private String describe(int[] valueIndexes) {
    return Arrays.stream(valueIndexes)
        .mapToObj(index -> values.get(index).getExprString())
        .collect(joining(", "));
  }
}
