package io.skewjoin.udf.join;

import io.skewjoin.udf.routing.BroadcastBudget;
import io.skewjoin.udf.routing.BroadcastKey;
import io.skewjoin.udf.routing.KeyCache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.io.BytesWritable;

/** The build rows that a probe task has received, within each hot key's memory limit. */
final class BroadcastTable {
  /** The build rows with one shuffle key. */
  static final class KeyGroup {
    final RowList[] rowsBySide;

    /** Deserialized once, for all probe rows. */
    @Nullable Object key;

    KeyGroup(int sideCount) {
      rowsBySide = Stream.generate(RowList::new).limit(sideCount).toArray(RowList[]::new);
    }
  }

  private final Map<BytesWritable, KeyGroup> groupByKey = new HashMap<>();
  private final Map<Integer, List<BytesWritable>> keysByIndex = new HashMap<>();
  private final KeyCache<KeyGroup> recentGroups = new KeyCache<>();
  private final BroadcastBudget budget;
  private final int sideCount;

  BroadcastTable(long[] limits, int sideCount) {
    budget = new BroadcastBudget(limits);
    this.sideCount = sideCount;
  }

  /**
   * Charges a record to its hot key, and returns the group that the row belongs in. Returns null,
   * and frees the key's rows, once they exceed the limit.
   */
  @Nullable
  KeyGroup reserve(BroadcastKey record) {

    // A hot key that gives only some of the key columns stands for several keys.
    List<BytesWritable> keys =
        keysByIndex.computeIfAbsent(record.keyIndex, unused -> new ArrayList<>());
    if (!budget.charge(record)) {
      keys.forEach(groupByKey::remove);
      keys.clear();
      return null;
    }
    return groupByKey.computeIfAbsent(
        new BytesWritable(record.shuffleKey),
        key -> {
          keys.add(key);
          return new KeyGroup(sideCount);
        });
  }

  boolean isComplete(int keyIndex) {
    return budget.isComplete(keyIndex);
  }

  /** Returns null if no build row has the key. Call it only after the last record. */
  @Nullable
  KeyGroup find(HiveKey key) {
    KeyGroup group = recentGroups.get(key);
    if (group == null) {
      group = groupByKey.get(new BytesWritable(key.getBytes(), key.getDistKeyLength()));
      if (group != null) {
        recentGroups.put(key, group);
      }
    }
    return group;
  }
}
