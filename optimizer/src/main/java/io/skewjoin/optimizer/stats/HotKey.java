package io.skewjoin.optimizer.stats;

import io.skewjoin.udf.routing.KeyEncoding;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;

/** A value of a join's skewed key columns, from a sample or from a literal. */
public final class HotKey {
  private final List<Object> values;
  private final byte[] bytes;
  private final String text;
  private final double fraction;

  /**
   * Creates a key from standard writables.
   *
   * @param text the key as a hint would list it
   * @param fraction the key's part of the sampled rows, or NaN if it was not found by sampling
   */
  public HotKey(
      List<Object> values,
      List<PrimitiveObjectInspector> inspectors,
      String text,
      double fraction) {
    this.values = values;
    this.bytes = KeyEncoding.encode(values.toArray(), inspectors);
    this.text = text;
    this.fraction = fraction;
  }

  /** The key's shuffle bytes, which are equal for equal keys of any side. */
  public ByteBuffer getId() {
    return ByteBuffer.wrap(bytes);
  }

  public byte[] getBytes() {
    return bytes.clone();
  }

  public boolean isNullAt(int index) {
    return values.get(index) == null;
  }

  /** The router leaves such a key cold. */
  public boolean hasZeroOrNaN() {
    return values.stream()
        .filter(value -> value instanceof FloatWritable || value instanceof DoubleWritable)
        .mapToDouble(value -> Double.parseDouble(value.toString()))
        .anyMatch(value -> value == 0 || Double.isNaN(value));
  }

  public String getText() {
    return text;
  }

  public double getFraction() {
    return fraction;
  }
}
