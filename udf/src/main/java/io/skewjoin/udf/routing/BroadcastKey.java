package io.skewjoin.udf.routing;

import java.nio.ByteBuffer;
import org.apache.hadoop.io.BytesWritable;

/**
 * The key of a broadcast record, whose value is the build row's shuffle value. A task that has too
 * many rows for a key sends one record that exceeds the key's limit by itself.
 */
public final class BroadcastKey {
  public final int keyIndex;

  /** The row's estimated size in a probe task's memory. */
  public final long memoryBytes;

  public final byte[] shuffleKey;

  public BroadcastKey(int keyIndex, long memoryBytes, byte[] shuffleKey) {
    this.keyIndex = keyIndex;
    this.memoryBytes = memoryBytes;
    this.shuffleKey = shuffleKey;
  }

  public static BroadcastKey parse(BytesWritable record) {
    ByteBuffer bytes = ByteBuffer.wrap(record.getBytes(), 0, record.getLength());
    BroadcastKey key =
        new BroadcastKey(bytes.getInt(), bytes.getLong(), new byte[bytes.remaining()]);
    bytes.get(key.shuffleKey);
    return key;
  }

  byte[] toBytes() {
    return ByteBuffer.allocate(Integer.BYTES + Long.BYTES + shuffleKey.length)
        .putInt(keyIndex)
        .putLong(memoryBytes)
        .put(shuffleKey)
        .array();
  }
}
