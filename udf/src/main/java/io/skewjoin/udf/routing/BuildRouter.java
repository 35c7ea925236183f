package io.skewjoin.udf.routing;

import io.skewjoin.udf.block.ShuffleSchemas;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.TopNHash.BinaryCollector;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Sends a hot key's build rows to all of its salts, and to the broadcast as far as they fit. */
final class BuildRouter extends Router {
  /** All tasks together send at most this many times a key's limit, besides one row each. */
  private static final int MAX_TRAFFIC_FACTOR = 32;

  private static final int BYTES_PER_ROW = 64;
  private static final int BYTES_PER_COLUMN = 48;

  /** A one-byte array element becomes an object of this size. */
  private static final int NESTED_VALUE_FACTOR = 24;

  private final List<BinaryCollector> broadcasts;
  private final double taskFraction;
  private final int rowOverheadBytes;
  private final int valueFactor;
  private final long[] bytesByKey;
  private final boolean[] hasOverflowed;

  BuildRouter(RouterDesc desc, int taskCount, List<BinaryCollector> broadcasts) {
    super(desc);
    this.broadcasts = broadcasts;
    taskFraction = Math.min(1, (double) MAX_TRAFFIC_FACTOR / taskCount);
    List<TypeInfo> types = ShuffleSchemas.getTypes(desc.valueSchema);
    rowOverheadBytes = BYTES_PER_ROW + BYTES_PER_COLUMN * types.size();
    valueFactor =
        desc.isColumnar || types.stream().allMatch(PrimitiveTypeInfo.class::isInstance)
            ? 1
            : NESTED_VALUE_FACTOR;
    bytesByKey = new long[desc.routes.keys.length];
    hasOverflowed = new boolean[bytesByKey.length];
  }

  @Override
  void route(RouterInput row) throws HiveException, IOException {
    int keyIndex = row.findHotKey();
    if (keyIndex == RouterInput.COLD || !row.canMatch()) {
      row.shuffle(Salts.COLD, RouterInput.KEY_PARTITION);
      return;
    }
    if (desc.sentinelColumns != null) {
      row.shuffle(Salts.SENTINEL, RouterInput.KEY_PARTITION);
    }
    for (int saltIndex = 0; saltIndex < desc.routes.saltCounts[keyIndex]; saltIndex++) {
      shuffleSalted(row, keyIndex, saltIndex);
    }
    if (!broadcasts.isEmpty() && desc.routes.isBroadcast(keyIndex) && !hasOverflowed[keyIndex]) {
      broadcast(keyIndex, row.serializeKey(), row.serializeValue());
    }
  }

  /** Whether a key overflows depends on its totals and not on the row order, so a re-run agrees. */
  private void broadcast(int keyIndex, byte[] key, byte[] value) throws IOException {
    long rowBytes = rowOverheadBytes + 2L * key.length + (long) valueFactor * value.length;
    long limit = desc.routes.broadcastLimits[keyIndex];
    boolean isFirstRow = bytesByKey[keyIndex] == 0;
    bytesByKey[keyIndex] += rowBytes;
    if (bytesByKey[keyIndex] > (isFirstRow ? limit : (long) (limit * taskFraction))) {
      hasOverflowed[keyIndex] = true;
      write(new BroadcastKey(keyIndex, limit + 1, new byte[0]), new byte[0]);
      return;
    }
    increment(RouteCounter.BROADCAST_ROWS, 1);
    increment(RouteCounter.BROADCAST_BYTES, rowBytes);
    write(new BroadcastKey(keyIndex, rowBytes, key), value);
  }

  private void write(BroadcastKey key, byte[] value) throws IOException {
    for (BinaryCollector broadcast : broadcasts) {
      broadcast.collect(key.toBytes(), value, 0);
    }
  }
}
