package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.BlockColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFCount;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFSum;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.io.LongWritable;

/** One aggregate's partial results for all groups of a {@link PartialAggregator}. */
abstract class Accumulator {
  final ObjectInspector outputInspector;
  final int maxBytesPerGroup;

  private Accumulator(ObjectInspector outputInspector, int maxBytesPerGroup) {
    this.outputInspector = outputInspector;
    this.maxBytesPerGroup = maxBytesPerGroup;
  }

  /**
   * {@code count} and {@code sum} of compiled numbers take no objects. Hive's own evaluator
   * computes any other aggregate.
   */
  static Accumulator create(
      AggregationDesc call, int[] argumentValues, CompiledExpressions expressions)
      throws HiveException {
    GenericUDAFEvaluator evaluator = call.getGenericUDAFEvaluator();
    ObjectInspector[] arguments = expressions.getInspectors(argumentValues);
    ObjectInspector output = evaluator.init(call.getMode(), arguments);
    boolean isCount = evaluator.getClass() == GenericUDAFCount.GenericUDAFCountEvaluator.class;
    if (isCount && arguments.length == 0) {
      return new Primitive(output, null, true, false);
    }
    if (arguments.length == 1 && expressions.isCompiled(argumentValues[0])) {
      BlockColumn argument = expressions.results[argumentValues[0]];
      boolean isDoubleSum =
          evaluator.getClass() == GenericUDAFSum.GenericUDAFSumDouble.class && !argument.hasBytes;
      if (isCount
          || isDoubleSum
          || evaluator.getClass() == GenericUDAFSum.GenericUDAFSumLong.class) {
        return new Primitive(output, argument, isCount, isDoubleSum);
      }
    }
    return new Generic(output, evaluator, argumentValues, expressions);
  }

  /** Groups are numbered from 0 without gaps. Group 0 frees all others. */
  abstract void startGroup(int group) throws HiveException;

  /** Adds the row that the expressions have evaluated last. */
  abstract void addRow(int group) throws HiveException;

  abstract @Nullable Object getPartialResult(int group) throws HiveException;

  private static final class Primitive extends Accumulator {
    /** Null for {@code count(*)}. */
    private final @Nullable BlockColumn argument;

    private final boolean isCount;
    private final boolean isDouble;

    /** Each group's count and sum in turn. */
    private long[] states = new long[0];

    Primitive(
        ObjectInspector output, @Nullable BlockColumn argument, boolean isCount, boolean isDouble) {
      // The array may be half empty.
      super(output, 4 * Long.BYTES);
      this.argument = argument;
      this.isCount = isCount;
      this.isDouble = isDouble;
    }

    @Override
    void startGroup(int group) {
      if (group == 0) {
        states = new long[2];
      } else if (2 * group == states.length) {
        states = Arrays.copyOf(states, 2 * states.length);
      }
    }

    @Override
    void addRow(int group) {
      if (argument == null) {
        states[2 * group]++;
      } else if (!argument.isNull[0]) {
        long sum = states[2 * group + 1];
        long value = argument.values[0];
        states[2 * group]++;
        states[2 * group + 1] =
            isDouble
                ? Double.doubleToRawLongBits(
                    Double.longBitsToDouble(sum) + Double.longBitsToDouble(value))
                : sum + value;
      }
    }

    @Override
    @Nullable
    Object getPartialResult(int group) {
      long sum = states[2 * group + 1];
      if (isCount) {
        return new LongWritable(states[2 * group]);
      } else if (states[2 * group] == 0) {
        return null;
      }
      return isDouble ? new DoubleWritable(Double.longBitsToDouble(sum)) : new LongWritable(sum);
    }
  }

  private static final class Generic extends Accumulator {
    /** That of a decimal {@code avg}, with its reference. */
    private static final int MAX_BUFFER_BYTES = 160;

    private final GenericUDAFEvaluator evaluator;
    private final int[] argumentValues;
    private final CompiledExpressions expressions;
    private final Object[] arguments;
    private final List<AggregationBuffer> buffers = new ArrayList<>();

    Generic(
        ObjectInspector output,
        GenericUDAFEvaluator evaluator,
        int[] argumentValues,
        CompiledExpressions expressions) {
      super(output, MAX_BUFFER_BYTES);
      this.evaluator = evaluator;
      this.argumentValues = argumentValues;
      this.expressions = expressions;
      arguments = new Object[argumentValues.length];
    }

    @Override
    void startGroup(int group) throws HiveException {
      if (group == 0) {
        buffers.clear();
      }
      buffers.add(evaluator.getNewAggregationBuffer());
    }

    @Override
    void addRow(int group) throws HiveException {
      expressions.getObjects(argumentValues, arguments);
      evaluator.iterate(buffers.get(group), arguments);
    }

    @Override
    @Nullable
    Object getPartialResult(int group) throws HiveException {
      return evaluator.terminatePartial(buffers.get(group));
    }
  }
}
