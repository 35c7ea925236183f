package io.skewjoin.optimizer.rule;

import static java.util.stream.Collectors.joining;

import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.OperatorExpressions;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/**
 * The few operators and formats that give the same values in row mode and in vector mode. Others
 * differ on NaN, overflow, padding or time zones.
 */
public final class ExecutionModes {
  private static final String INTEGRAL = "(tiny|small|big)?int";

  private ExecutionModes() {}

  public static boolean isSameInBothModes(Operator<?> operator) {
    if (operator.getConf() instanceof GroupByDesc
        && !hasExactGroups((GroupByDesc) operator.getConf())) {
      return false;
    }
    return !operator.getName().equals("TNK")
        && OperatorExpressions.of(operator).stream()
            .flatMap(expression -> ExprNodeDescUtils.split(expression).stream())
            // A semijoin's filter only drops rows that would find no match.
            .filter(conjunct -> !Expressions.needsRunningJob(conjunct))
            .flatMap(Expressions::nodes)
            .allMatch(ExecutionModes::isSameInBothModes);
  }

  private static boolean isSameInBothModes(ExprNodeDesc node) {
    if (node instanceof ExprNodeGenericFuncDesc) {
      String function = ((ExprNodeGenericFuncDesc) node).getGenericUDF().getClass().getName();
      String argumentTypes =
          node.getChildren().stream()
              .map(ExprNodeDesc::getTypeString)
              .distinct()
              .collect(joining(","));
      // Hive 3 compares by subtracting, which overflows for bigint.
      return function.matches(
              "org\\.apache\\.hadoop\\.hive\\..*\\.GenericUDFOP(And|Or|Not|Null|NotNull)")
          || (function.matches(
                  "org\\.apache\\.hadoop\\.hive\\..*\\.GenericUDFOP(Equal|NotEqual|(EqualOr)?(Less|Greater)Than)")
              && argumentTypes.matches("string|date|(,?(tiny|small)?int)+"));
    }
    if (node instanceof ExprNodeConstantDesc) {
      // The vectorizer may encode a constant in the JVM's default character set.
      return String.valueOf(((ExprNodeConstantDesc) node).getValue())
          .chars()
          .allMatch(character -> character < 128);
    }
    // The vectorized Parquet reader loses NULL elements.
    return node instanceof ExprNodeColumnDesc && node.getTypeInfo() instanceof PrimitiveTypeInfo;
  }

  /** Hive's vectorized text reader ignores {@code serialization.encoding}. */
  public static boolean isUtf8(Map<?, ?> tableProperties) {
    return Objects.toString(tableProperties.get(serdeConstants.SERIALIZATION_ENCODING), "UTF-8")
        .matches("(?i)UTF-?8");
  }

  private static boolean hasExactGroups(GroupByDesc groupBy) {
    return groupBy.getKeys().stream().noneMatch(key -> key.getTypeString().matches("float|double"))
        && groupBy.getAggregators().stream()
            .allMatch(
                call ->
                    !call.getDistinct()
                        && call.getGenericUDAFName().matches("count|sum|min|max")
                        && call.getParameters().stream()
                            .allMatch(argument -> argument.getTypeString().matches(INTEGRAL)));
  }
}
