package io.skewjoin.udf.counting;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.binarysortable.BinarySortableSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DoubleObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.FloatObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.io.BytesWritable;

/**
 * Turns keys into bytes and back, in the format of Hive's shuffle keys. Keys that GROUP BY takes as
 * equal get equal bytes, and bytes sort as their keys do, with NULL first.
 */
final class KeyCodec {
  private static final byte NULL = 0;
  private static final byte NOT_NULL = 1;

  private final PrimitiveObjectInspector[] inspectors;
  private final ByteStream.Output output = new ByteStream.Output();

  // Hive's serializer is public only for whole structs, so a column goes as a struct of one field.
  private final Object[] field = new Object[1];
  private final List<ObjectInspector> fieldInspector = Arrays.asList(new ObjectInspector[1]);
  private final boolean[] descending = {false};
  private final byte[] nullMarker = {NULL};
  private final byte[] notNullMarker = {NOT_NULL};

  KeyCodec(List<PrimitiveObjectInspector> inspectors) {
    this.inspectors = inspectors.toArray(new PrimitiveObjectInspector[0]);
  }

  /** An upper bound on the length of what {@link #encode} returns for a key that may be counted. */
  long getMaxKeyBytes() {
    return Arrays.stream(inspectors).mapToLong(KeyCodec::getMaxValueBytes).sum();
  }

  private static long getMaxValueBytes(PrimitiveObjectInspector inspector) {
    switch (inspector.getPrimitiveCategory()) {
      case STRING:
      case BINARY:
        return KeyCounter.MAX_KEY_BYTES;
      case CHAR:
      case VARCHAR:
        // A null marker, four bytes for each character, and a terminator.
        return 2 + 4L * ((BaseCharTypeInfo) inspector.getTypeInfo()).getLength();
      case DECIMAL:
        // One byte for each of 38 digits, after a sign and an exponent.
        return 48;
      default:
        return 16;
    }
  }

  /** The key's bytes, in a buffer that the next call overwrites. */
  ByteStream.Output encode(Object[] key) {
    output.reset();
    for (int column = 0; column < inspectors.length; column++) {
      encode(key[column], inspectors[column]);
    }
    return output;
  }

  private void encode(@Nullable Object value, PrimitiveObjectInspector inspector) {
    if (value == null) {
      output.write(NULL);
      return;
    }
    switch (inspector.getPrimitiveCategory()) {
      case FLOAT:
        // Adding zero turns -0.0 into 0.0.
        output.write(NOT_NULL);
        BinarySortableSerDe.serializeFloat(
            output, ((FloatObjectInspector) inspector).get(value) + 0.0f, false);
        break;
      case DOUBLE:
        output.write(NOT_NULL);
        BinarySortableSerDe.serializeDouble(
            output, ((DoubleObjectInspector) inspector).get(value) + 0.0, false);
        break;
      default:
        field[0] = value;
        fieldInspector.set(0, inspector);
        try {
          BinarySortableSerDe.serializeStruct(
              output, field, fieldInspector, descending, nullMarker, notNullMarker);
        } catch (SerDeException e) {
          throw new IllegalArgumentException("cannot count a " + inspector.getTypeName(), e);
        }
    }
  }

  /** Each item's key, as standard writable objects of its own. */
  List<List<Object>> decode(List<FrequentItem> items) {
    try {
      BinarySortableSerDe serde = new BinarySortableSerDe();
      serde.initialize(new Configuration(false), schema(), null);
      List<List<Object>> keys = new ArrayList<>();
      for (FrequentItem item : items) {
        List<?> row = (List<?>) serde.deserialize(new BytesWritable(item.bytes()));
        keys.add(new ArrayList<>(row));
        // The deserializer would write the next key into the objects that it finds in its row.
        row.replaceAll(value -> null);
      }
      return keys;
    } catch (SerDeException e) {
      throw new IllegalStateException("cannot read back keys of " + schema(), e);
    }
  }

  private Properties schema() {
    Properties schema = new Properties();
    schema.setProperty(
        serdeConstants.LIST_COLUMNS,
        IntStream.range(0, inspectors.length).mapToObj(index -> "c" + index).collect(joining(",")));
    schema.setProperty(
        serdeConstants.LIST_COLUMN_TYPES,
        Arrays.stream(inspectors).map(ObjectInspector::getTypeName).collect(joining(",")));
    return schema;
  }
}
