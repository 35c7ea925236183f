package io.skewjoin.optimizer.stats;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.metastore.api.hive_metastoreConstants;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.orc.OrcFile;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.io.orc.Reader;
import org.apache.hadoop.hive.ql.io.orc.RecordReader;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;

/** Samples a plain ORC file by jumping to evenly spaced rows, so that its order does not matter. */
final class OrcSplitReader {
  private static final int ROWS_PER_OFFSET = 512;

  private OrcSplitReader() {}

  /** An ACID table's files also hold rows that the query's snapshot does not. */
  static boolean canRead(SampledSplit sampledSplit) {
    return sampledSplit.format instanceof OrcInputFormat
        && sampledSplit.split instanceof FileSplit
        && !AcidUtils.isFullAcidScan(sampledSplit.job);
  }

  /** Returns the number of rows in the split. */
  @SuppressWarnings("BadInstanceof")
  static double read(SampledSplit sampledSplit, int offsetCount, Sample sample, Deadline deadline)
      throws IOException, HiveException {
    Reader file =
        OrcFile.createReader(
            ((FileSplit) sampledSplit.split).getPath(), OrcFile.readerOptions(sampledSplit.job));
    try {
      return read(file, sampledSplit, offsetCount, sample, deadline);
    } finally {
      // Hive 3's reader holds no stream, and cannot be closed.
      if (file instanceof Closeable) {
        ((Closeable) file).close();
      }
    }
  }

  private static double read(
      Reader file, SampledSplit sampledSplit, int offsetCount, Sample sample, Deadline deadline)
      throws IOException, HiveException {
    FileSplit split = (FileSplit) sampledSplit.split;
    long firstRow = 0;
    long rowCount = 0;
    for (StripeInformation stripe : file.getStripes()) {
      if (stripe.getOffset() < split.getStart()) {
        firstRow += stripe.getNumberOfRows();
      } else if (stripe.getOffset() < split.getStart() + split.getLength()) {
        rowCount += stripe.getNumberOfRows();
      }
    }
    if (rowCount == 0) {
      return 0;
    }

    StructObjectInspector inspector = (StructObjectInspector) file.getObjectInspector();
    Projection projection =
        new Projection(
            sample.columns,
            sampledSplit.partition,
            inspector,
            name -> fieldOf(name, inspector, sampledSplit));
    RecordReader rows =
        file.rowsOptions(file.options().include(included(file, sample, sampledSplit)));
    try {
      long rowsPerOffset = Math.min(ROWS_PER_OFFSET, Sample.MAX_ROWS / offsetCount);
      Object record = null;
      for (int offsetIndex = 0; offsetIndex < offsetCount && !deadline.isNear(); offsetIndex++) {
        long start = rowCount * offsetIndex / offsetCount;
        long length = rowCount * (offsetIndex + 1) / offsetCount - start;
        long taken = Math.min(length, rowsPerOffset);
        for (int i = 0; i < taken; i++) {
          if (i == 0) {
            rows.seekToRow(firstRow + start + (length - taken) / 2);
          }
          record = rows.next(record);
          sample.put(sample.size(), projection.of(record));
        }
      }
    } finally {
      rows.close();
    }
    return (double) rowCount;
  }

  private static boolean[] included(Reader file, Sample sample, SampledSplit sampledSplit) {
    StructObjectInspector inspector = (StructObjectInspector) file.getObjectInspector();
    boolean[] included = new boolean[file.getSchema().getMaximumId() + 1];
    included[0] = true;
    for (String column : sample.columns.keySet()) {
      StructField field = fieldOf(column, inspector, sampledSplit);
      if (field != null) {
        TypeDescription type = file.getSchema().getChildren().get(field.getFieldID());
        Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true);
      }
    }
    return included;
  }

  /** Old files name their columns _col0, _col1, and so on, and a column may have been renamed. */
  private static @Nullable StructField fieldOf(
      String column, StructObjectInspector file, SampledSplit sampledSplit) {
    StructField named = Projection.fieldNamed(file, column);
    String columns =
        sampledSplit
            .partition
            .getTableDesc()
            .getProperties()
            .getProperty(hive_metastoreConstants.META_TABLE_COLUMNS);
    int position = Arrays.asList(columns.split(",", -1)).indexOf(column);
    List<? extends StructField> fields = file.getAllStructFieldRefs();
    return named != null || position < 0 || position >= fields.size()
        ? named
        : fields.get(position);
  }
}
