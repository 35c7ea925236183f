package io.skewjoin.optimizer.plan;

import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.DummyStoreOperator;
import org.apache.hadoop.hive.ql.exec.HashTableDummyOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;

/** Says what stays the same when a task runs again, even if its input arrives in another order. */
public final class Repeatability {
  private Repeatability() {}

  /**
   * Whether every attempt gives the sink the same rows with the same keys. Other values may differ.
   */
  public static boolean hasRepeatableKeys(Operator<ReduceSinkDesc> sink) {
    List<ExprNodeDesc> expressions = sink.getConf().getKeyCols();
    Operator<?> operator = Operators.parents(sink).get(0);
    while (expressions.stream().allMatch(Expressions::isDeterministic)) {
      Map<String, ExprNodeDesc> columns = Expressions.columnsOf(expressions);
      OperatorDesc descriptor = operator.getConf();
      if (descriptor instanceof FilterDesc) {
        expressions = new ArrayList<>(columns.values());
        expressions.addAll(OperatorExpressions.of(operator));
      } else if (descriptor instanceof SelectDesc
          && !((SelectDesc) descriptor).isSelStarNoCompute()) {
        SelectDesc select = (SelectDesc) descriptor;
        Map<String, ExprNodeDesc> outputs =
            Expressions.byName("", select.getOutputColumnNames(), select.getColList());
        outputs.keySet().retainAll(columns.keySet());
        expressions = new ArrayList<>(outputs.values());
      } else {
        return readsOnlyKeysOfFinalGroupBy(operator, columns.keySet())
            || hasRepeatableRows(operator);
      }
      if (operator.getNumParent() == 0) {
        return expressions.stream().allMatch(Expressions::isDeterministic);
      }
      operator = Operators.parents(operator).get(0);
    }
    return false;
  }

  /** Whether every attempt also gives the sink its rows in the same order. */
  public static boolean hasRepeatableOrder(Operator<ReduceSinkDesc> sink) {
    return hasRepeatableKeys(sink)
        && Operators.getUpstream(Operators.parents(sink)).stream()
            .allMatch(Repeatability::keepsFileOrder);
  }

  /** Whether every attempt gives the operator the same rows with the same values, in any order. */
  public static boolean hasRepeatableRows(Operator<?> operator) {
    return isDeterministicUpTo(operator)
        && Operators.getUpstream(singletonList(operator)).stream()
            .allMatch(Repeatability::ignoresRowOrder);
  }

  /**
   * Whether neither the operator nor any before it in its task calls a function such as {@code
   * rand()}.
   */
  public static boolean isDeterministicUpTo(Operator<?> operator) {
    return Operators.getUpstream(singletonList(operator)).stream()
        .allMatch(Repeatability::isDeterministic);
  }

  /**
   * Whether a map-side operator gives a join the same rows however the files are divided among
   * tasks.
   */
  public static boolean isRepeatableForAnySplits(Operator<?> operator) {
    switch (operator.getType()) {
      case SELECT:
      case FILTER:
      case REDUCESINK:
        return isDeterministic(operator);
      case TABLESCAN:
        return operator.getConf() == null || ((TableScanDesc) operator.getConf()).getRowLimit() < 0;
      case UDTF:
        return ((UDTFDesc) operator.getConf())
            .getGenericUDTF()
            .getClass()
            .getName()
            .startsWith("org.apache.hadoop.hive.ql.udf.generic.");
      case GROUPBY:
        // How a semi join's input is thinned out makes no difference.
        return ((GroupByDesc) operator.getConf()).getAggregators().isEmpty();
      case LATERALVIEWFORWARD:
      case LATERALVIEWJOIN:
      case UNION:
      case FORWARD:
        return true;
      default:
        return false;
    }
  }

  private static boolean isDeterministic(Operator<?> operator) {
    return OperatorExpressions.of(operator).stream().allMatch(Expressions::isDeterministic);
  }

  /** A reducer's input, and a storage handler's, may come in any order. */
  private static boolean keepsFileOrder(Operator<?> operator) {
    if (operator instanceof TableScanOperator) {
      TableScanDesc scan = ((TableScanOperator) operator).getConf();
      return scan == null
          || scan.getTableMetadata() == null
          || !scan.getTableMetadata().isNonNative();
    }
    return operator.getNumParent() == 1
        && (operator.getConf() instanceof SelectDesc || operator.getConf() instanceof FilterDesc);
  }

  private static boolean readsOnlyKeysOfFinalGroupBy(Operator<?> operator, Set<String> columns) {
    if (!(operator.getConf() instanceof GroupByDesc) || operator.getNumParent() > 0) {
      return false;
    }
    GroupByDesc groupBy = (GroupByDesc) operator.getConf();
    int keyCount = groupBy.getOutputColumnNames().size() - groupBy.getAggregators().size();
    return groupBy.getOutputColumnNames().subList(0, keyCount).containsAll(columns);
  }

  /**
   * A limit, a window, a script, {@code collect_list} or a floating-point sum may depend on the
   * order of its rows.
   */
  private static boolean ignoresRowOrder(Operator<?> operator) {
    if (operator.getConf() instanceof GroupByDesc) {
      return ((GroupByDesc) operator.getConf())
          .getAggregators().stream().allMatch(Repeatability::isExact);
    }
    return operator.getConf() instanceof JoinDesc
        || operator instanceof HashTableDummyOperator
        || operator instanceof DummyStoreOperator
        || isRepeatableForAnySplits(operator);
  }

  private static boolean isExact(AggregationDesc call) {
    return call.getGenericUDAFName().matches("count|min|max")
        || (call.getGenericUDAFName().equals("sum")
            && call.getParameters().get(0).getTypeString().matches("\\w*int|decimal.*"));
  }
}
