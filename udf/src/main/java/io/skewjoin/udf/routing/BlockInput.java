package io.skewjoin.udf.routing;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockColumn;
import io.skewjoin.udf.block.BlockFormat;
import io.skewjoin.udf.block.BlockPartitioner;
import io.skewjoin.udf.block.BlockSchema;
import io.skewjoin.udf.block.ColumnCodec;
import io.skewjoin.udf.block.HashTable;
import io.skewjoin.udf.block.ShuffleSchemas;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Routes a ReduceSink's rows as blocks, for the hash join. It reads a vectorized sink's batches
 * directly. Any other sink serializes its rows first, and this is its collector.
 */
final class BlockInput implements RouterInput, OutputCollector<HiveKey, BytesWritable> {
  private static final long MAX_SENTINEL_BYTES = 8 << 20;

  private final Router router;
  private final Operator<?> sink;
  private final @Nullable BlockJoin mapJoin;
  private final BlockSchema schema;
  private final @Nullable BatchReader batchReader;
  private final BlockPartitioner shuffle;
  private final Block block;
  private final BlockColumn[] hotColumns;
  private final HashTable hotKeys;

  /** The key columns under {@code =}. */
  private final BlockColumn[] strictColumns;

  private final int[] sentinelIndexes;
  private final BlockColumn[] sentinelColumns;
  private HashTable sentinels;
  private final BlockFormat format = new BlockFormat();
  private int[] keyIndexes = new int[0];

  /** The sink's hash code for each row, if it is a record or is cold. */
  private int[] hashCodes = new int[Block.MAX_ROWS];

  private int[] selectedRows = new int[Block.MAX_ROWS];
  private int joinedRowCount;
  private long recordBytes;
  private int row;

  /** {@code mapJoin} is null on the build side, and in a join without a broadcast. */
  BlockInput(
      Router router,
      Operator<?> sink,
      OutputCollector<HiveKey, BytesWritable> output,
      @Nullable BlockJoin mapJoin,
      long memoryLimitBytes)
      throws HiveException {
    this.router = router;
    this.sink = sink;
    this.mapJoin = mapJoin;
    RouterDesc desc = router.desc;
    schema = new BlockSchema(desc.keySchema, desc.valueSchema);
    batchReader = BatchReader.takeFrom(sink, schema);
    if (batchReader == null) {
      sink.setOutputCollector(this);
    }
    shuffle =
        new BlockPartitioner(schema, desc.reducerCount, memoryLimitBytes, new BlockRecords(output));
    block = schema.createBlock();
    int keyCount = schema.saltColumn;
    int[] hotIndexes =
        IntStream.range(0, keyCount).filter(index -> desc.isHotColumn[index]).toArray();
    hotColumns = block.getColumns(hotIndexes);
    hotKeys = decodeHotKeys(desc.routes.keys, hotIndexes);
    strictColumns =
        block.getColumns(
            IntStream.range(0, keyCount).filter(index -> !desc.isNullSafe[index]).toArray());
    IntStream valuesInOn =
        Arrays.stream(ArrayUtils.nullToEmpty(desc.isProbeSide() ? desc.sentinelColumns : null));
    sentinelIndexes =
        IntStream.concat(
                IntStream.range(0, keyCount), valuesInOn.map(value -> keyCount + 1 + value))
            .toArray();
    sentinelColumns = block.getColumns(sentinelIndexes);
    sentinels = createTable(sentinelIndexes);
  }

  @Override
  public void process(Object rowOrBatch) throws HiveException, IOException {
    if (batchReader == null) {
      sink.process(rowOrBatch, 0);
    } else {
      batchReader.startBatch((VectorizedRowBatch) rowOrBatch);
      while (batchReader.readBlock(block)) {
        routeBlock();
      }
    }
  }

  @Override
  public void collect(HiveKey key, BytesWritable value) throws IOException {
    int added = schema.addRecord(key, value, block);
    hashCodes[added] = key.hashCode();
    recordBytes += block.getRowBytes(added);
    if (block.getRowCount() == Block.MAX_ROWS || recordBytes >= Block.MAX_BYTES) {
      try {
        routeBlock();
      } catch (HiveException e) {
        throw new IOException(e);
      }
    }
  }

