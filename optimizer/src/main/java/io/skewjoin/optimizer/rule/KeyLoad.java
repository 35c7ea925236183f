package io.skewjoin.optimizer.rule;

import io.skewjoin.optimizer.stats.HotKey;

/** The estimated size of one join key. */
final class KeyLoad {
  final HotKey key;

  /** Whether the key may get a route. */
  final boolean isHot;

  /** Its part of the probe rows. */
  double probeFraction;

  double probeBytes;

  /** The bounds on its build rows' size that the samples support. */
  double minBuildBytes;

  double maxBuildBytes;

  /** The output rows for each of its probe rows, at least 1. */
  double fanOut = 1;

  /** Whether a broadcast would move more rows than it takes off the shuffle. */
  boolean hasMoreBuildRows;

  KeyLoad(HotKey key, boolean isHot) {
    this.key = key;
    this.isHot = isHot;
  }
}
