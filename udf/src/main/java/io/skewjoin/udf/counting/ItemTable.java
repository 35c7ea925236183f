package io.skewjoin.udf.counting;

import java.util.Arrays;
import org.apache.hadoop.io.WritableComparator;

/**
 * A hash table from byte strings to two counts, in flat arrays so that a row allocates nothing.
 * Items are numbered from 0 in the order in which they came.
 */
final class ItemTable {
  private static final int INITIAL_ITEMS = 4;
  private static final int INITIAL_BYTES = 64;
  private static final int SLOTS_PER_ITEM = 4;

  /** Open addressing: an item's index plus 1, or 0 where free. The length is a power of two. */
  private int[] slots = new int[INITIAL_ITEMS * SLOTS_PER_ITEM];

  /** All items end to end. Item i lies between {@code offsets[i]} and {@code offsets[i + 1]}. */
  private byte[] content = new byte[INITIAL_BYTES];

  private int[] offsets = new int[INITIAL_ITEMS + 1];
  private int[] hashes = new int[INITIAL_ITEMS];
  private long[] seen = new long[INITIAL_ITEMS];
  private long[] credits = new long[INITIAL_ITEMS];
  private int size;

  static int hash(byte[] item, int length) {
    long hash = length;
    for (int position = 0; position < length; position++) {
      hash = hash * 257 + item[position];
    }
    hash = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
    return (int) (((hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L) >>> 32);
  }

  /** The item's index, or -1. */
  int find(byte[] item, int length, int hash) {
    int mask = slots.length - 1;
    for (int slot = hash & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
      int index = slots[slot] - 1;
      if (hashes[index] == hash && holds(index, item, length)) {
        return index;
      }
    }
    return -1;
  }

  /** Adds a new item with counts of zero, and returns its index. */
  int append(byte[] item, int length, int hash) {
    if (size == hashes.length) {
      grow();
    }
    int end = bytes() + length;
    if (end > content.length) {
      content = Arrays.copyOf(content, roundUpToPowerOfTwo(end));
    }
    System.arraycopy(item, 0, content, bytes(), length);
    offsets[size + 1] = end;
    hashes[size] = hash;
    seen[size] = 0;
    credits[size] = 0;
    link(size);
    return size++;
  }

  void increase(int index, long moreSeen, long moreCredit) {
    seen[index] += moreSeen;
    credits[index] += moreCredit;
  }

  /** Drops the items that are not marked, and numbers the rest anew. */
  void retain(boolean[] kept) {
    int target = 0;
    for (int index = 0; index < size; index++) {
      if (kept[index]) {
        int length = length(index);
        System.arraycopy(content, offsets[index], content, offsets[target], length);
        offsets[target + 1] = offsets[target] + length;
        hashes[target] = hashes[index];
        seen[target] = seen[index];
        credits[target] = credits[index];
        target++;
      }
    }
    size = target;
    Arrays.fill(slots, 0);
    linkAll();
  }

  int size() {
    return size;
  }

  /** The sum of the items' lengths. */
  int bytes() {
    return offsets[size];
  }

  int memory() {
    return content.length
        + Integer.BYTES * (slots.length + offsets.length + hashes.length)
        + Long.BYTES * (seen.length + credits.length);
  }

  /** What {@link #memory} reaches with that many items and bytes. Arrays grow by doubling. */
  static int getMaxMemory(int itemCount, int byteCount) {
    int bytesPerItem = Integer.BYTES * (SLOTS_PER_ITEM + 2) + Long.BYTES * 2;
    return roundUpToPowerOfTwo(Math.max(INITIAL_BYTES, byteCount))
        + bytesPerItem * (roundUpToPowerOfTwo(itemCount) + 1);
  }

  int length(int index) {
    return offsets[index + 1] - offsets[index];
  }

  long seen(int index) {
    return seen[index];
  }

  long credit(int index) {
    return credits[index];
  }

  byte[] copy(int index) {
    return Arrays.copyOfRange(content, offsets[index], offsets[index + 1]);
  }

  int compare(int left, int right) {
    return WritableComparator.compareBytes(
        content, offsets[left], length(left), content, offsets[right], length(right));
  }

  private boolean holds(int index, byte[] item, int length) {
    return WritableComparator.compareBytes(content, offsets[index], length(index), item, 0, length)
        == 0;
  }

  private static int roundUpToPowerOfTwo(int size) {
    return Integer.highestOneBit(size - 1) * 2;
  }

  private void grow() {
    int capacity = hashes.length * 2;
    offsets = Arrays.copyOf(offsets, capacity + 1);
    hashes = Arrays.copyOf(hashes, capacity);
    seen = Arrays.copyOf(seen, capacity);
    credits = Arrays.copyOf(credits, capacity);
    slots = new int[capacity * SLOTS_PER_ITEM];
    linkAll();
  }

  private void linkAll() {
    for (int index = 0; index < size; index++) {
      link(index);
    }
  }

  private void link(int index) {
    int mask = slots.length - 1;
    int slot = hashes[index] & mask;
    while (slots[slot] != 0) {
      slot = (slot + 1) & mask;
    }
    slots[slot] = index + 1;
  }
}
