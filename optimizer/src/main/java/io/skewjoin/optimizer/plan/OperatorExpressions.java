package io.skewjoin.optimizer.plan;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.routing.RouterDesc;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/**
 * Lists the expressions that an operator evaluates. It goes by the descriptor, which the vectorizer
 * keeps.
 */
public final class OperatorExpressions {
  private OperatorExpressions() {}

  public static List<ExprNodeDesc> of(Operator<?> operator) {
    OperatorDesc descriptor = operator.getConf();
    List<List<ExprNodeDesc>> lists = new ArrayList<>();
    if (descriptor instanceof SelectDesc) {
      lists.add(((SelectDesc) descriptor).getColList());
    } else if (descriptor instanceof FilterDesc) {
      lists.add(singletonList(((FilterDesc) descriptor).getPredicate()));
    } else if (descriptor instanceof GroupByDesc) {
      lists.add(((GroupByDesc) descriptor).getKeys());
      ((GroupByDesc) descriptor).getAggregators().forEach(call -> lists.add(call.getParameters()));
    } else if (descriptor instanceof ReduceSinkDesc) {
      ReduceSinkDesc sink = (ReduceSinkDesc) descriptor;
      lists.addAll(Arrays.asList(sink.getKeyCols(), sink.getValueCols(), sink.getPartitionCols()));
    } else if (descriptor instanceof JoinDesc) {
      lists.add(Joins.getConjuncts((JoinDesc) descriptor));
      if (descriptor instanceof MapJoinDesc && ((MapJoinDesc) descriptor).getKeys() != null) {
        lists.addAll(((MapJoinDesc) descriptor).getKeys().values());
      }
    } else if (descriptor instanceof RouterDesc) {
      // Its sink's keys decide which rows reach the MapJoin.
      lists.add(((ReduceSinkDesc) Operators.children(operator).get(0).getConf()).getKeyCols());
    }
    return lists.stream().filter(Objects::nonNull).flatMap(List::stream).collect(toList());
  }
}
