package io.skewjoin.udf.routing;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Gives each probe row exactly one route: cold, broadcast or salted. */
final class ProbeRouter extends Router {
  private final boolean hasMapJoin;
  private final int[] nextSalts;

  ProbeRouter(RouterDesc desc, int taskIndex, boolean hasMapJoin) {
    super(desc);
    this.hasMapJoin = hasMapJoin;
    nextSalts =
        Arrays.stream(desc.routes.saltCounts).map(saltCount -> taskIndex % saltCount).toArray();
  }

  @Override
  void route(RouterInput row) throws HiveException, IOException {
    int keyIndex = row.findHotKey();
    if (desc.sentinelColumns != null
        && keyIndex != RouterInput.COLD
        && row.canMatch()
        && row.addSentinel()) {
      row.shuffle(Salts.SENTINEL, RouterInput.KEY_PARTITION);
    }
    if (hasMapJoin && takesMapJoin(row, keyIndex)) {
      increment(RouteCounter.HOT_ROWS, 1);
      row.join();
      return;
    }
    increment(RouteCounter.COLD_ROWS, 1);
    if (keyIndex == RouterInput.COLD) {
      row.shuffle(Salts.COLD, RouterInput.KEY_PARTITION);
      return;
    }
    increment(RouteCounter.SALTED_ROWS, 1);
    shuffleSalted(row, keyIndex, nextSalts[keyIndex]);
    if (desc.role == RouterDesc.Role.PROBE_BY_ROW) {
      nextSalts[keyIndex] = (nextSalts[keyIndex] + 1) % desc.routes.saltCounts[keyIndex];
    }
  }

  /** The reducers have a hot key's build rows in any case, so tasks need not agree on this. */
  private boolean takesMapJoin(RouterInput row, int keyIndex) {
    if (keyIndex == RouterInput.COLD) {
      return desc.joinsNullKeys && !row.canMatch();
    }
    return desc.routes.isBroadcast(keyIndex) && (!row.canMatch() || row.hasAllBuildRows(keyIndex));
  }
}
