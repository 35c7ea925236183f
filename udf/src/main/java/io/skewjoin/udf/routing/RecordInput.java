package io.skewjoin.udf.routing;

import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Routes the records that a ReduceSink has serialized, for Hive's own shuffle join. It is that
 * sink's collector.
 */
final class RecordInput implements RouterInput, OutputCollector<HiveKey, BytesWritable> {
  private static final int SALT_BYTES = 3;

  private final Router router;
  private final Operator<?> sink;
  private final OutputCollector<HiveKey, BytesWritable> output;
  private final @Nullable OutputCollector<HiveKey, Object> mapJoin;
  private final KeyMatcher matcher;
  private final @Nullable SentinelRows sentinels;

  /** Not null if the sink leaves its values empty. */
  private final @Nullable BatchValues batchValues;

  private final HiveKey saltedKey = new HiveKey();
  private HiveKey key = new HiveKey();
  private BytesWritable sinkValue = new BytesWritable();

  /**
   * {@code mapJoin} is null on the build side, and in a join without a broadcast. It is also an
   * {@link IntPredicate}.
   */
  RecordInput(
      Router router,
      Operator<?> sink,
      OutputCollector<HiveKey, BytesWritable> output,
      @Nullable OutputCollector<HiveKey, Object> mapJoin)
      throws HiveException {
    this.router = router;
    this.sink = sink;
    this.output = output;
    this.mapJoin = mapJoin;
    RouterDesc desc = router.desc;
    matcher = new KeyMatcher(desc);
    sentinels =
        desc.sentinelColumns == null || !desc.isProbeSide()
            ? null
            : new SentinelRows(desc.valueSchema, desc.sentinelColumns);
    batchValues = mapJoin == null ? null : BatchValues.takeFrom(sink);
    sink.setOutputCollector(this);
  }

  @Override
  public void process(Object rowOrBatch) throws HiveException {
    if (batchValues != null) {
      batchValues.startBatch((VectorizedRowBatch) rowOrBatch);
    }
    sink.process(rowOrBatch, 0);
  }

  @Override
  public void collect(HiveKey nextKey, BytesWritable nextValue) throws IOException {
    key = nextKey;
    sinkValue = nextValue;
    if (batchValues != null) {
      batchValues.advanceRow();
    }
    try {
      router.route(this);
    } catch (HiveException e) {
      throw new IOException(e);
    }
  }

  @Override
  public int findHotKey() {
    return matcher.findHotKey(key);
  }

  @Override
  public boolean canMatch() {
    return matcher.canMatch();
  }

  @Override
  public void shuffle(int salt, int partition) throws IOException {
    int length = key.getDistKeyLength();
    int saltLength = router.desc.appendsSalt ? SALT_BYTES : 0;
    saltedKey.setSize(key.getLength() + saltLength);
    byte[] bytes = saltedKey.getBytes();
    System.arraycopy(key.getBytes(), 0, bytes, 0, length);
    if (saltLength > 0) {
      // BinarySortableSerDe flips the sign bit of a smallint.
      bytes[length] = KeyEncoding.NOT_NULL_MARKER;
      bytes[length + 1] = (byte) ((salt >> 8) ^ 0x80);
      bytes[length + 2] = (byte) salt;
    }
    System.arraycopy(key.getBytes(), length, bytes, length + saltLength, key.getLength() - length);
    saltedKey.setDistKeyLength(length + saltLength);
    saltedKey.setHashCode(partition == KEY_PARTITION ? key.hashCode() : partition);
    output.collect(saltedKey, getValue());
  }

  @Override
  public boolean addSentinel() throws IOException {
    return Objects.requireNonNull(sentinels).add(key, getValue());
  }

  @Override
  public boolean hasAllBuildRows(int keyIndex) {
    return ((IntPredicate) Objects.requireNonNull(mapJoin)).test(keyIndex);
  }

  @Override
  public void join() throws IOException {
    Objects.requireNonNull(mapJoin)
        .collect(key, batchValues == null ? sinkValue : batchValues.extractRow());
  }

  @Override
  public byte[] serializeKey() {
    return Arrays.copyOf(key.getBytes(), key.getDistKeyLength());
  }

  @Override
  public byte[] serializeValue() throws IOException {
    return getValue().copyBytes();
  }

  private BytesWritable getValue() throws IOException {
    return batchValues == null ? sinkValue : batchValues.serializeRow();
  }
}
