package io.skewjoin.optimizer.stats;

import io.skewjoin.optimizer.plan.ScanPartition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.HiveInputFormat;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.SequenceFileInputFormat;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.hadoop.util.ReflectionUtils;

/** Lists a scan's splits through the table's own input format, in the query's snapshot. */
final class SplitLister {
  private SplitLister() {}

  /** Settings that make a reader give only the named columns. */
  static JobConf jobFor(TableScanOperator scan, Set<String> columns, HiveConf conf) {
    JobConf job = new JobConf(conf);
    job.setBoolean("hive.vectorized.execution.enabled", false);
    job.setBoolean("mapreduce.input.fileinputformat.input.dir.recursive", true);
    job.setLong("mapreduce.input.fileinputformat.split.minsize", 1 << 16);
    // Or ORC would read the footer of every file.
    job.set("hive.exec.orc.split.strategy", "BI");

    TableScanDesc descriptor = scan.getConf();
    Utilities.addTableSchemaToConf(job, scan);
    AcidUtils.setAcidOperationalProperties(
        job, descriptor.isTranscationalTable(), descriptor.getAcidOperationalProperties());
    AcidUtils.setValidWriteIdList(job, descriptor);
    List<Integer> ids = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < scan.getNeededColumnIDs().size(); i++) {
      if (columns.contains(scan.getNeededColumns().get(i))) {
        ids.add(scan.getNeededColumnIDs().get(i));
        names.add(scan.getNeededColumns().get(i));
      }
    }
    job.setBoolean(ColumnProjectionUtils.READ_ALL_COLUMNS, false);
    job.set(ColumnProjectionUtils.READ_COLUMN_IDS_CONF_STR, StringUtils.join(ids, ','));
    job.set(ColumnProjectionUtils.READ_COLUMN_NAMES_CONF_STR, String.join(",", names));
    return job;
  }

  /** Asks for {@code splitCount} splits where a file can be cut at any byte. */
  static List<SampledSplit> in(ScanPartition scanPartition, JobConf scanJob, int splitCount)
      throws IOException, HiveException {
    PartitionDesc partition = scanPartition.partition;
    JobConf job = new JobConf(scanJob);
    Utilities.copyTableJobPropertiesToConf(partition.getTableDesc(), job);
    InputFormat<?, ?> format =
        ReflectionUtils.newInstance(partition.getInputFileFormatClass(), job);

    List<Path> paths = new ArrayList<>();
    if (AcidUtils.isInsertOnlyTable(partition.getTableDesc().getProperties())) {
      HiveInputFormat.processPathsForMmRead(
          Collections.singletonList(scanPartition.path),
          job,
          AcidUtils.getTableValidWriteIdList(job, partition.getTableName()),
          paths,
          new ArrayList<>());
    } else if (partition.getTableDesc().isNonNative()
        || scanPartition.path.getFileSystem(job).exists(scanPartition.path)) {
      paths.add(scanPartition.path);
    }
    List<SampledSplit> splits = new ArrayList<>();
    if (!paths.isEmpty()) {
      FileInputFormat.setInputPaths(job, paths.toArray(new Path[0]));
      boolean cutsAnywhere =
          format instanceof TextInputFormat || format instanceof SequenceFileInputFormat;
      for (InputSplit split : format.getSplits(job, cutsAnywhere ? splitCount : 1)) {
        splits.add(new SampledSplit(split, split.getLength(), format, partition, job));
      }
    }
    return splits;
  }
}
