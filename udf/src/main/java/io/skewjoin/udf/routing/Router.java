package io.skewjoin.udf.routing;

import java.io.IOException;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Gives each row of one task's ReduceSink its routes. */
@SuppressWarnings("EnumOrdinal") // An EnumMap would box a count for each row.
abstract class Router {
  final RouterDesc desc;
  private final int[] firstPartitions;
  private final long[] counts = new long[RouteCounter.values().length];

  Router(RouterDesc desc) {
    this.desc = desc;
    // Each key's partitions follow those of the previous key, which evens out the reducers.
    int[] saltCounts = desc.routes.saltCounts;
    firstPartitions = new int[saltCounts.length];
    int nextPartition = 0;
    for (int index = 0; index < saltCounts.length; index++) {
      firstPartitions[index] = nextPartition;
      nextPartition =
          (nextPartition + (saltCounts[index] > 1 ? saltCounts[index] : 0)) % desc.reducerCount;
    }
  }

  /** Routes the input's current row. */
  abstract void route(RouterInput row) throws HiveException, IOException;

  /** {@code saltIndex} is less than the key's salt count. A key with one salt keeps its reducer. */
  final void shuffleSalted(RouterInput row, int keyIndex, int saltIndex)
      throws HiveException, IOException {
    row.shuffle(
        saltIndex + 1,
        desc.routes.saltCounts[keyIndex] == 1
            ? RouterInput.KEY_PARTITION
            : (firstPartitions[keyIndex] + saltIndex) % desc.reducerCount);
  }

  final void increment(RouteCounter counter, long amount) {
    counts[counter.ordinal()] += amount;
  }

  final long getCount(RouteCounter counter) {
    return counts[counter.ordinal()];
  }
}
