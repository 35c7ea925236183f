package io.skewjoin.udf.counting;

import static java.util.stream.Collectors.joining;

import java.util.List;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.util.StringUtils;

/** Writes a key as a tuple that can be pasted into a skewjoin hint. */
public final class HintText {
  /** These could end the string, the comment or the statement, or start a substitution. */
  private static final String UNSAFE = "'\"`\\*;$";

  private HintText() {}

  /** The tuple, such as {@code (1, '2', NULL)}, for standard writable objects and nulls. */
  public static String of(List<Object> values) {
    return values.stream().map(HintText::literal).collect(joining(", ", "(", ")"));
  }

  private static String literal(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    if (value instanceof BooleanWritable) {
      return ((BooleanWritable) value).get() ? "TRUE" : "FALSE";
    }
    if (value instanceof BytesWritable) {
      return "X'" + StringUtils.byteToHexString(((BytesWritable) value).copyBytes()) + "'";
    }
    if (value instanceof HiveCharWritable) {
      return quoted(((HiveCharWritable) value).getStrippedValue().toString());
    }
    return isPlainNumber(value) ? value.toString() : quoted(value.toString());
  }

  private static boolean isPlainNumber(Object value) {
    return value instanceof ByteWritable
        || value instanceof ShortWritable
        || value instanceof IntWritable
        || value instanceof LongWritable
        || value instanceof HiveDecimalWritable
        || (value instanceof FloatWritable && Float.isFinite(((FloatWritable) value).get()))
        || (value instanceof DoubleWritable && Double.isFinite(((DoubleWritable) value).get()));
  }

  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int position = 0; position < text.length(); position++) {
      char character = text.charAt(position);
      // Only printable ASCII passes through every terminal's and client's encoding.
      boolean printable = character >= ' ' && character <= '~';
      if (!printable || UNSAFE.indexOf(character) >= 0 || text.startsWith("--", position)) {
        quoted.append(String.format("\\u%04x", (int) character));
      } else {
        quoted.append(character);
      }
    }
    return quoted.append('\'').toString();
  }
}
