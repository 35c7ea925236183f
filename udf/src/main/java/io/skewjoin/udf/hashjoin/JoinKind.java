package io.skewjoin.udf.hashjoin;

/** A join's type, as seen from its probe side. */
public enum JoinKind {
  INNER,
  /** A left or right outer join whose preserved side is the probe side. */
  OUTER,
  FULL_OUTER,
  SEMI,
  ANTI;

  boolean emitsUnmatchedProbeRows() {
    return this == OUTER || this == FULL_OUTER || this == ANTI;
  }

  boolean stopsAtFirstMatch() {
    return this == SEMI || this == ANTI;
  }
}
