package io.skewjoin.optimizer.rule;

import io.skewjoin.optimizer.plan.ColumnLineage;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.stats.HotKey;
import io.skewjoin.optimizer.stats.KeySample;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Estimates the sizes of a join's frequent keys from the samples of its sides. */
final class KeyLoadEstimator {
  /** Sorting, merging and joining a row cost about as much as this many more bytes would. */
  private static final int ROW_OVERHEAD_BYTES = 100;

  private static final int NEGLIGIBLE_ROW_COUNT = 100;

  private final Candidate candidate;
  private final Exchange exchange;
  private final Map<Integer, KeySample> buildSamples = new TreeMap<>();
  private final KeySample probeSample;

  KeyLoadEstimator(Candidate candidate, IntFunction<KeySample> samples) {
    this.candidate = candidate;
    exchange = candidate.exchange;
    probeSample = samples.apply(candidate.side);
    exchange
        .getBuildSides(candidate.side)
        .forEach(side -> buildSamples.put(side, samples.apply(side)));
  }

  /**
   * Returns the loads of {@code hotKeys}, in their order, and then those of the other sampled keys.
   */
  List<KeyLoad> estimateLoads(List<HotKey> hotKeys) {
    Map<ByteBuffer, KeyLoad> loadById = new LinkedHashMap<>();
    for (HotKey key : hotKeys) {
      // No sample shows the keys of an aggregate, or the NULLs of an earlier outer join.
      boolean isUnsampled =
          probeSample.keys.isEmpty()
              || (candidate.keys.mayBeNullPadded() && !candidate.canMatch(key));
      double fraction =
          Math.max(probeSample.getFraction(key), isUnsampled ? 1.0 / hotKeys.size() : 0);
      loadById.put(key.getId(), estimateLoad(key, fraction, true));
    }
    Stream.concat(Stream.of(probeSample), buildSamples.values().stream())
        .flatMap(sample -> sample.keys.stream())
        .forEach(
            key ->
                loadById.computeIfAbsent(
                    key.getId(), id -> estimateLoad(key, probeSample.getFraction(key), false)));
    return new ArrayList<>(loadById.values());
  }

  private KeyLoad estimateLoad(HotKey key, double probeFraction, boolean isHot) {
    KeyLoad load = new KeyLoad(key, isHot);
    load.probeFraction = probeFraction;
    load.probeBytes = probeFraction * getBytes(candidate.side);
    // The table may have fewer rows than the side, and Hive's estimate may be far too low.
    double probeRowCount =
        Math.max(
            probeSample.getMinRowCount(key), probeFraction * exchange.getRowCount(candidate.side));
    if (candidate.canMatch(key)) {
      buildSamples.forEach(
          (side, sample) -> {
            load.maxBuildBytes += sample.getMaxFraction(key) * getBytes(side);
            if (!isDeduplicated(side)) {
              double rowCount = sample.getMinRowCount(key);
              load.minBuildBytes +=
                  rowCount * exchange.getBytes(side) / Math.max(1, exchange.getRowCount(side));
              load.fanOut *= Math.max(1, rowCount);
              load.hasMoreBuildRows |= rowCount > Math.max(NEGLIGIBLE_ROW_COUNT, probeRowCount);
            }
          });
    }
    return load;
  }

  /** The table's sample does not show that. */
  private boolean isDeduplicated(int buildSide) {
    return Joins.isSemiOrAnti(exchange.getJoinDesc())
        || candidate.lineagesBySide.get(buildSide).stream()
            .anyMatch(lineage -> lineage.detours().contains(ColumnLineage.Detour.GROUPED));
  }

  /** If Hive does not know every side's size, the sides count as equal. */
  private double getBytes(int side) {
    boolean areKnown =
        IntStream.range(0, exchange.getSideCount()).allMatch(other -> exchange.getBytes(other) > 0);
    return areKnown ? exchange.getBytes(side) + ROW_OVERHEAD_BYTES * exchange.getRowCount(side) : 1;
  }
}
