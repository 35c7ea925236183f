package io.skewjoin.optimizer.plan;

import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;

/** A partition, or an unpartitioned table, that a scan reads. */
public final class ScanPartition {
  public final Path path;
  public final PartitionDesc partition;
  private final Map<String, String> parameters;

  ScanPartition(Path path, PartitionDesc partition, Map<String, String> parameters) {
    this.path = path;
    this.partition = partition;
    this.parameters = parameters;
  }

  /** The size of its files when Hive last wrote or analyzed them, or 0. */
  public long recordedBytes() {
    return NumberUtils.toLong(parameters.get(StatsSetupConst.TOTAL_SIZE));
  }
}
