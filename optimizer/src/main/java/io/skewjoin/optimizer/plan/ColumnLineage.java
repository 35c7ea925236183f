package io.skewjoin.optimizer.plan;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** A table scan that a join's keys come from, with the keys in terms of the table's columns. */
public final class ColumnLineage {
  /** What happens to the rows between the scan and the join. */
  public enum Detour {
    /** An outer join may make the keys NULL. */
    NULL_PADDED,
    /** A GROUP BY merges the rows of a key. */
    GROUPED
  }

  private final TableScanOperator scan;
  private final List<ScanPartition> partitions;
  private final Map<Integer, ExprNodeDesc> keys;
  private final List<ExprNodeDesc> filters;
  private final EnumSet<Detour> detours;

  ColumnLineage(
      TableScanOperator scan,
      List<ScanPartition> partitions,
      Map<Integer, ExprNodeDesc> keys,
      List<ExprNodeDesc> filters,
      EnumSet<Detour> detours) {
    this.scan = scan;
    this.partitions = partitions;
    this.keys = keys;
    this.filters = filters;
    this.detours = detours;
  }

  public TableScanOperator scan() {
    return scan;
  }

  public List<ScanPartition> getPartitions() {
    return partitions;
  }

  /** The keys that come from this scan alone, by their position in the join. */
  public Map<Integer, ExprNodeDesc> keys() {
    return keys;
  }

  /** Conditions that a row of the table must meet to reach the join. */
  public List<ExprNodeDesc> filters() {
    return filters;
  }

  public Set<Detour> detours() {
    return detours;
  }

  /** Hive's estimate, at least 1. */
  public long rows() {
    return scan.getStatistics() == null ? 1 : Math.max(1, scan.getStatistics().getNumRows());
  }
}
