package io.skewjoin.udf.routing;

import javax.annotation.Nullable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Reaches the fields of Hive's operators that tasks need and that have no accessor. */
public final class HiveFields {
  private HiveFields() {}

  public static Object read(Operator<?> operator, String name) throws HiveException {
    try {
      return FieldUtils.readField(operator, name, true);
    } catch (IllegalAccessException e) {
      throw new HiveException(e);
    }
  }

  static void write(Operator<?> operator, String name, @Nullable Object value)
      throws HiveException {
    try {
      FieldUtils.writeField(operator, name, value, true);
    } catch (IllegalAccessException e) {
      throw new HiveException(e);
    }
  }
}
