package io.skewjoin.optimizer.rule;

import org.apache.hadoop.conf.Configuration;

/**
 * Lets the tests force routes on tables that are too small to need them. The rows stay the same.
 */
public enum TestRoute {
  DEFAULT,
  /** Salts wherever the samples predict a gain. */
  PREFER_SALTING,
  /** Spreads every hot key over all reducers, whatever the samples predict. */
  SALT_EVERY_KEY,
  /** As {@link #SALT_EVERY_KEY}, beside a broadcast that every second key overflows. */
  MIX_ROUTES;

  public static TestRoute of(Configuration conf) {
    return conf.getEnum("io.skewjoin.test.route", DEFAULT);
  }

  boolean prefersSalting() {
    return this == PREFER_SALTING || this == SALT_EVERY_KEY;
  }

  boolean saltsEveryKey() {
    return this == SALT_EVERY_KEY || this == MIX_ROUTES;
  }
}
