package io.skewjoin.udf.block;

import java.util.Arrays;

/**
 * Rows, indexed by their first columns. NULL equals NULL. Each distinct key has one slot and a list
 * of its rows, so a key with many rows does not slow the lookup of others.
 */
public final class HashTable {
  public static final int NOT_FOUND = -1;

  /** Two slots and a link. */
  private static final int INDEX_BYTES_PER_ROW = 2 * Long.BYTES + Integer.BYTES;

  private static final int MAX_CACHED_ROWS = 8192;
  private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

  public final Block rows;
  private final int keyCount;

  /** Linear probing. A slot holds a key's hash code above its last row plus 1, or 0. */
  private long[] slots = new long[2];

  private int[] nextRows = new int[1];
  private boolean hasDuplicateKeys;

  // The working arrays of findAll.
  private long[] hashes = new long[0];
  private long[] firstSlots = new long[0];
  private int[] foundRows = new int[0];

  @SuppressWarnings("UnusedVariable") // See BlockColumn.prefetch.
  private long prefetchSum;

  public HashTable(ColumnCodec[] codecs, int keyCount) {
    rows = new Block(codecs);
    this.keyCount = keyCount;
  }

  /**
   * Returns a number below {@code partitionCount}. Each {@code seed} gives an independent one. Seed
   * 0 is the table's own.
   */
  public static int getPartition(
      BlockColumn[] keys, int keyCount, int row, int seed, int partitionCount) {
    return (int)
        ((Integer.toUnsignedLong(hash(keys, keyCount, row, seed)) * partitionCount)
            >>> Integer.SIZE);
  }

  /** Returns the last row that was added with the key, or {@link #NOT_FOUND}. */
  public int find(BlockColumn[] keys, int row) {
    return getRow(slots[findSlot(keys, row, hash(keys, keyCount, row, 0))]);
  }

  /**
   * As {@link #find}, for the first {@code rowCount} rows. The next call overwrites the result.
   * Each step is a loop of its own, so that the cache misses of many rows overlap.
   */
  public int[] findAll(BlockColumn[] keys, int rowCount) {
    if (foundRows.length < rowCount) {
      foundRows = new int[rowCount];
      hashes = new long[rowCount];
      firstSlots = new long[rowCount];
    }
    Arrays.fill(hashes, 0, rowCount, 0);
    for (int index = 0; index < keyCount; index++) {
      BlockColumn key = keys[index];
      for (int row = 0; row < rowCount; row++) {
        hashes[row] = mixHash(hashes[row], key.hashValue(row));
      }
    }
    int mask = slots.length - 1;
    for (int row = 0; row < rowCount; row++) {
      firstSlots[row] = slots[finishHash(hashes[row]) & mask];
    }
    for (int row = 0; row < rowCount; row++) {
      int hash = finishHash(hashes[row]);
      long entry = firstSlots[row];
      for (int slot = hash + 1; entry != 0 && getHash(entry) != hash; slot++) {
        entry = slots[slot & mask];
      }
      foundRows[row] = getRow(entry);
    }
    for (int index = 0;
        rows.getRowCount() > MAX_CACHED_ROWS && index < rows.columns.length;
        index++) {
      prefetchSum += rows.columns[index].prefetch(foundRows, rowCount);
    }
    for (int row = 0; row < rowCount; row++) {
      if (foundRows[row] != NOT_FOUND && !hasKey(foundRows[row], keys, row)) {
        foundRows[row] = find(keys, row);
      }
    }
    return foundRows;
  }

  /** Returns another row with the same key, or {@link #NOT_FOUND}. */
  public int getNext(int row) {
    return hasDuplicateKeys ? nextRows[row] : NOT_FOUND;
  }

  /** Copies the row into {@link #rows}, and returns its index there. */
  public int add(BlockColumn[] source, int sourceRow) {
    int row = rows.copyRow(source, sourceRow);
    if (row >= nextRows.length) {
      resize(rows.getCapacityAfter(0));
    }
    int hash = hash(source, keyCount, sourceRow, 0);
    int slot = findSlot(source, sourceRow, hash);
    nextRows[row] = getRow(slots[slot]);
    hasDuplicateKeys |= slots[slot] != 0;
    slots[slot] = (long) hash << Integer.SIZE | (row + 1);
    return row;
  }

  /** The table's memory after {@code addedRowCount} more rows, without their byte strings. */
  public long getMemoryBytes(int addedRowCount) {
    return rows.getMemoryBytes(addedRowCount)
        + (long) INDEX_BYTES_PER_ROW * rows.getCapacityAfter(addedRowCount);
  }

  private static int hash(BlockColumn[] keys, int keyCount, int row, int seed) {
    long hash = seed * MULTIPLIER;
    for (int index = 0; index < keyCount; index++) {
      hash = mixHash(hash, keys[index].hashValue(row));
    }
    return finishHash(hash);
  }

  private static long mixHash(long hash, long value) {
    long product = (hash + value) * MULTIPLIER;
    return product ^ (product >>> Integer.SIZE);
  }

  private static int finishHash(long hash) {
    return (int) ((hash * MULTIPLIER) >>> Integer.SIZE);
  }

  private static int getHash(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  private static int getRow(long slot) {
    return (int) slot - 1;
  }

  private int findSlot(BlockColumn[] keys, int row, int hash) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    while (slots[slot] != 0
        && (getHash(slots[slot]) != hash || !hasKey(getRow(slots[slot]), keys, row))) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean hasKey(int row, BlockColumn[] keys, int keyRow) {
    for (int index = 0; index < keyCount; index++) {
      if (!rows.columns[index].isEqual(row, keys[index], keyRow)) {
        return false;
      }
    }
    return true;
  }

  private void resize(int capacity) {
    long[] oldSlots = slots;
    nextRows = Arrays.copyOf(nextRows, capacity);
    slots = new long[2 * capacity];
    int mask = slots.length - 1;
    for (long entry : oldSlots) {
      if (entry != 0) {
        int slot = getHash(entry) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = entry;
      }
    }
  }
}
