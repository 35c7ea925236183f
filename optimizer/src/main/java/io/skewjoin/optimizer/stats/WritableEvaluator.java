package io.skewjoin.optimizer.stats;

import static org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo;

import java.util.List;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;

/** Evaluates an expression with Hive's row-mode code, to a standard writable. */
final class WritableEvaluator {
  private final ExprNodeEvaluator<?> evaluator;
  private final Converter toWritable;

  /** A row holds a value for each of {@code columns}, in their order. */
  WritableEvaluator(ExprNodeDesc expression, List<String> columns, List<ObjectInspector> inspectors)
      throws HiveException {
    ObjectInspector row =
        ObjectInspectorFactory.getStandardStructObjectInspector(columns, inspectors);
    evaluator = ExprNodeEvaluatorFactory.get(expression);
    toWritable =
        ObjectInspectorConverters.getConverter(evaluator.initialize(row), inspectorOf(expression));
  }

  static ObjectInspector inspectorOf(ExprNodeDesc expression) {
    return getStandardWritableObjectInspectorFromTypeInfo(expression.getTypeInfo());
  }

  /** The next call may overwrite the result. */
  Object evaluate(Object[] row) throws HiveException {
    return toWritable.convert(evaluator.evaluate(row));
  }
}
