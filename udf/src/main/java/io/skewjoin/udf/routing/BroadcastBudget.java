package io.skewjoin.udf.routing;

/** The memory that each hot key's build rows may still take in a probe task. */
public final class BroadcastBudget {
  private final long[] remainingBytes;

  public BroadcastBudget(long[] limits) {
    remainingBytes = limits.clone();
  }

  /** Returns false once the key's rows exceed its limit. */
  public boolean charge(BroadcastKey record) {
    remainingBytes[record.keyIndex] =
        Math.max(-1, remainingBytes[record.keyIndex] - record.memoryBytes);
    return isComplete(record.keyIndex);
  }

  public boolean isComplete(int keyIndex) {
    return remainingBytes[keyIndex] >= 0;
  }
}
