package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.PlanClasses;
import io.skewjoin.udf.join.DeferredFailure;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.api.OperatorType;

/**
 * A {@link HashJoin} in a plan. It passes batches to a {@link CompiledOperator}, and rows to Hive's
 * operators.
 */
@SuppressWarnings("NullAway.Init") // Kryo fills the fields in, and Hive calls initializeOp first.
public abstract class HashJoinOperator<T extends JoinDesc> extends Operator<T> {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("UnusedVariable") // For Kryo.
  private final Class<?>[] planClasses = PlanClasses.getAll();

  private JoinPlan plan;
  private boolean defersFailure;
  private transient Object[] row;
  transient HashJoin join;
  transient DeferredFailure failure;

  /** For Kryo. */
  HashJoinOperator() {}

  HashJoinOperator(
      CompilationOpContext context, T descriptor, JoinPlan plan, boolean defersFailure) {
    super(context);
    setConf(descriptor);
    this.plan = plan;
    this.defersFailure = defersFailure;
  }

  public JoinPlan getPlan() {
    return plan;
  }

  /** Whether the salt is a part of the key. */
  abstract boolean isSalted();

  /** A reused container calls this again for each task. */
  @Override
  protected void initializeOp(Configuration job) throws HiveException {
    super.initializeOp(job);
    failure = new DeferredFailure(defersFailure);
    join = new HashJoin(plan, isSalted(), job, this::forwardRows);
    outputObjInspector = join.output.view.inspector;
    row = new Object[plan.outputNames.length];
  }

  /** The key groups of a reducer are not those of the operators after the join. */
  @Override
  public void startGroup() {}

  @Override
  public void endGroup() {}

  @Override
  public OperatorType getType() {
    return OperatorType.JOIN;
  }

  private void forwardRows(JoinedRows rows) throws HiveException {
    // One block may give any number of rows, and Hive checks for an abort only between records.
    if (abortOp.get() || Thread.currentThread().isInterrupted()) {
      throw new HiveException("skewjoin: the task was aborted");
    }
    if (reporter != null) {
      reporter.progress();
    }
    if (childOperatorsArray[0] instanceof CompiledOperator) {
      forward(rows, outputObjInspector);
      runTimeNumRows += rows.size() - 1;
      return;
    }
    for (int index = 0; index < rows.size(); index++) {
      rows.view.moveTo(rows.probeRows[index], rows.buildRows[index]);
      forward(rows.view.toArray(row), outputObjInspector);
    }
  }
}
