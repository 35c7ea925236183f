package io.skewjoin.optimizer.hint;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.getPrimitiveWritableObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import javax.annotation.Nullable;
import org.apache.commons.codec.DecoderException;
import org.apache.commons.codec.binary.Hex;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;

/** One value in a hint's list. It only ever becomes a typed value, never SQL. */
public final class Literal {
  private static final int MAX_DIGITS = 400;

  /** How the value was written. Numbers, TRUE and FALSE are text, as a quoted string is. */
  public enum Kind {
    NULL,
    TEXT,
    HEX
  }

  private final Kind kind;
  private final String text;
  private final String source;

  /**
   * @param text the value without quotes and escapes
   * @param source the value as typed, for messages
   */
  public Literal(Kind kind, String text, String source) {
    this.kind = kind;
    this.text = text;
    this.source = source;
  }

  public Kind kind() {
    return kind;
  }

  public String text() {
    return text;
  }

  /** The value as a writable of the column's type. Unlike a cast, it never rounds or cuts. */
  public @Nullable Object as(TypeInfo type, String column) throws HintException {
    if (kind == Kind.NULL) {
      return null;
    }
    Object value;
    try {
      value = type instanceof PrimitiveTypeInfo ? convert((PrimitiveTypeInfo) type) : null;
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | DecoderException e) {
      value = null;
    }
    if (value == null) {
      throw new HintException(
          String.format(
              "the value %s cannot be a key in column '%s'; write a value of its type, %s, or NULL",
              HintException.shorten(source), column, type.getTypeName()));
    }
    return value;
  }

  private @Nullable Object convert(PrimitiveTypeInfo type) throws DecoderException {
    if (kind == Kind.HEX) {
      return type.getTypeName().equals("binary")
          ? new BytesWritable(Hex.decodeHex(text.toCharArray()))
          : null;
    }
    switch (type.getPrimitiveCategory()) {
      case BOOLEAN:
        return text.trim().matches("(?i)true|false")
            ? new BooleanWritable(Boolean.parseBoolean(text.trim()))
            : null;
      case BYTE:
        return cast(number().byteValueExact(), type);
      case SHORT:
        return cast(number().shortValueExact(), type);
      case INT:
        return cast(number().intValueExact(), type);
      case LONG:
        return cast(number().longValueExact(), type);
      case DECIMAL:
        BigDecimal scaled = number().setScale(((DecimalTypeInfo) type).scale());
        return cast(scaled.toPlainString(), type);
      case CHAR:
      case VARCHAR:
        return text.codePointCount(0, text.length()) <= ((BaseCharTypeInfo) type).getLength()
            ? cast(text, type)
            : null;
      case DATE:
      case TIMESTAMP:
        // Hive would roll the 31st of February over into March.
        String[] date = text.trim().split("[- T]", 4);
        if (date.length < 3) {
          return null;
        }
        LocalDate day =
            LocalDate.of(
                Integer.parseInt(date[0]), Integer.parseInt(date[1]), Integer.parseInt(date[2]));
        return cast(date.length > 3 ? day + " " + date[3] : day, type);
      default:
        return cast(text, type);
    }
  }

  private BigDecimal number() {
    // Arithmetic on 1e999999999, or on a million digits, would hold the compile lock for minutes.
    BigDecimal number = text.length() > MAX_DIGITS ? null : new BigDecimal(text.trim());
    if (number == null || Math.abs((long) number.scale()) > MAX_DIGITS) {
      throw new ArithmeticException("too many digits");
    }
    return number;
  }

  private static @Nullable Object cast(Object value, PrimitiveTypeInfo type) {
    return ObjectInspectorConverters.getConverter(
            javaStringObjectInspector, getPrimitiveWritableObjectInspector(type))
        .convert(value.toString());
  }

  @Override
  public String toString() {
    return source;
  }
}
