package io.skewjoin.optimizer.plan;

import static io.skewjoin.optimizer.plan.Expressions.call;
import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory.intTypeInfo;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.LateralViewJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.UDTFOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTFExplode;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;

/** Defines a lateral view's columns in terms of its input, for {@link KeyLineage}. */
final class LateralViews {
  private LateralViews() {}

  /** The join puts the table's columns (side 0) before the function's (side 1). */
  static Map<String, ExprNodeDesc> columnsFrom(LateralViewJoinOperator join, int side) {
    List<String> names = join.getConf().getOutputInternalColNames();
    int fromTable = join.getConf().getNumSelColumns();
    return Expressions.byName(
        "",
        side == 0 ? names.subList(0, fromTable) : names.subList(fromTable, names.size()),
        columnsOf(Operators.parents(join).get(side)));
  }

  /** For sampling, {@code explode(array)} is as good as one element picked at random. */
  static Map<String, ExprNodeDesc> randomOutput(UDTFOperator function) {
    ExprNodeDesc array = columnsOf(Operators.parents(function).get(0)).get(0);
    if (!(function.getConf().getGenericUDTF() instanceof GenericUDTFExplode)
        || !(array.getTypeInfo() instanceof ListTypeInfo)) {
      return Collections.emptyMap();
    }
    ExprNodeDesc index =
        call(intTypeInfo.getTypeName(), call("*", call("rand"), call("size", array)));
    return Collections.singletonMap(
        function.getSchema().getColumnNames().get(0), call("index", array, index));
  }

  private static List<ExprNodeDesc> columnsOf(Operator<?> operator) {
    List<ExprNodeDesc> columns = new ArrayList<>();
    for (ColumnInfo column : operator.getSchema().getSignature()) {
      columns.add(Expressions.column(column.getInternalName(), column.getType()));
    }
    return columns;
  }
}
