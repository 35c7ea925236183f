package io.skewjoin.optimizer.stats;

import java.io.IOException;
import java.util.SplittableRandom;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.Deserializer;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/** Samples a split of any format, by reading from its start and keeping rows at random. */
final class SplitReader {
  private static final long ROWS_PER_OFFSET = 4096;

  /** The head of a sorted split says nothing of its tail, so such a split is read further. */
  private static final long ROWS_PER_SORTED_OFFSET = 64 * ROWS_PER_OFFSET;

  private SplitReader() {}

  /** Returns an estimate of the number of rows in the split. */
  static double read(SampledSplit sampledSplit, int offsetCount, Sample sample, Deadline deadline)
      throws Exception {
    Deserializer serDe = sampledSplit.partition.getDeserializer(sampledSplit.job);
    StructObjectInspector inspector = (StructObjectInspector) serDe.getObjectInspector();
    Projection projection =
        new Projection(
            sample.columns,
            sampledSplit.partition,
            inspector,
            name -> Projection.fieldNamed(inspector, name));
    return read(
        sampledSplit.format,
        sampledSplit,
        offsetCount,
        sample,
        deadline,
        record -> projection.of(serDe.deserialize(record)));
  }

  private static <K, V> double read(
      InputFormat<K, V> format,
      SampledSplit sampledSplit,
      int offsetCount,
      Sample sample,
      Deadline deadline,
      Decoder decoder)
      throws IOException, HiveException, SerDeException {
    int slots = Math.min(Sample.MAX_ROWS, 512 * offsetCount);
    long limit = ROWS_PER_OFFSET * offsetCount;
    SplittableRandom random = new SplittableRandom(0);
    RecordReader<K, V> reader =
        format.getRecordReader(sampledSplit.split, sampledSplit.job, Reporter.NULL);
    try {
      K key = reader.createKey();
      V value = reader.createValue();
      for (long rows = 0; ; rows++) {
        if (rows == slots && sample.isSorted()) {
          limit = ROWS_PER_SORTED_OFFSET * offsetCount;
        }
        if (rows == limit || (rows % 1024 == 1023 && deadline.isNear())) {
          float progress = reader.getProgress();
          return progress > 0 ? rows / (double) progress : (double) rows;
        }
        if (!reader.next(key, value)) {
          return (double) rows;
        }
        long slot = rows < slots ? rows : random.nextLong(rows + 1);
        if (slot < slots) {
          sample.put((int) slot, decoder.decode((Writable) value));
        }
      }
    } finally {
      reader.close();
    }
  }

  private interface Decoder {
    Object[] decode(Writable record) throws SerDeException;
  }
}
