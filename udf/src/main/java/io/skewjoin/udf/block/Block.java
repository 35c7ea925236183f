package io.skewjoin.udf.block;

import java.util.Arrays;

/**
 * Rows in columnar form. A block grows as rows are added, and keeps its {@link BlockColumn}
 * objects.
 */
public final class Block {
  /**
   * A block that is shuffled or joined as a unit ends at this many rows, or after {@link
   * #MAX_BYTES}.
   */
  public static final int MAX_ROWS = 1024;

  public static final int MAX_BYTES = 256 << 10;

  /** A value, its NULL flag and an uncompressed reference to its buffer. */
  private static final int BYTES_PER_VALUE = 17;

  private static final int BYTES_PER_NUMBER = 9;

  public final BlockColumn[] columns;
  private final BlockColumn[] byteColumns;
  private final int fixedRowBytes;
  private int rowCount;
  private int capacity;

  public Block(ColumnCodec[] codecs) {
    columns =
        Arrays.stream(codecs)
            .map(codec -> new BlockColumn(codec.hasBytes()))
            .toArray(BlockColumn[]::new);
    byteColumns =
        Arrays.stream(columns).filter(column -> column.hasBytes).toArray(BlockColumn[]::new);
    fixedRowBytes =
        BYTES_PER_VALUE * byteColumns.length
            + BYTES_PER_NUMBER * (columns.length - byteColumns.length);
  }

  public int getRowCount() {
    return rowCount;
  }

  public BlockColumn[] getColumns(int[] indexes) {
    return Arrays.stream(indexes).mapToObj(index -> columns[index]).toArray(BlockColumn[]::new);
  }

  /** Returns the index of the first new row. The caller must set each column of each row. */
  public int addRows(int count) {
    if (count > capacity - rowCount) {
      capacity = getCapacityAfter(count);
      for (BlockColumn column : columns) {
        column.resize(capacity);
      }
    }
    rowCount += count;
    return rowCount - count;
  }

  public int addNullRow() {
    int row = addRows(1);
    for (BlockColumn column : columns) {
      column.setNull(row);
    }
    return row;
  }

  /** Copies the row with its byte strings, and returns its new index. */
  public int copyRow(BlockColumn[] source, int sourceRow) {
    int row = addRows(1);
    for (int index = 0; index < columns.length; index++) {
      columns[index].copyValue(row, source[index], sourceRow);
    }
    return row;
  }

  public void clear() {
    for (BlockColumn column : columns) {
      column.clear(rowCount);
    }
    rowCount = 0;
  }

  /** The memory that a copy of the row takes. */
  public long getRowBytes(int row) {
    long bytes = fixedRowBytes;
    for (BlockColumn column : byteColumns) {
      bytes += BlockColumn.getLength(column.values[row]);
    }
    return bytes;
  }

  /**
   * The memory of the arrays after {@code addedRowCount} more rows, and of the byte strings copied
   * so far.
   */
  long getMemoryBytes(int addedRowCount) {
    long bytes = (long) fixedRowBytes * getCapacityAfter(addedRowCount);
    for (BlockColumn column : byteColumns) {
      bytes += column.getPageBytes();
    }
    return bytes;
  }

  /** Zero or a power of two. */
  int getCapacityAfter(int addedRowCount) {
    int required = rowCount + addedRowCount;
    return required <= capacity ? capacity : Math.max(1, Integer.highestOneBit(required - 1) << 1);
  }
}
