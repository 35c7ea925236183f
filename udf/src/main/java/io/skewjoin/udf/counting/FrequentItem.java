package io.skewjoin.udf.counting;

/** An item that occurred between {@code count} and {@code count + maxError} times. */
public final class FrequentItem {
  private final byte[] bytes;
  private final long count;
  private final long maxError;

  FrequentItem(byte[] bytes, long count, long maxError) {
    this.bytes = bytes;
    this.count = count;
    this.maxError = maxError;
  }

  public byte[] bytes() {
    return bytes;
  }

  public long count() {
    return count;
  }

  public long maxError() {
    return maxError;
  }
}
