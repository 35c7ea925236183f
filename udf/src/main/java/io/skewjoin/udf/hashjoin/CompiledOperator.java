package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.MemoryLimits;
import java.util.Arrays;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.ForwardOperator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;

/**
 * The Filter, Select and partial Group By after a {@link HashJoinOperator}, as one loop over its
 * batches with row mode's values.
 */
@SuppressWarnings("NullAway.Init") // Hive calls initializeOp first.
public final class CompiledOperator extends ForwardOperator {
  private static final long serialVersionUID = 1L;

  /** A reused container keeps it, and so the JIT compiler's work. */
  private transient @Nullable Class<? extends CompiledExpressions> generatedClass;

  private transient CompiledExpressions expressions;
  private transient @Nullable PartialAggregator aggregator;
  private transient int[] outputValues;

  private transient Object[] output;

  /** For Kryo. */
  CompiledOperator() {}

  public CompiledOperator(CompilationOpContext context, CompiledDesc descriptor) {
    super(context);
    setConf(descriptor);
  }

  @Override
  protected void initializeOp(Configuration job) throws HiveException {
    super.initializeOp(job);
    CompiledDesc desc = (CompiledDesc) conf;
    if (generatedClass == null) {
      generatedClass = CompiledExpressions.defineClass(desc.bytecode);
    }
    try {
      expressions = generatedClass.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new HiveException(e);
    }
    expressions.initialize(desc, inputObjInspectors[0], job);
    aggregator =
        desc.aggregates == null
            ? null
            : new PartialAggregator(
                desc,
                expressions,
                MemoryLimits.getBytes(this),
                row -> forward(row, outputObjInspector));
    outputValues = desc.outputValues;

    output = new Object[outputValues.length];
    outputObjInspector =
        ObjectInspectorFactory.getStandardStructObjectInspector(
            desc.outputNames,
            aggregator == null
                ? Arrays.asList(expressions.getInspectors(outputValues))
                : aggregator.outputInspectors);
  }

  @Override
  public void process(Object batch, int tag) throws HiveException {
    JoinedRows rows = (JoinedRows) batch;
    expressions.setInput(rows.view);
    for (int index = 0; index < rows.size() && !getDone(); index++) {
      if (!expressions.evaluate(rows.probeRows[index], rows.buildRows[index])) {
        continue;
      }
      if (aggregator != null) {
        aggregator.addRow();
      } else {
        expressions.getObjects(outputValues, output);
        forward(output, outputObjInspector);
      }
    }
  }

  @Override
  protected void closeOp(boolean abort) throws HiveException {
    if (aggregator != null && !abort) {
      aggregator.flush();
    }
    aggregator = null;
  }
}
