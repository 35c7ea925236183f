package io.skewjoin.udf.routing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.io.WritableComparator;

/**
 * Remembers a value for recent shuffle keys, by the hash code that the ReduceSink has computed.
 * Most probe rows have one of a few keys, and then need no parsing or hashing.
 */
public final class KeyCache<V> {
  private static final int SLOT_COUNT = 256;
  private static final int MAX_KEY_BYTES = 1024;

  private final byte[][] keys = new byte[SLOT_COUNT][];
  private final List<V> values = new ArrayList<>(Collections.nCopies(SLOT_COUNT, null));

  public @Nullable V get(HiveKey key) {
    int slot = key.hashCode() & (SLOT_COUNT - 1);
    byte[] bytes = keys[slot];
    boolean isHit =
        bytes != null
            && WritableComparator.compareBytes(
                    bytes, 0, bytes.length, key.getBytes(), 0, key.getDistKeyLength())
                == 0;
    return isHit ? values.get(slot) : null;
  }

  public void put(HiveKey key, V value) {
    if (key.getDistKeyLength() <= MAX_KEY_BYTES) {
      int slot = key.hashCode() & (SLOT_COUNT - 1);
      keys[slot] = Arrays.copyOf(key.getBytes(), key.getDistKeyLength());
      values.set(slot, value);
    }
  }
}
