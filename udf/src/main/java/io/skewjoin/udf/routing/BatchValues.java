package io.skewjoin.udf.routing;

import java.io.IOException;
import java.util.Arrays;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorSerializeRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkUniformHashOperator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.VectorReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.VectorReduceSinkInfo;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.lazybinary.fast.LazyBinarySerializeWrite;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BytesWritable;

/**
 * Takes over the value columns from a vectorized ReduceSink, so that a row that takes the MapJoin
 * is not serialized and parsed again. The sink still writes one key for each row of the batch, in
 * order.
 */
final class BatchValues {
  /** The types that the shuffle delivers exactly as {@link VectorExtractRow} does. */
  private static final String SUPPORTED_TYPES =
      "boolean|(tiny|small|big)?int|float|double|string|date";

  private final VectorExtractRow extractor = new VectorExtractRow();
  private final Object[] columns;
  private final LazyBinarySerializeWrite writer;
  private final VectorSerializeRow<LazyBinarySerializeWrite> serializer;
  private final ByteStream.Output output = new ByteStream.Output();
  private final BytesWritable serialized = new BytesWritable();
  private VectorizedRowBatch batch = new VectorizedRowBatch(0, 0);
  private int position;
  private int rowIndex;

  private BatchValues(TypeInfo[] types, int[] columnIndexes) throws HiveException {
    extractor.init(types, columnIndexes);
    columns = new Object[types.length];
    writer = new LazyBinarySerializeWrite(types.length);
    serializer = new VectorSerializeRow<>(writer);
    serializer.init(types, columnIndexes);
    serializer.setOutput(output);
  }

  /** Returns null, and leaves the sink as it is, if its class or its types are not supported. */
  static @Nullable BatchValues takeFrom(Operator<?> sink) throws HiveException {
    if (!(sink instanceof VectorReduceSinkUniformHashOperator)) {
      return null;
    }
    VectorReduceSinkDesc descriptor =
        (VectorReduceSinkDesc) ((VectorReduceSinkUniformHashOperator) sink).getVectorDesc();
    VectorReduceSinkInfo info = descriptor.getVectorReduceSinkInfo();
    if (descriptor.getIsEmptyValue()
        || !Arrays.stream(info.getReduceSinkValueTypeInfos())
            .allMatch(type -> type.getTypeName().matches(SUPPORTED_TYPES))) {
      return null;
    }
    HiveFields.write(sink, "isEmptyValue", true);
    return new BatchValues(info.getReduceSinkValueTypeInfos(), info.getReduceSinkValueColumnMap());
  }

  void startBatch(VectorizedRowBatch nextBatch) {
    batch = nextBatch;
    position = 0;
  }

  void advanceRow() {
    rowIndex = batch.selectedInUse ? batch.selected[position] : position;
    position++;
  }

  /** Returns standard writables, which the next call overwrites. */
  Object[] extractRow() {
    extractor.extractRow(batch, rowIndex, columns);
    return columns;
  }

  /** Returns the bytes that the sink would have written, which the next call overwrites. */
  BytesWritable serializeRow() throws IOException {
    writer.reset();
    serializer.serializeWrite(batch, rowIndex);
    serialized.set(output.getData(), 0, output.getLength());
    return serialized;
  }
}
