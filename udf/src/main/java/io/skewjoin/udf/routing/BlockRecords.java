package io.skewjoin.udf.routing;

import io.skewjoin.udf.block.BlockPartitioner;
import java.io.IOException;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.lazybinary.fast.LazyBinarySerializeWrite;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Writes blocks to the edge that Hive planned, each as one record with an empty key and one BINARY
 * value. Sorting so few records costs little, and the edge keeps Tez's auto-parallelism.
 */
final class BlockRecords implements BlockPartitioner.Output {
  private final OutputCollector<HiveKey, BytesWritable> output;
  private final ByteStream.Output value = new ByteStream.Output();
  private final LazyBinarySerializeWrite writer = new LazyBinarySerializeWrite(1);

  BlockRecords(OutputCollector<HiveKey, BytesWritable> output) {
    this.output = output;
  }

  @Override
  public void write(int partition, BytesWritable block) throws IOException {
    writer.set(value);
    writer.writeBinary(block.getBytes(), 0, block.getLength());
    output.collect(
        new HiveKey(ArrayUtils.EMPTY_BYTE_ARRAY, partition),
        new BytesWritable(value.getData(), value.getLength()));
  }
}
