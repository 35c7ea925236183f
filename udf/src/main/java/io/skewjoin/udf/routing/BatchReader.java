package io.skewjoin.udf.routing;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockSchema;
import io.skewjoin.udf.block.VectorReader;
import java.io.IOException;
import java.util.Arrays;
import javax.annotation.Nullable;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkCommonOperator;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.VectorReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.VectorReduceSinkInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Takes over a vectorized ReduceSink's work: it evaluates the keys and values, and copies them into
 * blocks. The sink is left to compute hash codes, so that a cold row reaches the reducer that it
 * has in stock Hive.
 */
final class BatchReader implements OutputCollector<HiveKey, BytesWritable> {
  private final Operator<?> sink;
  private final VectorReduceSinkInfo info;
  private final int saltColumn;
  private final VectorExpression[] expressions;
  private final VectorReader[] readers;
  private final boolean copiesBytes;

  /** The rows of {@link #batch} that the sink hashes. */
  private final VectorizedRowBatch selection = new VectorizedRowBatch(0, 0);

  private int[] hashCodes = new int[0];
  private int hashCodeCount;
  private VectorizedRowBatch batch = new VectorizedRowBatch(0, 0);
  private int blockPosition;
  private int position;
  private long rowCount;

  private BatchReader(Operator<?> sink, VectorReduceSinkInfo info, BlockSchema schema)
      throws HiveException {
    this.sink = sink;
    this.info = info;
    saltColumn = schema.saltColumn;
    expressions =
        ArrayUtils.nullToEmpty(
            ArrayUtils.addAll(
                info.getReduceSinkKeyExpressions(), info.getReduceSinkValueExpressions()),
            VectorExpression[].class);
    int[] vectorIndexes =
        ArrayUtils.addAll(info.getReduceSinkKeyColumnMap(), info.getReduceSinkValueColumnMap());
    readers = new VectorReader[vectorIndexes.length];
    for (int index = 0; index < readers.length; index++) {
      readers[index] = new VectorReader(schema.codecs[getColumnIndex(index)], vectorIndexes[index]);
    }
    copiesBytes = Arrays.stream(readers).anyMatch(VectorReader::copiesBytes);
    selection.selectedInUse = true;
    setSinkExpressions(null, null);
    HiveFields.write(sink, "isEmptyValue", true);
    sink.setOutputCollector(this);
  }

  /**
   * Returns null, and leaves the sink as it is, if it takes rows or its vectors have other types
   * than its schema declares.
   */
  static @Nullable BatchReader takeFrom(Operator<?> sink, BlockSchema schema) throws HiveException {
    if (!(sink instanceof VectorReduceSinkCommonOperator)) {
      return null;
    }
    VectorReduceSinkInfo info =
        ((VectorReduceSinkDesc) ((VectorReduceSinkCommonOperator) sink).getVectorDesc())
            .getVectorReduceSinkInfo();
    TypeInfo[] vectorTypes =
        ArrayUtils.addAll(info.getReduceSinkKeyTypeInfos(), info.getReduceSinkValueTypeInfos());
    Object[] declaredTypes =
        Arrays.stream(ArrayUtils.remove(schema.codecs, schema.saltColumn))
            .map(codec -> codec.type)
            .toArray();
    return Arrays.equals(vectorTypes, declaredTypes) ? new BatchReader(sink, info, schema) : null;
  }

  void startBatch(VectorizedRowBatch nextBatch) throws HiveException {
    batch = nextBatch;
    position = 0;
    rowCount += batch.size;
    for (int index = 0; batch.size > 0 && index < expressions.length; index++) {
      expressions[index].evaluate(batch);
    }
    selection.cols = batch.cols;
    if (hashCodes.length < batch.size) {
      hashCodes = new int[batch.size];
      selection.selected = new int[batch.size];
    }
  }

  /** Fills the empty block, but for its salts. Returns false at the end of the batch. */
  boolean readBlock(Block block) throws IOException {
    blockPosition = position;
    // A vector may repeat one large value, of which a block would hold a copy for each row.
    int count = copiesBytes ? 1 : batch.size;
    for (long bytes = 0; position < batch.size && bytes < Block.MAX_BYTES; position += count) {
      int row = block.addRows(count);
      for (int index = 0; index < readers.length; index++) {
        readers[index].read(batch, position, count, block.columns[getColumnIndex(index)], row);
      }
      bytes += block.getRowBytes(row);
    }
    return block.getRowCount() > 0;
  }

  /**
   * Returns the hash codes of the first {@code count} of the last block's {@code rows}. The next
   * call overwrites them.
   */
  int[] computeHashCodes(int[] rows, int count) throws HiveException {
    for (int index = 0; index < count; index++) {
      int rowPosition = blockPosition + rows[index];
      selection.selected[index] = batch.selectedInUse ? batch.selected[rowPosition] : rowPosition;
    }
    selection.size = count;
    hashCodeCount = 0;
    sink.process(selection, 0);
    return hashCodes;
  }

  @Override
  public void collect(HiveKey key, BytesWritable emptyValue) {
    hashCodes[hashCodeCount++] = key.hashCode();
  }

  void close() throws HiveException {
    // In a reused container, the sink initializes the expressions again.
    setSinkExpressions(info.getReduceSinkKeyExpressions(), info.getReduceSinkValueExpressions());
    // Hive replans a failed query by this counter.
    HiveFields.write(sink, "numRows", rowCount);
  }

  private void setSinkExpressions(
      @Nullable VectorExpression[] keys, @Nullable VectorExpression[] values) throws HiveException {
    HiveFields.write(sink, "reduceSinkKeyExpressions", keys);
    HiveFields.write(sink, "reduceSinkValueExpressions", values);
  }

  private int getColumnIndex(int readerIndex) {
    return readerIndex < saltColumn ? readerIndex : readerIndex + 1;
  }
}
