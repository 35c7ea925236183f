package io.skewjoin.udf.routing;

/** The plug-in's job counters. Each name ends in the join's vertex or stage. */
public enum RouteCounter {
  /** Probe rows that took the MapJoin. */
  HOT_ROWS,
  /** Probe rows that were shuffled. */
  COLD_ROWS,
  /** Those of {@link #COLD_ROWS} that have a hot key. */
  SALTED_ROWS,
  BROADCAST_ROWS,
  /** The estimated size in memory of {@link #BROADCAST_ROWS}. */
  BROADCAST_BYTES;

  public static final String GROUP = "skewjoin";

  public String getName(String joinName) {
    return name() + "_" + joinName.replace(' ', '_');
  }
}
