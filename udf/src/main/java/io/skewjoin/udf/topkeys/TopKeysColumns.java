package io.skewjoin.udf.topkeys;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableDoubleObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableLongObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.writableStringObjectInspector;

import io.skewjoin.udf.counting.FrequentKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** The layout of a top_keys row: the key's columns, then the measures. */
public final class TopKeysColumns {
  public static final List<String> MEASURES =
      Collections.unmodifiableList(Arrays.asList("frequency", "share", "max_error", "hint"));

  private TopKeysColumns() {}

  /** The name of a key column that has none of its own; the index counts from 0. */
  public static String defaultName(int index) {
    return "key" + (index + 1);
  }

  static StructObjectInspector inspector(List<? extends ObjectInspector> keys) {
    List<String> names = new ArrayList<>();
    for (int index = 0; index < keys.size(); index++) {
      names.add(defaultName(index));
    }
    names.addAll(MEASURES);
    List<ObjectInspector> inspectors = new ArrayList<>(keys);
    Collections.addAll(
        inspectors,
        writableLongObjectInspector,
        writableDoubleObjectInspector,
        writableLongObjectInspector,
        writableStringObjectInspector);
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, inspectors);
  }

  static List<Object> row(FrequentKey key, long total) {
    List<Object> row = new ArrayList<>(key.values());
    Collections.addAll(
        row,
        new LongWritable(key.frequency()),
        new DoubleWritable((double) key.frequency() / total),
        new LongWritable(key.maxError()),
        new Text(key.hintText()));
    return row;
  }
}
