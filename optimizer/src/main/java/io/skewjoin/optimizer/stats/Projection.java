package io.skewjoin.optimizer.stats;

import static org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.getConverter;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/** Takes named columns out of a file's rows and its partition's values, in the table's types. */
final class Projection {
  private final List<UnaryOperator<Object>> getters = new ArrayList<>();
  private final Object[] row;

  /** {@code fields} gives a column's field in the file, or null if the file has none. */
  Projection(
      Map<String, ExprNodeDesc> columns,
      PartitionDesc partition,
      StructObjectInspector file,
      Function<String, StructField> fields) {
    row = new Object[columns.size()];
    columns.forEach(
        (name, column) -> {
          ObjectInspector targetInspector = WritableEvaluator.inspectorOf(column);
          StructField field = fields.apply(name);
          if (field == null) {
            Object constant =
                getConverter(javaStringObjectInspector, targetInspector)
                    .convert(valueOf(partition, name));
            getters.add(unused -> constant);
          } else {
            Converter converter = getConverter(field.getFieldObjectInspector(), targetInspector);
            getters.add(record -> converter.convert(file.getStructFieldData(record, field)));
          }
        });
  }

  static @Nullable StructField fieldNamed(StructObjectInspector struct, String name) {
    return struct.getAllStructFieldRefs().stream()
        .filter(field -> field.getFieldName().equalsIgnoreCase(name))
        .findFirst()
        .orElse(null);
  }

  /** The result is valid until the next call. */
  Object[] of(Object record) {
    for (int i = 0; i < row.length; i++) {
      row[i] = getters.get(i).apply(record);
    }
    return row;
  }

  private static @Nullable String valueOf(PartitionDesc partition, String column) {
    String value = partition.getPartSpec() == null ? null : partition.getPartSpec().get(column);
    return "__HIVE_DEFAULT_PARTITION__".equals(value) ? null : value;
  }
}
