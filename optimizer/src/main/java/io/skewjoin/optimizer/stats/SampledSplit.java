package io.skewjoin.optimizer.stats;

import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;

/** One input split of a table, with all that it takes to read it. */
final class SampledSplit {
  final InputSplit split;
  final long bytes;
  final InputFormat<?, ?> format;
  final PartitionDesc partition;
  final JobConf job;

  SampledSplit(
      InputSplit split,
      long bytes,
      InputFormat<?, ?> format,
      PartitionDesc partition,
      JobConf job) {
    this.split = split;
    this.bytes = bytes;
    this.format = format;
    this.partition = partition;
    this.job = job;
  }
}
