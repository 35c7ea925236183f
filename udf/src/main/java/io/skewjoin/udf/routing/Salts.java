package io.skewjoin.udf.routing;

/**
 * The values of the salt, which is one more key column of a rewritten join. Two copies of a build
 * row then never meet, even where Tez merges partitions.
 */
public final class Salts {
  public static final String TYPE = "smallint";
  public static final int MAX_COUNT = Short.MAX_VALUE;

  /** A hot key's salts count from 1. */
  public static final short COLD = 0;

  /**
   * In a full outer join, the one group that decides whether a hot key's build rows are unmatched.
   */
  public static final short SENTINEL = -1;

  private Salts() {}
}
