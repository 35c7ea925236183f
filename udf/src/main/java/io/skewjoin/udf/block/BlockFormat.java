package io.skewjoin.udf.block;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.hadoop.io.BytesWritable;

/**
 * Serializes blocks for the shuffle, the broadcast and spill files. No data in this format outlives
 * a job.
 *
 * <pre>
 * block  = rowCount column... padding
 * column = ALL_NULL | (NO_NULLS | SOME_NULLS bitmap) packed(numbers or lengths) [byte strings]
 * packed = width minimum  width (value - minimum)...
 * </pre>
 *
 * A NULL has no packed number. A width is a number of bytes from 0 to 8. The padding lets each
 * number be read as a whole {@code long}.
 */
public final class BlockFormat {
  private static final byte NO_NULLS = 0;
  private static final byte SOME_NULLS = 1;
  private static final byte ALL_NULL = 2;
  private static final int MAX_HEADER_BYTES = 3 + Long.BYTES;

  private final long[] numbers = new long[Block.MAX_ROWS];
  private ByteBuffer output = ByteBuffer.allocate(0);
  private int offset;

  /** Serializes {@code rows[from]} to {@code rows[to - 1]}. The next call overwrites the result. */
  public BytesWritable write(Block block, int[] rows, int from, int to) {
    int rowCount = to - from;
    long maxBytes = Short.BYTES + (long) MAX_HEADER_BYTES * block.columns.length + Long.BYTES;
    for (int index = from; index < to; index++) {
      maxBytes += block.getRowBytes(rows[index]);
    }
    if (output.capacity() < maxBytes) {
      output =
          ByteBuffer.allocate(Math.toIntExact(maxBytes + maxBytes / 8))
              .order(ByteOrder.LITTLE_ENDIAN);
    }
    output.putShort(0, (short) rowCount);
    offset = Short.BYTES;
    for (BlockColumn column : block.columns) {
      writeColumn(column, rows, from, to);
    }
    output.putLong(offset, 0);
    return new BytesWritable(output.array(), offset + Long.BYTES);
  }

  /** Replaces the block's rows. Its byte strings then refer to {@code bytes}. */
  public void read(byte[] bytes, Block block) {
    ByteBuffer input = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int rowCount = input.getShort(0);
    offset = Short.BYTES;
    block.clear();
    block.addRows(rowCount);
    for (BlockColumn column : block.columns) {
      readColumn(input, bytes, column, rowCount);
    }
  }

  private void writeColumn(BlockColumn column, int[] rows, int from, int to) {
    int valueCount = 0;
    for (int index = from; index < to; index++) {
      long value = column.values[rows[index]];
      numbers[valueCount] = column.hasBytes ? BlockColumn.getLength(value) : value;
      valueCount += column.isNull[rows[index]] ? 0 : 1;
    }
    output.put(
        offset++, valueCount == 0 ? ALL_NULL : valueCount == to - from ? NO_NULLS : SOME_NULLS);
    if (valueCount == 0) {
      return;
    }
    for (int first = from; valueCount < to - from && first < to; first += Byte.SIZE) {
      int bits = 0;
      for (int index = first; index < Math.min(to, first + Byte.SIZE); index++) {
        bits |= (column.isNull[rows[index]] ? 1 : 0) << (index - first);
      }
      output.put(offset++, (byte) bits);
    }
    writePacked(valueCount);
    for (int index = from; column.hasBytes && index < to; index++) {
      long range = column.values[rows[index]];
      System.arraycopy(
          column.buffers[rows[index]],
          BlockColumn.getStart(range),
          output.array(),
          offset,
          BlockColumn.getLength(range));
      offset += BlockColumn.getLength(range);
    }
  }

  private void readColumn(ByteBuffer input, byte[] bytes, BlockColumn column, int rowCount) {
    byte nulls = input.get(offset++);
    int valueCount = 0;
    for (int row = 0; row < rowCount; row++) {
      column.isNull[row] =
          nulls == SOME_NULLS
              ? (input.get(offset + row / Byte.SIZE) >> (row % Byte.SIZE) & 1) == 1
              : nulls == ALL_NULL;
      valueCount += column.isNull[row] ? 0 : 1;
    }
    offset += nulls == SOME_NULLS ? (rowCount + Byte.SIZE - 1) / Byte.SIZE : 0;
    if (valueCount > 0) {
      readPacked(input, valueCount);
    }
    for (int row = 0, index = 0; row < rowCount; row++) {
      if (column.isNull[row]) {
        column.setNull(row);
      } else if (column.hasBytes) {
        int length = (int) numbers[index++];
        column.referToBytes(row, bytes, offset, length);
        offset += length;
      } else {
        column.values[row] = numbers[index++];
      }
    }
  }

  private void writePacked(int count) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int index = 0; index < count; index++) {
      min = Math.min(min, numbers[index]);
      max = Math.max(max, numbers[index]);
    }
    writeNumber(min, writeWidth(min));
    int width = writeWidth(max - min);
    for (int index = 0; width > 0 && index < count; index++) {
      writeNumber(numbers[index] - min, width);
    }
  }

  private int writeWidth(long unsigned) {
    int width = Long.BYTES - Long.numberOfLeadingZeros(unsigned) / Byte.SIZE;
    output.put(offset++, (byte) width);
    return width;
  }

  private void writeNumber(long unsigned, int width) {
    output.putLong(offset, unsigned);
    offset += width;
  }

  private void readPacked(ByteBuffer input, int count) {
    long min = readNumber(input, input.get(offset++));
    int width = input.get(offset++);
    for (int index = 0; index < count; index++) {
      numbers[index] = min + readNumber(input, width);
    }
  }

  private long readNumber(ByteBuffer input, int width) {
    long mask = width == Long.BYTES ? -1 : (1L << (Byte.SIZE * width)) - 1;
    long unsigned = input.getLong(offset) & mask;
    offset += width;
    return unsigned;
  }
}
