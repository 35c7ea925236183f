package io.skewjoin.udf.block;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;

import java.util.List;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BytesWritable;

/** The serde of a shuffle's keys or values, by field. Each result is valid until the next call. */
public final class StructSerDe {
  private final AbstractSerDe serDe;
  private final StructObjectInspector struct;
  private final ObjectInspector[] inspectors;
  private final BytesWritable bytes = new BytesWritable();
  private @Nullable StructObjectInspector inputStruct;

  public StructSerDe(TableDesc schema) throws HiveException {
    serDe = ShuffleSchemas.createSerDe(schema);
    try {
      struct = (StructObjectInspector) serDe.getObjectInspector();
    } catch (SerDeException e) {
      throw new HiveException(e);
    }
    inspectors =
        struct.getAllStructFieldRefs().stream()
            .map(StructField::getFieldObjectInspector)
            .toArray(ObjectInspector[]::new);
  }

  public ObjectInspector getInspector(int field) {
    return inspectors[field];
  }

  public List<Object> deserialize(byte[] buffer, int start, int length) {
    bytes.set(buffer, start, length);
    return deserialize(bytes);
  }

  /** Ignores any bytes after a key's last field. */
  public List<Object> deserialize(BytesWritable record) {
    try {
      return inspectors.length == 0
          ? emptyList()
          : struct.getStructFieldsDataAsList(serDe.deserialize(record));
    } catch (SerDeException e) {
      throw new IllegalStateException(e);
    }
  }

  /** For a schema with one field. Each call must pass the same inspector. */
  BinaryComparable serializeField(Object value, ObjectInspector inspector) {
    if (inputStruct == null) {
      inputStruct =
          ObjectInspectorFactory.getStandardStructObjectInspector(
              singletonList("field"), singletonList(inspector));
    }
    try {
      return (BinaryComparable) serDe.serialize(new Object[] {value}, inputStruct);
    } catch (SerDeException e) {
      throw new IllegalStateException(e);
    }
  }
}
