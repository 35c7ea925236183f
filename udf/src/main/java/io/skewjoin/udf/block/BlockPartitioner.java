package io.skewjoin.udf.block;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.BytesWritable;

/**
 * Collects rows for any number of partitions in one buffer of limited size, and writes them as
 * serialized blocks.
 */
public final class BlockPartitioner {
  /** With 1,000 partitions, a block still has about 100 narrow rows. */
  private static final int MAX_BUFFER_BYTES = 4 << 20;

  /** With few partitions, the buffer stays in the CPU cache. */
  private static final int BYTES_PER_PARTITION = 32 << 10;

  /** Takes the blocks. */
  public interface Output {
    /** {@code block} is valid only during the call. */
    void write(int partition, BytesWritable block) throws IOException;
  }

  private final Block buffer;
  private final int partitionCount;
  private final long limitBytes;
  private final Output output;
  private final BlockFormat format = new BlockFormat();
  private int[] partitions = new int[0];
  private long bufferedBytes;

  public BlockPartitioner(BlockSchema schema, int partitionCount, long limitBytes, Output output) {
    buffer = schema.createBlock();
    this.partitionCount = partitionCount;
    this.limitBytes =
        Math.min(
            limitBytes, Math.min(MAX_BUFFER_BYTES, (long) BYTES_PER_PARTITION * partitionCount));
    this.output = output;
  }

  /** Copies the row. */
  public void add(Block block, int row, int partition) throws IOException {
    int index = buffer.copyRow(block.columns, row);
    if (index == partitions.length) {
      partitions = Arrays.copyOf(partitions, buffer.getCapacityAfter(0));
    }
    partitions[index] = partition;
    bufferedBytes += buffer.getRowBytes(index);
    if (bufferedBytes >= limitBytes) {
      flush();
    }
  }

  public void flush() throws IOException {
    int[] rows = sortByPartition();
    int from = 0;
    long blockBytes = 0;
    for (int to = 1; to <= rows.length; to++) {
      int partition = partitions[rows[from]];
      blockBytes += buffer.getRowBytes(rows[to - 1]);
      if (to == rows.length
          || partitions[rows[to]] != partition
          || to - from == Block.MAX_ROWS
          || blockBytes >= Block.MAX_BYTES) {
        output.write(partition, format.write(buffer, rows, from, to));
        from = to;
        blockBytes = 0;
      }
    }
    buffer.clear();
    bufferedBytes = 0;
  }

  /** A counting sort of the buffer's row indexes. */
  private int[] sortByPartition() {
    int[] rows = new int[buffer.getRowCount()];
    int[] offsets = new int[partitionCount + 1];
    for (int row = 0; row < rows.length; row++) {
      offsets[partitions[row] + 1]++;
    }
    for (int partition = 0; partition < partitionCount; partition++) {
      offsets[partition + 1] += offsets[partition];
    }
    for (int row = 0; row < rows.length; row++) {
      rows[offsets[partitions[row]]++] = row;
    }
    return rows;
  }
}
