package io.skewjoin.udf.block;

import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorSerializeRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.StringExpr;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.binarysortable.fast.BinarySortableSerializeWrite;
import org.apache.hadoop.hive.serde2.fast.SerializeWrite;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.lazybinary.fast.LazyBinarySerializeWrite;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.VarcharTypeInfo;

/**
 * Copies the selected rows of one column vector into a {@link BlockColumn}, with the values that
 * Hive's shuffle would deliver.
 */
public final class VectorReader {
  private final ColumnCodec codec;
  private final PrimitiveCategory category;
  private final int maxLength;
  private final int vectorIndex;
  private final HiveDecimalWritable decimal = new HiveDecimalWritable();
  private final SerializeWrite writer;
  private final VectorSerializeRow<SerializeWrite> serializer;
  private final ByteStream.Output output = new ByteStream.Output();

  public VectorReader(ColumnCodec codec, int vectorIndex) throws HiveException {
    this.vectorIndex = vectorIndex;
    this.codec = codec;
    category = codec.category;
    maxLength =
        codec.type instanceof VarcharTypeInfo
            ? ((VarcharTypeInfo) codec.type).getLength()
            : Integer.MAX_VALUE;
    writer = codec.isKey ? new BinarySortableSerializeWrite(1) : new LazyBinarySerializeWrite(1);
    serializer = new VectorSerializeRow<>(writer);
    serializer.init(new TypeInfo[] {codec.type}, new int[] {vectorIndex});
    serializer.setOutput(output);
  }

  /** False for a number, and for a string, which refers to the vector's bytes. */
  public boolean copiesBytes() {
    return category == PrimitiveCategory.UNKNOWN;
  }

  /**
   * Reads {@code count} of the batch's selected rows, starting at {@code firstPosition}, into the
   * column's rows from {@code firstRow}.
   */
  public void read(
      VectorizedRowBatch batch, int firstPosition, int count, BlockColumn column, int firstRow)
      throws IOException {
    ColumnVector vector = batch.cols[vectorIndex];
    for (int offset = 0; offset < count; offset++) {
      int position = firstPosition + offset;
      int row = firstRow + offset;
      int index =
          vector.isRepeating ? 0 : batch.selectedInUse ? batch.selected[position] : position;
      if (!vector.noNulls && vector.isNull[index]) {
        column.setNull(row);
      } else if (category == PrimitiveCategory.DECIMAL) {
        readDecimal(vector, index, column, row);
      } else if (!column.hasBytes) {
        column.setLong(row, readNumber(vector, index));
      } else if (!copiesBytes()) {
        BytesColumnVector strings = (BytesColumnVector) vector;
        byte[] buffer = strings.vector[index];
        int start = strings.start[index];
        int length = strings.length[index];
        column.referToBytes(
            row,
            buffer,
            start,
            length > maxLength ? StringExpr.truncate(buffer, start, length, maxLength) : length);
      } else {
        writer.reset();
        serializer.serializeWrite(batch, index);
        column.copyBytes(row, output.getData(), 0, output.getLength());
      }
    }
  }

  private void readDecimal(ColumnVector vector, int index, BlockColumn column, int row) {
    if (vector instanceof DecimalColumnVector) {
      codec.setDecimal(column, row, ((DecimalColumnVector) vector).vector[index]);
      return;
    }
    Decimal64ColumnVector scaled = (Decimal64ColumnVector) vector;
    DecimalTypeInfo type = (DecimalTypeInfo) codec.type;
    long value = scaled.vector[index];
    long maxValue = HiveDecimalWritable.getDecimal64AbsMax(type.precision());
    if (scaled.scale == type.scale() && -maxValue <= value && value <= maxValue) {
      column.setLong(row, value);
    } else {
      decimal.deserialize64(value, scaled.scale);
      codec.setDecimal(column, row, decimal);
    }
  }

  /** A vector keeps 64 bits of a narrower type. The shuffle truncates them. */
  private long readNumber(ColumnVector vector, int index) {
    if (vector instanceof DoubleColumnVector) {
      double value = ((DoubleColumnVector) vector).vector[index];
      return Double.doubleToLongBits(category == PrimitiveCategory.FLOAT ? (float) value : value);
    }
    long value = ((LongColumnVector) vector).vector[index];
    if (category == PrimitiveCategory.LONG) {
      return value;
    } else if (category == PrimitiveCategory.BOOLEAN) {
      return value == 0 ? 0 : 1;
    } else if (category == PrimitiveCategory.BYTE) {
      return (byte) value;
    }
    return category == PrimitiveCategory.SHORT ? (short) value : (int) value;
  }
}
