package io.skewjoin.udf.counting;

import static java.util.stream.Collectors.toList;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.io.WritableUtils;

/**
 * Finds the most frequent byte strings of a stream in bounded memory. Counters can be merged.
 *
 * <p>This is the Misra-Gries algorithm with batched eviction. Each occurrence earns its item one
 * credit. When the counter is full, every item pays the median credit, and those left with none are
 * evicted. So no item has occurred more often than its credit plus the sum of the payments, nor
 * less often than it was seen since it last came in. An item that is never evicted is counted
 * exactly.
 *
 * <p>Each payment is made by over half a full counter, so the payments add up to at most {@code
 * total / k}, where k is half the number of items that fit.
 *
 * <p>DataSketches' {@code ItemsSketch} has the same core, but it limits the number of items and not
 * their bytes, needs an object for each, and blurs even the counts of items that it never evicted.
 */
public final class FrequentItems {
  private final int resultCount;
  private final int maxItems;
  private final int maxBytes;
  private final ItemTable items = new ItemTable();
  private long paid;

  /**
   * Makes a counter that reports {@code resultCount} items, and holds at most {@code maxItems}
   * items with {@code maxBytes} bytes between them.
   */
  public FrequentItems(int resultCount, int maxItems, int maxBytes) {
    if (resultCount < 1 || resultCount > maxItems / 2) {
      throw new IllegalArgumentException("cannot find " + resultCount + " items among " + maxItems);
    }
    this.resultCount = resultCount;
    this.maxItems = maxItems;
    this.maxBytes = maxBytes;
  }

  /** Counts the first {@code length} bytes, at most half of {@code maxBytes}, as one occurrence. */
  public void add(byte[] item, int length) {
    add(item, length, 1, 1);
  }

  public void add(byte[] item, int length, long times) {
    add(item, length, times, times);
  }

  private void add(byte[] item, int length, long seen, long credit) {
    int hash = ItemTable.hash(item, length);
    int index = items.find(item, length, hash);
    if (index < 0) {
      if (length > maxBytes / 2) {
        throw new IllegalArgumentException(
            "an item of " + length + " bytes is over half the counter's " + maxBytes);
      }
      if (items.size() == maxItems || items.bytes() + length > maxBytes) {
        evict();
      }
      index = items.append(item, length, hash);
    }
    items.increase(index, seen, credit);
  }

  /** The most frequent items by their guaranteed counts; ties are in unsigned byte order. */
  public List<FrequentItem> top() {
    Comparator<Integer> mostSeen =
        (left, right) -> Long.compare(items.seen(right), items.seen(left));
    return IntStream.range(0, items.size())
        .boxed()
        .sorted(mostSeen.thenComparing(items::compare))
        .limit(resultCount)
        .map(
            index ->
                new FrequentItem(
                    items.copy(index),
                    items.seen(index),
                    items.credit(index) + paid - items.seen(index)))
        .collect(toList());
  }

  /** No count is short by more than this, and no evicted item occurred more often. */
  public long maxError() {
    return paid;
  }

  /** The bytes of heap that the counter holds now. */
  public int memory() {
    return items.memory();
  }

  /** An upper bound on {@link #memory}, if no item is longer than {@code maxItemBytes}. */
  public int getMaxMemory(long maxItemBytes) {
    return ItemTable.getMaxMemory(maxItems, (int) Math.min(maxBytes, maxItems * maxItemBytes));
  }

  public void write(DataOutput output) throws IOException {
    WritableUtils.writeVLong(output, paid);
    WritableUtils.writeVInt(output, items.size());
    for (int index = 0; index < items.size(); index++) {
      byte[] item = items.copy(index);
      WritableUtils.writeVInt(output, item.length);
      output.write(item);
      WritableUtils.writeVLong(output, items.seen(index));
      WritableUtils.writeVLong(output, items.credit(index));
    }
  }

  /** Adds the counts that another counter gave to {@link #write}. */
  public void merge(DataInput input) throws IOException {
    paid += WritableUtils.readVLong(input);
    for (int left = WritableUtils.readVInt(input); left > 0; left--) {
      byte[] item = new byte[WritableUtils.readVInt(input)];
      input.readFully(item);
      long seen = WritableUtils.readVLong(input);
      add(item, item.length, seen, WritableUtils.readVLong(input));
    }
  }

  private void evict() {
    long payment = smallestPaymentThatFreesHalf();
    boolean[] kept = new boolean[items.size()];
    int keptItems = 0;
    int keptBytes = 0;
    for (int index = 0; index < kept.length; index++) {
      items.increase(index, 0, -payment);
      if (items.credit(index) > 0) {
        kept[index] = true;
        keptItems++;
        keptBytes += items.length(index);
      }
    }
    // Without these, a stream of unique items could end with fewer than were asked for.
    for (int index = 0; index < kept.length && keptItems < resultCount; index++) {
      if (items.credit(index) == 0 && keptBytes + items.length(index) <= maxBytes / 2) {
        kept[index] = true;
        keptItems++;
        keptBytes += items.length(index);
      }
    }
    items.retain(kept);
    paid += payment;
  }

  private long smallestPaymentThatFreesHalf() {
    // With many distinct items the answer is nearly always 1, so search upwards from there.
    long high = 1;
    while (!freesHalf(high)) {
      high *= 2;
    }
    long low = high / 2;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (freesHalf(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return high;
  }

  private boolean freesHalf(long payment) {
    int keptItems = 0;
    int keptBytes = 0;
    for (int index = 0; index < items.size(); index++) {
      if (items.credit(index) > payment) {
        keptItems++;
        keptBytes += items.length(index);
      }
    }
    return keptItems <= maxItems / 2 && keptBytes <= maxBytes / 2;
  }
}
