package io.skewjoin.udf.hashjoin;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;

/** ON conjuncts, which Hive's own evaluators compute. */
final class Conjuncts {
  private final List<ExprNodeEvaluator<?>> evaluators = new ArrayList<>();
  private final List<PrimitiveObjectInspector> inspectors = new ArrayList<>();

  Conjuncts(List<ExprNodeDesc> conjuncts, ObjectInspector rowInspector, Configuration job)
      throws HiveException {
    for (ExprNodeDesc conjunct : conjuncts) {
      ExprNodeEvaluator<?> evaluator = ExprNodeEvaluatorFactory.get(conjunct, job);
      inspectors.add((PrimitiveObjectInspector) evaluator.initialize(rowInspector));
      evaluators.add(evaluator);
    }
  }

  boolean isEmpty() {
    return evaluators.isEmpty();
  }

  boolean areTrue(Object row) throws HiveException {
    for (int index = 0; index < evaluators.size(); index++) {
      Object value = evaluators.get(index).evaluate(row);
      if (value == null
          || !Boolean.TRUE.equals(inspectors.get(index).getPrimitiveJavaObject(value))) {
        return false;
      }
    }
    return true;
  }
}
