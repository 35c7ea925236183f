package io.skewjoin.udf.join;

import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.PlanClasses;
import io.skewjoin.udf.block.ShuffleSchemas;
import io.skewjoin.udf.join.BroadcastTable.KeyGroup;
import io.skewjoin.udf.routing.BroadcastKey;
import io.skewjoin.udf.routing.HiveFields;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.mr.ExecMapperContext;
import org.apache.hadoop.hive.ql.exec.persistence.AbstractRowContainer;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.api.OperatorType;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * The MapJoin of the hot rows. It takes shuffle records, and runs Hive's own join algorithm on them
 * in row mode, as the reducer would have. So the join's expressions and the operators after it are
 * copied unchanged.
 *
 * <p>The router calls it through interfaces of Hive and the JDK, since it may come from another
 * session's jar. As an {@link IntPredicate}, it tells whether the hot key with that index has all
 * of its build rows here.
 */
@SuppressWarnings("NullAway.Init") // Kryo fills the fields in, and Hive calls initializeOp first.
public final class BroadcastJoinOperator extends CommonJoinOperator<MapJoinDesc>
    implements OutputCollector<HiveKey, Object>, IntPredicate {
  private static final long serialVersionUID = 1L;

  static {
    PlanClasses.preload();
  }

  private long[] broadcastLimits;
  private Map<Integer, FetchWork> filesBySide;
  private boolean defersFailure;

  /** A reused container keeps it for the vertex's next task. */
  private transient @Nullable BroadcastTable table;

  private transient AbstractRowContainer<List<Object>>[] rowsBySide;
  private transient AbstractSerDe keySerDe;
  private transient AbstractSerDe[] valueSerDes;
  private transient Object[] row;

  private transient RowList probeRow;
  private transient RowList noRows;

  /** Not null if a probe row's columns are standard writables already, and need no copy. */
  private transient @Nullable List<Object> reusedColumns;

  private transient DeferredFailure failure;

  /** For Kryo. */
  BroadcastJoinOperator() {}

  /**
   * Creates the join.
   *
   * @param filesBySide each build side's broadcast on MapReduce; on Tez the descriptor names the
   *     inputs
   * @param defersFailure see {@link DeferredFailure}
   */
  public BroadcastJoinOperator(
      CompilationOpContext context,
      MapJoinDesc descriptor,
      long[] broadcastLimits,
      Map<Integer, FetchWork> filesBySide,
      boolean defersFailure) {
    super(context);
    setConf(descriptor);
    this.broadcastLimits = broadcastLimits;
    this.filesBySide = new HashMap<>(filesBySide);
    this.defersFailure = defersFailure;
  }

  @Override
  @SuppressWarnings("unchecked") // The type of CommonJoinOperator.storage.
  protected void initializeOp(Configuration job) throws HiveException {
    keySerDe = ShuffleSchemas.createSerDe(conf.getKeyTblDesc());
    valueSerDes = new AbstractSerDe[conf.getValueTblDescs().size()];
    inputObjInspectors = new ObjectInspector[valueSerDes.length];
    for (int side = 0; side < valueSerDes.length; side++) {
      valueSerDes[side] = ShuffleSchemas.createSerDe(conf.getValueTblDescs().get(side));
      try {
        List<? extends StructField> fields =
            ((StructObjectInspector) valueSerDes[side].getObjectInspector())
                .getAllStructFieldRefs();
        ObjectInspector values =
            ObjectInspectorFactory.getStandardStructObjectInspector(
                fields.stream().map(StructField::getFieldName).collect(toList()),
                fields.stream().map(StructField::getFieldObjectInspector).collect(toList()));
        inputObjInspectors[side] =
            ObjectInspectorFactory.getStandardStructObjectInspector(
                Utilities.reduceFieldNameList,
                Arrays.asList(keySerDe.getObjectInspector(), values));
      } catch (SerDeException e) {
        throw new HiveException(e);
      }
    }
    super.initializeOp(job);
    rowsBySide = (AbstractRowContainer<List<Object>>[]) HiveFields.read(this, "storage");
    row = new Object[2];

    probeRow = new RowList();
    noRows = new RowList();
    failure = new DeferredFailure(defersFailure);
    int probeSide = conf.getPosBigTable();
    boolean needsCopy =
        hasFilter(probeSide)
            || !joinValuesObjectInspectors[probeSide].equals(
                joinValuesStandardObjectInspectors[probeSide]);
    reusedColumns = needsCopy ? null : Arrays.asList(new Object[joinValues[probeSide].size()]);
  }

  /** Waits for the broadcast at the first call. */
  @Override
  public boolean test(int keyIndex) {
    if (table == null) {
      table = loadTable();
    }
    return table.isComplete(keyIndex);
  }

  /** {@code value} is serialized, or an array of standard writables. */
  @Override
  public void collect(HiveKey key, Object value) throws IOException {
    try {
      if (!getDone()) {
        failure.run(() -> joinRecord(key, value));
      }
    } catch (HiveException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void closeOp(boolean abort) throws HiveException {
    // CommonJoinOperator would clear the last key's rows in the table.
    Arrays.fill(rowsBySide, null);
    super.closeOp(abort);
    failure.close(abort);
  }

  @Override
  public void process(Object unused, int tag) {
    throw new UnsupportedOperationException("the router calls collect");
  }

  /** The key groups of a probe-side reducer are not the join's. */
  @Override
  public void startGroup() {}

  @Override
  public void endGroup() {}

  /**
   * As in a reducer, the operators after the join have no input file. A sort-merge-bucket join's
   * bucket number would name their files.
   */
  @Override
  public void passExecContext(ExecMapperContext context) {}

  @Override
  public void cleanUpInputFileChanged() {}

  @Override
  public String getName() {
    return MapJoinOperator.getOperatorName();
  }

  @Override
  public OperatorType getType() {
    return OperatorType.JOIN;
  }

  private void joinRecord(HiveKey key, Object value) throws HiveException, SerDeException {

    KeyGroup group = table == null ? null : table.find(key);
    row[0] =
        group == null
            ? keySerDe.deserialize(new BytesWritable(key.getBytes(), key.getDistKeyLength()))
            : group.key;
    int probeSide = conf.getPosBigTable();
    probeRow.clearRows();
    if (reusedColumns == null) {
      addRow(probeRow, probeSide, value);
    } else {
      row[1] = getColumns(probeSide, value);
      for (int index = 0; index < reusedColumns.size(); index++) {
        reusedColumns.set(index, joinValues[probeSide].get(index).evaluate(row));
      }
      probeRow.addRow(reusedColumns);
    }
    for (int side = 0; side < numAliases; side++) {
      RowList rows = side == probeSide ? probeRow : group == null ? noRows : group.rowsBySide[side];
      rowsBySide[side] = rows.hasRows() || noOuterJoin ? rows : dummyObjVectors[side];
      aliasFilterTags[side] = rows.filterTags;
    }
    checkAndGenObject();
  }

  /** The row's key must be in {@code row[0]}. */
  private void addRow(RowList rows, int side, Object value) throws HiveException, SerDeException {
    row[1] = getColumns(side, value);
    List<Object> columns = getFilteredValue((byte) side, row);
    rows.addRow(columns);
    if (hasFilter(side)) {
      rows.filterTags = (short) (rows.filterTags & getFilterTag(columns));
    }
  }

  private Object getColumns(int side, Object value) throws SerDeException {
    AbstractSerDe serDe = valueSerDes[side];
    return value instanceof BytesWritable
        ? ((StructObjectInspector) serDe.getObjectInspector())
            .getStructFieldsDataAsList(serDe.deserialize((BytesWritable) value))
        : value;
  }

  private BroadcastTable loadTable() {
    BroadcastTable loaded = new BroadcastTable(broadcastLimits, numAliases);
    try {
      for (Map.Entry<Integer, String> input : conf.getParentToInput().entrySet()) {
        BroadcastReader.readTezInput(input.getValue(), createLoader(loaded, input.getKey()));
      }
      for (Map.Entry<Integer, FetchWork> files : filesBySide.entrySet()) {
        BroadcastReader.readFiles(files.getValue(), hconf, createLoader(loaded, files.getKey()));
      }
    } catch (Exception e) {
      throw new IllegalStateException("skewjoin: cannot read the broadcast", e);
    }
    return loaded;
  }

  private BroadcastReader.RecordConsumer createLoader(BroadcastTable loaded, int side) {
    return (key, value) -> {
      BroadcastKey record = BroadcastKey.parse(key);
      KeyGroup group = loaded.reserve(record);
      if (group != null) {
        if (group.key == null) {
          group.key =
              ObjectInspectorUtils.copyToStandardObject(
                  keySerDe.deserialize(new BytesWritable(record.shuffleKey)),
                  keySerDe.getObjectInspector());
        }
        row[0] = group.key;
        addRow(group.rowsBySide[side], side, value);
      }
    };
  }
}
