package io.skewjoin.benchmark;

import static java.util.stream.Collectors.toList;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/** {@code tpch('lineitem', 0.5)}: the rows of a TPC-H table at a scale factor, as strings. */
public final class TpchRows extends GenericUDTF {
  @Override
  @SuppressWarnings("deprecation")
  public StructObjectInspector initialize(ObjectInspector[] arguments) {
    String table = ((ConstantObjectInspector) arguments[0]).getWritableConstantValue().toString();
    List<String> names =
        TpchTable.getTable(table).getColumns().stream()
            .map(TpchColumn::getColumnName)
            .collect(toList());
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        names, Collections.nCopies(names.size(), javaStringObjectInspector));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    TpchTable<?> table = TpchTable.getTable(arguments[0].toString());
    double scaleFactor = Double.parseDouble(arguments[1].toString());
    for (TpchEntity row : table.createGenerator(scaleFactor, 1, 1)) {
      forward(row.toLine().split("\\|", 0));
    }
  }

  @Override
  public void close() {}
}
