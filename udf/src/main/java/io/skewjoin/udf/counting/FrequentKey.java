package io.skewjoin.udf.counting;

import java.util.Collections;
import java.util.List;

/** A key that occurred between {@code frequency} and {@code frequency + maxError} times. */
public final class FrequentKey {
  private final List<Object> values;
  private final long frequency;
  private final long maxError;

  FrequentKey(List<Object> values, long frequency, long maxError) {
    this.values = Collections.unmodifiableList(values);
    this.frequency = frequency;
    this.maxError = maxError;
  }

  /** A standard writable object for each column, or null for NULL. */
  public List<Object> values() {
    return values;
  }

  public long frequency() {
    return frequency;
  }

  /** How many occurrences the frequency may have missed; 0 when it is exact. */
  public long maxError() {
    return maxError;
  }

  /** The key as a tuple for a hint's list of values, such as {@code (1, '2')}. */
  public String hintText() {
    return HintText.of(values);
  }

  @Override
  public String toString() {
    return hintText() + " x " + frequency;
  }
}
