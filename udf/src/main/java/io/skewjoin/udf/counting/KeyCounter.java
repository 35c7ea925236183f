package io.skewjoin.udf.counting;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;

/**
 * Finds the n most frequent keys of Hive rows in bounded memory. Keys that GROUP BY takes as equal
 * count as one. Not thread-safe.
 */
public final class KeyCounter {
  public static final int MAX_N = 10_000;

  /** A longer key counts towards {@link #total} and {@link #oversized}, and is never reported. */
  public static final int MAX_KEY_BYTES = 1 << 20;

  /** For all keys together. An eviction keeps at most half of it. */
  public static final int MAX_BYTES = 16 << 20;

  private static final int MIN_ITEMS = 1 << 15;
  private static final int ITEMS_PER_REPORTED_KEY = 16;

  private final KeyCodec codec;
  private final FrequentItems items;
  private long total;
  private long oversized;

  public KeyCounter(List<PrimitiveObjectInspector> inspectors, int n) {
    if (n < 1 || n > MAX_N) {
      throw new IllegalArgumentException("n must be from 1 to " + MAX_N + ", not " + n);
    }
    codec = new KeyCodec(inspectors);
    items = new FrequentItems(n, Math.max(MIN_ITEMS, ITEMS_PER_REPORTED_KEY * n), MAX_BYTES);
  }

  /** Counts one row. The array holds an object or null for each inspector, and may be reused. */
  public void add(Object[] key) {
    add(key, 1);
  }

  /** Counts a sampled row that stands for several. */
  public void add(Object[] key, long rows) {
    ByteStream.Output bytes = codec.encode(key);
    total += rows;
    if (bytes.getLength() > MAX_KEY_BYTES) {
      oversized += rows;
    } else {
      items.add(bytes.getData(), bytes.getLength(), rows);
    }
  }

  /** The number of rows counted. */
  public long total() {
    return total;
  }

  /** The number of rows whose keys were longer than {@link #MAX_KEY_BYTES}. */
  public long oversized() {
    return oversized;
  }

  /** At most n keys, most frequent first. Ties are in ascending key order, with NULL first. */
  public List<FrequentKey> top() {
    List<FrequentItem> top = items.top();
    List<List<Object>> values = codec.decode(top);
    List<FrequentKey> keys = new ArrayList<>();
    for (int rank = 0; rank < top.size(); rank++) {
      keys.add(new FrequentKey(values.get(rank), top.get(rank).count(), top.get(rank).maxError()));
    }
    return keys;
  }

  /** Whether the keys did not all fit, so that the rarest ones were evicted. */
  public boolean hasEvictedKeys() {
    return items.maxError() > 0;
  }

  /** The most bytes of heap that the counts can come to hold. */
  public int getMaxMemory() {
    return items.getMaxMemory(codec.getMaxKeyBytes());
  }

  public void write(DataOutput output) throws IOException {
    output.writeLong(total);
    output.writeLong(oversized);
    items.write(output);
  }

  /** Adds the counts that a counter of the same key types gave to {@link #write}. */
  public void merge(DataInput input) throws IOException {
    total += input.readLong();
    oversized += input.readLong();
    items.merge(input);
  }
}