  @Override
  public void close() throws HiveException, IOException {
    routeBlock();
    shuffle.flush();
    if (batchReader != null) {
      batchReader.close();
    }
  }

  @Override
  public int findHotKey() {
    return keyIndexes[row] == HashTable.NOT_FOUND ? COLD : keyIndexes[row];
  }

  @Override
  public boolean canMatch() {
    for (BlockColumn column : strictColumns) {
      if (column.isNull[row]) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void shuffle(int salt, int partition) throws HiveException, IOException {
    block.columns[schema.saltColumn].setLong(row, salt);
    shuffle.add(block, row, partition == KEY_PARTITION ? getKeyPartition() : partition);
  }

  @Override
  public boolean addSentinel() {
    if (sentinels.find(sentinelColumns, row) != HashTable.NOT_FOUND) {
      return false;
    }
    if (sentinels.getMemoryBytes(1) > MAX_SENTINEL_BYTES) {
      // A sentinel that is sent twice changes no result.
      sentinels = createTable(sentinelIndexes);
    }
    sentinels.add(sentinelColumns, row);
    return true;
  }

  @Override
  public boolean hasAllBuildRows(int keyIndex) {
    return Objects.requireNonNull(mapJoin).hasAllBuildRows(keyIndex);
  }

  @Override
  public void join() {
    selectedRows[joinedRowCount++] = row;
  }

  @Override
  public byte[] serializeKey() {
    return ArrayUtils.EMPTY_BYTE_ARRAY;
  }

  @Override
  public byte[] serializeValue() {
    return format.write(block, new int[] {row}, 0, 1).copyBytes();
  }

  private void routeBlock() throws HiveException, IOException {
    int rowCount = block.getRowCount();
    if (selectedRows.length < rowCount) {
      selectedRows = new int[rowCount];
      hashCodes = new int[rowCount];
    }
    keyIndexes = hotKeys.findAll(hotColumns, rowCount);
    if (batchReader != null) {
      hashColdRows(batchReader);
    }
    joinedRowCount = 0;
    for (row = 0; row < rowCount; row++) {
      router.route(this);
    }
    if (joinedRowCount > 0) {
      Objects.requireNonNull(mapJoin).join(block, selectedRows, joinedRowCount);
    }
    block.clear();
    recordBytes = 0;
  }

  private void hashColdRows(BatchReader reader) throws HiveException {
    int coldRowCount = 0;
    for (int index = 0; index < block.getRowCount(); index++) {
      selectedRows[coldRowCount] = index;
      coldRowCount += keyIndexes[index] == HashTable.NOT_FOUND ? 1 : 0;
    }
    int[] coldHashCodes = reader.computeHashCodes(selectedRows, coldRowCount);
    for (int index = 0; index < coldRowCount; index++) {
      hashCodes[selectedRows[index]] = coldHashCodes[index];
    }
  }

  /**
   * As {@code DefaultHivePartitioner} does. A hot row needs it only as a sentinel, or if its key
   * has one salt.
   */
  private int getKeyPartition() throws HiveException {
    int hashCode =
        batchReader == null || findHotKey() == COLD
            ? hashCodes[row]
            : batchReader.computeHashCodes(new int[] {row}, 1)[0];
    return (hashCode & Integer.MAX_VALUE) % router.desc.reducerCount;
  }

  /** A key's row in the table is its index in the {@link RoutingTable}. */
  private HashTable decodeHotKeys(byte[][] keys, int[] columnIndexes) throws HiveException {
    List<TypeInfo> types =
        Arrays.stream(columnIndexes).mapToObj(index -> schema.codecs[index].type).collect(toList());
    BlockSchema keySchema =
        new BlockSchema(
            ShuffleSchemas.createSchema(types, true),
            ShuffleSchemas.createSchema(emptyList(), false));
    Block decoded = keySchema.createBlock();
    HashTable table = createTable(columnIndexes);
    for (byte[] key : keys) {
      table.add(
          decoded.columns,
          keySchema.addRecord(new BytesWritable(key), new BytesWritable(), decoded));
    }
    return table;
  }

  private HashTable createTable(int[] columnIndexes) {
    return new HashTable(
        Arrays.stream(columnIndexes)
            .mapToObj(index -> schema.codecs[index])
            .toArray(ColumnCodec[]::new),
        columnIndexes.length);
  }
}
