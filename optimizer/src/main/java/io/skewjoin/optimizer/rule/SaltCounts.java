package io.skewjoin.optimizer.rule;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Decides over how many reducers each hot key is spread, and whether that helps.
 *
 * <p>Salting adds rows to every other reducer. So it lengthens the longest task if that task's load
 * comes from a key that is not salted.
 */
final class SaltCounts {
  /** A key below this fraction of the mean reducer load stays on its reducer. */
  private static final double MIN_FRACTION_OF_MEAN = 0.25;

  /** The estimates come from samples, so a smaller gain could be a loss. */
  private static final double MAX_LOAD_RATIO = 0.8;

  /** Shuffling a row costs about as much as emitting this many joined rows. */
  private static final int OUTPUT_ROWS_PER_SHUFFLED_ROW = 8;

  private final List<KeyLoad> keys;
  private final int reducerCount;
  private final int maxSaltCount;
  private final boolean isDisjoint;
  private final double hotFraction;

  /** If {@code isDisjoint}, no reducer gets the rows of two salted keys. */
  SaltCounts(List<KeyLoad> keys, int reducerCount, int maxSaltCount, boolean isDisjoint) {
    this.keys = keys;
    this.reducerCount = reducerCount;
    this.maxSaltCount = maxSaltCount;
    this.isDisjoint = isDisjoint;
    hotFraction =
        keys.stream().filter(this::isWorthSalting).mapToDouble(key -> key.probeFraction).sum();
  }

  /**
   * Returns 1 for a key that stays on its reducer. The copies of a key's build rows never cost more
   * than its probe rows or its output do.
   */
  int countSalts(KeyLoad key) {
    if (!isWorthSalting(key)) {
      return 1;
    }
    double affordableCount =
        key.maxBuildBytes > 0
            ? 1 + key.probeBytes * getWorkFactor(key) / key.maxBuildBytes
            : maxSaltCount;
    double availableCount =
        isDisjoint ? reducerCount * key.probeFraction / hotFraction : reducerCount;
    return (int) Math.max(1, Math.min(maxSaltCount, Math.min(affordableCount, availableCount)));
  }

  /** Whether salting lowers the largest reducer input or output, and raises neither. */
  boolean reducesMaxLoad() {
    double inputRatio = estimateLoadRatio(key -> key.probeBytes, key -> key.maxBuildBytes);
    double outputRatio = estimateLoadRatio(key -> key.probeBytes * key.fanOut, key -> 0);
    return Math.max(inputRatio, outputRatio) <= 1
        && Math.min(inputRatio, outputRatio) <= MAX_LOAD_RATIO;
  }

  private boolean isWorthSalting(KeyLoad key) {
    return key.isHot
        && key.probeFraction * getWorkFactor(key) >= MIN_FRACTION_OF_MEAN / reducerCount;
  }

  private static double getWorkFactor(KeyLoad key) {
    return Math.max(1, key.fanOut / OUTPUT_ROWS_PER_SHUFFLED_ROW);
  }

  /** The frequent keys' load on the heaviest reducer, with salting over without. */
  private double estimateLoadRatio(
      ToDoubleFunction<KeyLoad> dividedLoad, ToDoubleFunction<KeyLoad> copiedLoad) {
    double maxKeyLoad = 0;
    double saltedLoad = 0;
    double unsaltedLoad = 0;
    double unsaltedSquares = 0;
    for (KeyLoad key : keys) {
      double load = dividedLoad.applyAsDouble(key) + copiedLoad.applyAsDouble(key);
      maxKeyLoad = Math.max(maxKeyLoad, load);
      int saltCount = countSalts(key);
      if (saltCount > 1) {
        double loadPerSalt =
            dividedLoad.applyAsDouble(key) / saltCount + copiedLoad.applyAsDouble(key);
        saltedLoad = isDisjoint ? Math.max(saltedLoad, loadPerSalt) : saltedLoad + loadPerSalt;
      } else {
        unsaltedLoad += load;
        unsaltedSquares += load * load;
      }
    }
    // A few large keys may hash to one reducer. Many small ones deviate from the mean by about the
    // square root.
    return (saltedLoad + Math.min(unsaltedLoad, 2 * Math.sqrt(unsaltedSquares))) / maxKeyLoad;
  }
}
