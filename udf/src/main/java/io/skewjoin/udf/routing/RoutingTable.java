package io.skewjoin.udf.routing;

import java.io.Serializable;

/**
 * The hot keys of one join, and the routes of each. A key is named by its index in these arrays.
 */
public final class RoutingTable implements Serializable {
  /** The broadcast limit of a key whose rows are only salted. */
  public static final long NO_BROADCAST = -1;

  private static final long serialVersionUID = 1L;

  /** Each key's hot columns, as {@link KeyEncoding#encode} gives them. */
  final byte[][] keys;

  final int[] saltCounts;

  /** The most bytes that a key's build rows may take in a probe task. */
  final long[] broadcastLimits;

  public RoutingTable(byte[][] keys, int[] saltCounts, long[] broadcastLimits) {
    this.keys = keys;
    this.saltCounts = saltCounts;
    this.broadcastLimits = broadcastLimits;
  }

  boolean isBroadcast(int keyIndex) {
    return broadcastLimits[keyIndex] != NO_BROADCAST;
  }
}
