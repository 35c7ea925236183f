package io.skewjoin.udf.block;

import static java.util.Collections.singletonList;

import java.util.EnumSet;
import java.util.Set;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DateObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveVarcharObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/**
 * Converts between Hive's objects and the values of a {@link BlockColumn}. Booleans, numbers,
 * decimals of up to 18 digits, dates and strings are stored directly. Any other type is stored as
 * the bytes that Hive's shuffle would send, so it arrives with the same value.
 */
public final class ColumnCodec {
  private static final Set<PrimitiveCategory> DIRECT_CATEGORIES =
      EnumSet.of(
          PrimitiveCategory.BOOLEAN,
          PrimitiveCategory.BYTE,
          PrimitiveCategory.SHORT,
          PrimitiveCategory.INT,
          PrimitiveCategory.LONG,
          PrimitiveCategory.FLOAT,
          PrimitiveCategory.DOUBLE,
          PrimitiveCategory.DATE,
          PrimitiveCategory.STRING,
          PrimitiveCategory.VARCHAR);

  public final TypeInfo type;

  /** Whether a serde writes {@code BinarySortable} bytes, and not {@code LazyBinary} ones. */
  final boolean isKey;

  /** {@code UNKNOWN} for a type that needs a serde. */
  final PrimitiveCategory category;

  private final @Nullable StructSerDe serDe;
  private final HiveDecimalWritable decimal = new HiveDecimalWritable();

  public ColumnCodec(TypeInfo type, boolean isKey) throws HiveException {
    this.type = type;
    this.isKey = isKey;
    category = getDirectCategory(type);
    serDe =
        category == PrimitiveCategory.UNKNOWN
            ? new StructSerDe(ShuffleSchemas.createSchema(singletonList(type), isKey))
            : null;
  }

  /** Returns {@code UNKNOWN} if the type needs a serde. */
  public static PrimitiveCategory getDirectCategory(TypeInfo type) {
    if (type instanceof DecimalTypeInfo
        && HiveDecimalWritable.isPrecisionDecimal64(((DecimalTypeInfo) type).precision())) {
      return PrimitiveCategory.DECIMAL;
    }
    return type instanceof PrimitiveTypeInfo
            && DIRECT_CATEGORIES.contains(((PrimitiveTypeInfo) type).getPrimitiveCategory())
        ? ((PrimitiveTypeInfo) type).getPrimitiveCategory()
        : PrimitiveCategory.UNKNOWN;
  }

  /**
   * Returns the {@link BlockColumn#values} entry for an object that is not NULL: a boolean, a date,
   * or a number other than a decimal.
   */
  public static long toLong(Object value, ObjectInspector inspector, PrimitiveCategory category) {
    PrimitiveObjectInspector primitive = (PrimitiveObjectInspector) inspector;
    switch (category) {
      case FLOAT:
      case DOUBLE:
        return Double.doubleToLongBits(PrimitiveObjectInspectorUtils.getDouble(value, primitive));
      case DATE:
        return ((DateObjectInspector) inspector).getPrimitiveWritableObject(value).getDays();
      default:
        return PrimitiveObjectInspectorUtils.getLong(value, primitive);
    }
  }

  /**
   * Returns a new writable, as Hive's join does: some functions read all of a {@code Text}'s
   * buffer.
   */
  private Object toWritable(BlockColumn column, int row) {
    long value = column.values[row];
    switch (category) {
      case BOOLEAN:
        return new BooleanWritable(value != 0);
      case BYTE:
        return new ByteWritable((byte) value);
      case SHORT:
        return new ShortWritable((short) value);
      case INT:
        return new IntWritable((int) value);
      case LONG:
        return new LongWritable(value);
      case FLOAT:
        return new FloatWritable((float) Double.longBitsToDouble(value));
      case DOUBLE:
        return new DoubleWritable(Double.longBitsToDouble(value));
      case DATE:
        return new DateWritableV2((int) value);
      case DECIMAL:
        HiveDecimalWritable number = new HiveDecimalWritable();
        number.deserialize64(value, ((DecimalTypeInfo) type).scale());
        return number;
      case VARCHAR:
        HiveVarcharWritable varchar = new HiveVarcharWritable();
        varchar
            .getTextValue()
            .set(column.buffers[row], BlockColumn.getStart(value), BlockColumn.getLength(value));
        return varchar;
      default:
        Text text = new Text();
        text.set(column.buffers[row], BlockColumn.getStart(value), BlockColumn.getLength(value));
        return text;
    }
  }

  /** The inspector of the objects that {@link #get} returns. */
  public ObjectInspector getInspector() {
    return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
  }

  public @Nullable Object get(BlockColumn column, int row) {
    long value = column.values[row];
    if (column.isNull[row]) {
      return null;
    }
    if (serDe == null) {
      return toWritable(column, row);
    }
    Object field =
        serDe
            .deserialize(
                column.buffers[row], BlockColumn.getStart(value), BlockColumn.getLength(value))
            .get(0);
    return ObjectInspectorUtils.copyToStandardObject(
        field, serDe.getInspector(0), ObjectInspectorCopyOption.WRITABLE);
  }

  public void set(BlockColumn column, int row, @Nullable Object value, ObjectInspector inspector) {
    if (value == null) {
      column.setNull(row);
    } else if (serDe != null) {
      BinaryComparable bytes = serDe.serializeField(value, inspector);
      column.copyBytes(row, bytes.getBytes(), 0, bytes.getLength());
    } else if (category == PrimitiveCategory.DECIMAL) {
      setDecimal(
          column, row, ((HiveDecimalObjectInspector) inspector).getPrimitiveWritableObject(value));
    } else if (column.hasBytes) {
      Text text =
          category == PrimitiveCategory.STRING
              ? ((StringObjectInspector) inspector).getPrimitiveWritableObject(value)
              : ((HiveVarcharObjectInspector) inspector)
                  .getPrimitiveWritableObject(value)
                  .getTextValue();
      column.copyBytes(row, text.getBytes(), 0, text.getLength());
    } else {
      column.setLong(row, toLong(value, inspector, category));
    }
  }

  /**
   * As after a shuffle, a value is rounded to the type's scale, and is NULL if it exceeds the
   * precision.
   */
  void setDecimal(BlockColumn column, int row, @Nullable HiveDecimalWritable value) {
    DecimalTypeInfo decimalType = (DecimalTypeInfo) type;
    if (value != null) {
      decimal.set(value);
      decimal.mutateEnforcePrecisionScale(decimalType.precision(), decimalType.scale());
    }
    if (value != null && decimal.isSet()) {
      column.setLong(row, decimal.serialize64(decimalType.scale()));
    } else {
      column.setNull(row);
    }
  }

  boolean hasBytes() {
    return serDe != null
        || category == PrimitiveCategory.STRING
        || category == PrimitiveCategory.VARCHAR;
  }
}
