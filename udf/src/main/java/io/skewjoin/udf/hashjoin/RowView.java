package io.skewjoin.udf.hashjoin;

import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockColumn;
import io.skewjoin.udf.block.BlockSchema;
import io.skewjoin.udf.block.ColumnCodec;
import java.util.AbstractList;
import java.util.Arrays;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/**
 * A row for Hive's evaluators, over a probe row and a build row. A column becomes an object only
 * when it is read.
 */
public final class RowView extends AbstractList<Object> {
  private static final int CACHE_SIZE = 64;

  /** The array stays the same when the blocks change. */
  public final BlockColumn[] columns;

  public final StructObjectInspector inspector;
  private final boolean[] isProbeColumn;
  private final int[] blockColumns;
  private final ColumnCodec[] codecs;

  /** The objects that were read of recent build rows. A hot key's rows meet many probe rows. */
  private final Object[][] cachedValues;

  private final int[] cachedRows = new int[CACHE_SIZE];
  private @Nullable Block probe;
  private @Nullable Block build;
  private int probeRow;
  private int buildRow;

  RowView(
      String[] names,
      boolean[] isProbeColumn,
      int[] blockColumns,
      BlockSchema probeSchema,
      BlockSchema buildSchema) {
    this.isProbeColumn = isProbeColumn;
    this.blockColumns = blockColumns;
    columns = new BlockColumn[names.length];
    cachedValues = new Object[CACHE_SIZE][names.length];
    codecs = new ColumnCodec[names.length];
    Arrays.setAll(
        codecs,
        index -> (isProbeColumn[index] ? probeSchema : buildSchema).codecs[blockColumns[index]]);
    inspector =
        ObjectInspectorFactory.getStandardStructObjectInspector(
            Arrays.asList(names),
            Arrays.stream(codecs).map(ColumnCodec::getInspector).collect(toList()));
  }

  public void moveTo(int nextProbeRow, int nextBuildRow) {
    probeRow = nextProbeRow;
    buildRow = nextBuildRow;
  }

  @Override
  public @Nullable Object get(int index) {
    if (isProbeColumn[index]) {
      return codecs[index].get(columns[index], probeRow);
    }
    int slot = buildRow % CACHE_SIZE;
    Object[] cached = cachedValues[slot];
    if (cachedRows[slot] != buildRow) {
      cachedRows[slot] = buildRow;
      Arrays.fill(cached, null);
    }
    if (cached[index] == null) {
      cached[index] = codecs[index].get(columns[index], buildRow);
    }
    return cached[index];
  }

  @Override
  public int size() {
    return columns.length;
  }

  /** Call it whenever the build block's rows have changed. */
  void bind(Block probeBlock, Block buildBlock) {
    Arrays.fill(cachedRows, -1);
    if (probe != probeBlock || build != buildBlock) {
      probe = probeBlock;
      build = buildBlock;
      Arrays.setAll(
          columns,
          index -> (isProbeColumn[index] ? probeBlock : buildBlock).columns[blockColumns[index]]);
    }
  }
}
