package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockColumn;
import io.skewjoin.udf.block.ColumnCodec;
import java.util.Arrays;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * The superclass of the generated code for a {@link CompiledDesc}. That code reads the protected
 * members.
 */
@SuppressWarnings("NullAway.Init") // The operator calls initialize first.
public abstract class CompiledExpressions {
  public static final String GENERATED_CLASS_NAME = "SkewJoinExpressions";

  /** The join's output. */
  protected BlockColumn[] columns;

  /** One row of the SQL constants, which therefore never appear in source text. */
  protected BlockColumn[] constants;

  /** One row of the values that generated code computes. */
  protected BlockColumn[] results;

  /** The values that Hive's evaluators compute. */
  protected Object[] objects;

  private int[] operandByValue;
  private ColumnCodec[] resultCodecs;
  private RowView view;
  private ExprNodeEvaluator<?>[] operands;
  private ObjectInspector[] operandInspectors;

  public static Class<? extends CompiledExpressions> defineClass(byte[] bytecode) {
    return new ClassLoader(CompiledExpressions.class.getClassLoader()) {
      Class<?> define() {
        return defineClass(GENERATED_CLASS_NAME, bytecode, 0, bytecode.length);
      }
    }.define().asSubclass(CompiledExpressions.class);
  }

  /**
   * Compares as {@code ObjectInspectorUtils.compare} does: the two zeros are equal, and NaN is the
   * largest value.
   */
  protected static int compareDoubles(double left, double right) {
    return left == 0 && right == 0 ? 0 : Double.compare(left, right);
  }

  /**
   * Returns false if the row fails the predicate. Otherwise it computes each of {@link
   * CompiledDesc#values}.
   */
  public abstract boolean evaluate(int probeRow, int buildRow) throws HiveException;

  final void initialize(CompiledDesc desc, ObjectInspector rowInspector, Configuration job)
      throws HiveException {
    operands = new ExprNodeEvaluator<?>[desc.operands.size()];
    operandInspectors = new ObjectInspector[operands.length];
    for (int index = 0; index < operands.length; index++) {
      operands[index] = ExprNodeEvaluatorFactory.get(desc.operands.get(index), job);
      operandInspectors[index] = operands[index].initialize(rowInspector);
    }
    operandByValue = desc.operandByValue;
    objects = new Object[operandByValue.length];
    resultCodecs = new ColumnCodec[objects.length];
    for (int index = 0; index < objects.length; index++) {
      TypeInfo type =
          isCompiled(index)
              ? desc.values.get(index).getTypeInfo()
              : TypeInfoFactory.booleanTypeInfo;
      resultCodecs[index] = new ColumnCodec(type, false);
    }
    Block resultRow = new Block(resultCodecs);
    resultRow.addNullRow();
    results = resultRow.columns;
    constants = new BlockColumn[desc.constants.size()];
    for (int index = 0; index < constants.length; index++) {
      ConstantObjectInspector constant = desc.constants.get(index).getWritableObjectInspector();
      ColumnCodec codec = new ColumnCodec(desc.constants.get(index).getTypeInfo(), false);
      Block block = new Block(new ColumnCodec[] {codec});
      constants[index] = block.columns[0];
      codec.set(constants[index], block.addRows(1), constant.getWritableConstantValue(), constant);
    }
  }

  final ObjectInspector[] getInspectors(int[] valueIndexes) {
    return Arrays.stream(valueIndexes)
        .mapToObj(
            index ->
                isCompiled(index)
                    ? resultCodecs[index].getInspector()
                    : operandInspectors[operandByValue[index]])
        .toArray(ObjectInspector[]::new);
  }

  /** Whether the value is in {@link #results}. */
  final boolean isCompiled(int valueIndex) {
    return operandByValue[valueIndex] == CompiledDesc.COMPILED;
  }

  /** Fills {@code target} with the current row's values, as objects. */
  final void getObjects(int[] valueIndexes, Object[] target) {
    for (int index = 0; index < valueIndexes.length; index++) {
      target[index] = getObject(valueIndexes[index]);
    }
  }

  final @Nullable Object getObject(int valueIndex) {
    return isCompiled(valueIndex)
        ? resultCodecs[valueIndex].get(results[valueIndex], 0)
        : objects[valueIndex];
  }

  final void setInput(RowView input) {
    view = input;
    columns = input.columns;
  }

  protected final @Nullable Object evaluateOperand(int operand, int probeRow, int buildRow)
      throws HiveException {
    view.moveTo(probeRow, buildRow);
    return operands[operand].evaluate(view);
  }

  protected final long convertOperand(int operand, Object value, PrimitiveCategory category) {
    return ColumnCodec.toLong(value, operandInspectors[operand], category);
  }
}
