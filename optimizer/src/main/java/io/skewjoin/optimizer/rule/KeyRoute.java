package io.skewjoin.optimizer.rule;

import io.skewjoin.optimizer.stats.HotKey;
import io.skewjoin.udf.routing.RoutingTable;

/** The routes of one hot key. */
public final class KeyRoute {
  public final HotKey key;

  /** Over how many reducers its shuffled rows are spread. */
  public final int saltCount;

  /** The memory for its build rows in a probe task, or {@link RoutingTable#NO_BROADCAST}. */
  public final long broadcastLimit;

  KeyRoute(HotKey key, int saltCount, long broadcastLimit) {
    this.key = key;
    this.saltCount = saltCount;
    this.broadcastLimit = broadcastLimit;
  }
}
