package io.skewjoin.optimizer.stats;

import static io.skewjoin.optimizer.stats.WritableEvaluator.inspectorOf;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;

/**
 * Evaluates a plan's expressions inside HiveServer2, from standard writables to standard writables.
 */
public final class Evaluator {
  private final List<WritableEvaluator> evaluators = new ArrayList<>();
  private final List<PrimitiveObjectInspector> inspectors;

  /** A row holds a value for each of {@code columns}, in their order. */
  public Evaluator(List<ExprNodeDesc> expressions, Map<String, ExprNodeDesc> columns)
      throws HiveException {
    List<String> names = new ArrayList<>(columns.keySet());
    List<ObjectInspector> inputs =
        columns.values().stream().map(WritableEvaluator::inspectorOf).collect(toList());
    inspectors = primitiveInspectorsOf(expressions);
    for (ExprNodeDesc expression : expressions) {
      // A clone, since a function keeps state and the plan's own is yet to run.
      evaluators.add(new WritableEvaluator(expression.clone(), names, inputs));
    }
  }

  public static List<PrimitiveObjectInspector> primitiveInspectorsOf(List<ExprNodeDesc> keys) {
    return keys.stream().map(key -> (PrimitiveObjectInspector) inspectorOf(key)).collect(toList());
  }

  /** The results are the caller's to keep. */
  public Object[] evaluate(Object[] row) throws HiveException {
    Object[] results = new Object[evaluators.size()];
    for (int i = 0; i < results.length; i++) {
      Object reused = evaluators.get(i).evaluate(row);
      results[i] = ObjectInspectorUtils.copyToStandardObject(reused, inspectors.get(i));
    }
    return results;
  }
}
