package io.skewjoin.optimizer.rewrite;

import io.skewjoin.optimizer.plan.Catalog;
import io.skewjoin.optimizer.plan.Repeatability;
import io.skewjoin.optimizer.plan.Settings;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.api.OperatorType;

/**
 * Lets Tez read a join's tables in as many tasks as the join has reducers. A broadcast or the
 * columnar path leaves most of the work to those tasks. And a skewed table compresses so well that
 * one of Hive's usual splits can be the next straggler.
 *
 * <p>Tez still groups the splits by the free containers, so a busy cluster runs no more tasks.
 */
final class SplitSizes {
  private static final Set<OperatorType> MAY_DEPEND_ON_SPLITS =
      EnumSet.of(
          OperatorType.TABLESCAN,
          OperatorType.SELECT,
          OperatorType.FILTER,
          OperatorType.REDUCESINK);

  private SplitSizes() {}

  static void reduce(List<MapWork> scans, int taskCount, Catalog catalog, HiveConf conf) {
    for (MapWork scan : scans) {
      long bytes = catalog.getRecordedBytes(scan, scan.getAliasToWork().keySet());
      long splitBytes = Math.max(bytes / taskCount, Settings.getMinSplitBytes(conf));
      if (allowsAnySplits(scan)
          && splitBytes
              < Math.min(bytes, conf.getLong("mapreduce.input.fileinputformat.split.maxsize", 0))) {
        scan.setMaxSplitSize(splitBytes);
      }
    }
  }

  /** TABLESAMPLE takes rows from each split, and {@code rand(seed)} starts anew in each task. */
  private static boolean allowsAnySplits(MapWork scan) {
    return scan.getMaxSplitSize() == null
        && (scan.getNameToSplitSample() == null || scan.getNameToSplitSample().isEmpty())
        && scan.getAllOperators().stream()
            .filter(operator -> MAY_DEPEND_ON_SPLITS.contains(operator.getType()))
            .allMatch(Repeatability::isRepeatableForAnySplits);
  }
}
