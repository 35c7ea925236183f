package io.skewjoin.optimizer.stats;

import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.ColumnLineage;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.ScanPartition;
import io.skewjoin.udf.counting.KeyCounter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.mapred.JobConf;

/**
 * Estimates the most frequent keys from about a hundred offsets, spread evenly over the input.
 *
 * <p>So the cost does not grow with the table, and a key that fills one stretch of a sorted table
 * is found as surely as one that is scattered: with 128 offsets, any key above 1% covers an offset.
 */
final class TableSampler {
  private static final int OFFSET_COUNT = 128;
  private static final int MAX_PARTITIONS = 64;

  private final HiveConf conf;
  private final Deadline deadline;

  TableSampler(HiveConf conf, Deadline deadline) {
    this.conf = conf;
    this.deadline = deadline;
  }

  KeySample sampleKeys(List<ColumnLineage> lineages, Collection<Integer> positions, int count)
      throws Exception {
    List<PrimitiveObjectInspector> inspectors =
        Evaluator.primitiveInspectorsOf(keysOf(lineages.get(0), positions));
    KeyCounter counter = new KeyCounter(inspectors, count);
    for (Pick<ColumnLineage> lineage : Pick.spread(lineages, ColumnLineage::rows, OFFSET_COUNT)) {
      sample(lineage, keysOf(lineage.item, positions), counter);
    }
    if (counter.total() == 0 && deadline.isNear()) {
      throw new TimeoutException();
    }
    List<HotKey> keys =
        counter.top().stream()
            .map(
                key ->
                    new HotKey(
                        key.values(),
                        inspectors,
                        key.hintText(),
                        key.frequency() / (double) counter.total()))
            .collect(toList());
    return new KeySample(keys, (double) counter.total() / Sample.COUNTS_PER_ROW, null);
  }

  private void sample(Pick<ColumnLineage> lineage, List<ExprNodeDesc> keys, KeyCounter counter)
      throws Exception {
    Sample sample = new Sample(keys, lineage.item.filters());
    JobConf job = SplitLister.jobFor(lineage.item.scan(), sample.columns.keySet(), conf);
    List<SampledSplit> splits = new ArrayList<>();
    IdentityHashMap<PartitionDesc, Double> partitionWeights = new IdentityHashMap<>();
    for (Pick<ScanPartition> scanPartition :
        shuffled(
            Pick.spread(
                lineage.item.getPartitions(), ScanPartition::recordedBytes, MAX_PARTITIONS))) {
      if (!deadline.isNear()) {
        splits.addAll(
            SplitLister.in(
                scanPartition.item,
                job,
                OFFSET_COUNT / MAX_PARTITIONS * scanPartition.offsetCount));
        partitionWeights.put(scanPartition.item.partition, scanPartition.weight);
      }
    }
    for (Pick<SampledSplit> pick :
        shuffled(Pick.spread(splits, sampledSplit -> sampledSplit.bytes, lineage.offsetCount))) {
      if (!deadline.isNear()) {
        SampledSplit sampledSplit = pick.item;
        double rows =
            OrcSplitReader.canRead(sampledSplit)
                ? OrcSplitReader.read(sampledSplit, pick.offsetCount, sample, deadline)
                : SplitReader.read(sampledSplit, pick.offsetCount, sample, deadline);
        double weight =
            lineage.weight
                * Operators.require(partitionWeights, sampledSplit.partition)
                * pick.weight;
        sample.moveTo(counter, rows * weight);
      }
    }
  }

  private static List<ExprNodeDesc> keysOf(ColumnLineage lineage, Collection<Integer> positions) {
    return positions.stream().map(key -> Operators.require(lineage.keys(), key)).collect(toList());
  }

  /** So that what has been read when time runs out is still a fair sample. */
  private static <T> List<T> shuffled(List<T> picks) {
    Collections.shuffle(picks, new Random(0));
    return picks;
  }
}
