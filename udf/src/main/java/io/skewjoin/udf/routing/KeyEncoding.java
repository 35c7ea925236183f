package io.skewjoin.udf.routing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.binarysortable.BinarySortableSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** Writes values as Hive's shuffle does for an ascending key with NULLs first. */
public final class KeyEncoding {
  static final byte NULL_MARKER = 0;
  static final byte NOT_NULL_MARKER = 1;

  private KeyEncoding() {}

  public static byte[] encode(Object[] values, List<? extends ObjectInspector> inspectors) {
    byte[] notNullMarkers = new byte[values.length];
    Arrays.fill(notNullMarkers, NOT_NULL_MARKER);
    ByteStream.Output output = new ByteStream.Output();
    try {
      BinarySortableSerDe.serializeStruct(
          output,
          values,
          new ArrayList<>(inspectors),
          new boolean[values.length],
          new byte[values.length],
          notNullMarkers);
    } catch (SerDeException e) {
      throw new IllegalStateException(e);
    }
    return output.toByteArray();
  }
}
