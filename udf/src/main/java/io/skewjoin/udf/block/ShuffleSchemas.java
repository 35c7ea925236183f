package io.skewjoin.udf.block;

import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Creates and reads the descriptor of a shuffle's keys or values. */
public final class ShuffleSchemas {
  private ShuffleSchemas() {}

  /** Keys are ascending, with NULLs first. */
  public static TableDesc createSchema(List<TypeInfo> types, boolean isKey) {
    List<FieldSchema> fields = new ArrayList<>();
    types.forEach(
        type -> fields.add(new FieldSchema("_col" + fields.size(), type.getTypeName(), "")));
    return isKey
        ? PlanUtils.getReduceKeyTableDesc(
            fields, StringUtils.repeat('+', types.size()), StringUtils.repeat('a', types.size()))
        : PlanUtils.getReduceValueTableDesc(fields);
  }

  public static String[] getNames(TableDesc schema) {
    Properties properties = schema.getProperties();
    return StringUtils.split(
        properties.getProperty(serdeConstants.LIST_COLUMNS),
        properties.getProperty(serdeConstants.COLUMN_NAME_DELIMITER, ","));
  }

  public static List<TypeInfo> getTypes(TableDesc schema) {
    return TypeInfoUtils.getTypeInfosFromTypeString(
        schema.getProperties().getProperty(serdeConstants.LIST_COLUMN_TYPES));
  }

  /** Goes by the class name, since each Hive release has other getters for the class. */
  public static AbstractSerDe createSerDe(TableDesc schema) throws HiveException {
    try {
      AbstractSerDe serDe =
          Class.forName(schema.getSerdeClassName())
              .asSubclass(AbstractSerDe.class)
              .getConstructor()
              .newInstance();
      serDe.initialize(null, schema.getProperties(), null);
      return serDe;
    } catch (ReflectiveOperationException | SerDeException e) {
      throw new HiveException(e);
    }
  }
}
