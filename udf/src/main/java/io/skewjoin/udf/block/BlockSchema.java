package io.skewjoin.udf.block;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.BytesWritable;

/**
 * The columns of one join side's blocks: the shuffle's keys, the salt, and the shuffle's values.
 */
public final class BlockSchema {
  public final ColumnCodec[] codecs;

  /** Also the number of key columns. */
  public final int saltColumn;

  private final StructSerDe keySerDe;
  private final StructSerDe valueSerDe;

  public BlockSchema(TableDesc keySchema, TableDesc valueSchema) throws HiveException {
    keySerDe = new StructSerDe(keySchema);
    valueSerDe = new StructSerDe(valueSchema);
    List<TypeInfo> types = getTypes(keySchema, valueSchema);
    saltColumn = ShuffleSchemas.getTypes(keySchema).size();
    codecs = new ColumnCodec[types.size()];
    for (int index = 0; index < codecs.length; index++) {
      codecs[index] = new ColumnCodec(types.get(index), index < saltColumn);
    }
  }

  public static List<TypeInfo> getTypes(TableDesc keySchema, TableDesc valueSchema) {
    List<TypeInfo> types = new ArrayList<>(ShuffleSchemas.getTypes(keySchema));
    types.add(TypeInfoFactory.shortTypeInfo);
    types.addAll(ShuffleSchemas.getTypes(valueSchema));
    return types;
  }

  public Block createBlock() {
    return new Block(codecs);
  }

  /** Adds the record of a ReduceSink to the block, with salt 0. Returns its row. */
  public int addRecord(BytesWritable key, BytesWritable value, Block block) {
    int row = block.addRows(1);
    setFields(keySerDe, key, block, 0, row);
    block.columns[saltColumn].setLong(row, 0);
    setFields(valueSerDe, value, block, saltColumn + 1, row);
    return row;
  }

  private void setFields(
      StructSerDe serDe, BytesWritable record, Block block, int firstColumn, int row) {
    List<Object> fields = serDe.deserialize(record);
    for (int field = 0; field < fields.size(); field++) {
      int column = firstColumn + field;
      codecs[column].set(block.columns[column], row, fields.get(field), serDe.getInspector(field));
    }
  }
}
