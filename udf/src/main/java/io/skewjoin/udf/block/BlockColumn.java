package io.skewjoin.udf.block;

import java.util.Arrays;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hive.common.util.Murmur3;

/**
 * One column of a {@link Block}. Each value is a {@code long}: a number, the bits of a double, or
 * the range of a byte string in its buffer. The value of a NULL is 0. The arrays are public for
 * generated code.
 */
public final class BlockColumn {
  private static final int MIN_PAGE_BYTES = 64;
  private static final int MAX_PAGE_BYTES = 256 << 10;
  private static final byte[] NO_BYTES = new byte[0];
  private static final long NULL_HASH = 0x5bd1e995;

  public final boolean hasBytes;
  public long[] values = new long[0];
  public boolean[] isNull = new boolean[0];

  /** Empty unless {@link #hasBytes}. */
  public byte[][] buffers = new byte[0][];

  /** Holds the byte strings that were copied last. */
  private byte[] page = NO_BYTES;

  private int pageOffset;
  private long allPageBytes;

  BlockColumn(boolean hasBytes) {
    this.hasBytes = hasBytes;
  }

  private static long toRange(int start, int length) {
    return (long) start << Integer.SIZE | length;
  }

  static int getStart(long range) {
    return (int) (range >>> Integer.SIZE);
  }

  static int getLength(long range) {
    return (int) range;
  }

  /** Compares two byte strings as unsigned bytes. */
  public static int compareBytes(byte[] left, long leftRange, byte[] right, long rightRange) {
    return WritableComparator.compareBytes(
        left,
        getStart(leftRange),
        getLength(leftRange),
        right,
        getStart(rightRange),
        getLength(rightRange));
  }

  public void setLong(int row, long value) {
    isNull[row] = false;
    values[row] = value;
  }

  /** {@code buffer} is read only if the column {@link #hasBytes}, and is not copied. */
  public void set(int row, boolean isNullValue, long value, byte[] buffer) {
    isNull[row] = isNullValue;
    values[row] = isNullValue ? 0 : value;
    if (hasBytes) {
      buffers[row] = isNullValue ? NO_BYTES : buffer;
    }
  }

  void setNull(int row) {
    set(row, true, 0, NO_BYTES);
  }

  /** The caller must leave the bytes unchanged while the row is in use. */
  void referToBytes(int row, byte[] buffer, int start, int length) {
    setLong(row, length == 0 ? 0 : toRange(start, length));
    // A vector's empty string may have no buffer.
    buffers[row] = length == 0 ? NO_BYTES : buffer;
  }

  void copyBytes(int row, byte[] buffer, int start, int length) {
    if (length > page.length - pageOffset) {
      page =
          new byte[Math.max(length, (int) Math.min(MAX_PAGE_BYTES, MIN_PAGE_BYTES + allPageBytes))];
      pageOffset = 0;
      allPageBytes += page.length;
    }
    System.arraycopy(buffer, start, page, pageOffset, length);
    buffers[row] = page;
    setLong(row, toRange(pageOffset, length));
    pageOffset += length;
  }

  void copyValue(int row, BlockColumn source, int sourceRow) {
    long value = source.values[sourceRow];
    if (source.isNull[sourceRow]) {
      setNull(row);
    } else if (!hasBytes) {
      setLong(row, value);
    } else if (getLength(value) == 0) {
      referToBytes(row, NO_BYTES, 0, 0);
    } else {
      copyBytes(row, source.buffers[sourceRow], getStart(value), getLength(value));
    }
  }

  /** NULL equals NULL. */
  boolean isEqual(int row, BlockColumn other, int otherRow) {
    return isNull[row] == other.isNull[otherRow]
        && (hasBytes
            ? compareBytes(
                    buffers[row], values[row], other.buffers[otherRow], other.values[otherRow])
                == 0
            : values[row] == other.values[otherRow]);
  }

  /** The result's bits are not mixed. */
  long hashValue(int row) {
    long value = values[row];
    if (isNull[row]) {
      return NULL_HASH;
    }
    return hasBytes ? Murmur3.hash64(buffers[row], getStart(value), getLength(value)) : value;
  }

  /**
   * Reads the given rows, for the CPU cache. A negative index counts as 0. The caller must keep the
   * result, or the JIT compiler drops the reads.
   */
  long prefetch(int[] rows, int count) {
    long sum = 0;
    for (int index = 0; index < count; index++) {
      int row = Math.max(0, rows[index]);
      sum += values[row] + (isNull[row] ? 1 : 0) + (hasBytes ? buffers[row].length : 0);
    }
    for (int index = 0; hasBytes && index < count; index++) {
      int row = Math.max(0, rows[index]);
      sum += getLength(values[row]) > 0 ? buffers[row][getStart(values[row])] : 0;
    }
    return sum;
  }

  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
    isNull = Arrays.copyOf(isNull, capacity);
    buffers = Arrays.copyOf(buffers, hasBytes ? capacity : 0);
  }

  /** Frees all pages but the last, which is then overwritten. */
  void clear(int rowCount) {
    Arrays.fill(buffers, 0, hasBytes ? rowCount : 0, NO_BYTES);
    pageOffset = 0;
    allPageBytes = page.length;
  }

  long getPageBytes() {
    return allPageBytes;
  }
}
