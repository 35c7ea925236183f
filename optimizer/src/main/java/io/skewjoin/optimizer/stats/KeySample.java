package io.skewjoin.optimizer.stats;

import static java.util.Collections.emptyList;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** The result of sampling one side, or of evaluating a hint's literal values. */
public final class KeySample {
  /** The most keys that a sample lists, unless {@code skewjoin.topk} is higher. */
  public static final int MAX_KEY_COUNT = 1000;

  public static final KeySample EMPTY = new KeySample(emptyList(), 0, null);

  /** Most frequent first. */
  public final List<HotKey> keys;

  /** The sample's own estimate of the side's rows, which stale statistics do not affect. */
  private final double rowCount;

  /** Why there are no keys, such as "finding hot keys failed (IOException)". */
  public final @Nullable String failure;

  private final Map<ByteBuffer, Double> fractionById = new HashMap<>();

  public KeySample(List<HotKey> keys, double rowCount, @Nullable String failure) {
    this.keys = keys;
    this.rowCount = rowCount;
    this.failure = failure;
    keys.forEach(key -> fractionById.put(key.getId(), key.getFraction()));
  }

  /** 0 if the sample does not list the key. */
  public double getFraction(HotKey key) {
    return fractionById.getOrDefault(key.getId(), 0.0);
  }

  /** A key that is not listed is no more frequent than the last one that is. */
  public double getMaxFraction(HotKey key) {
    return keys.isEmpty() ? 1 : Math.max(getFraction(key), getLastFraction());
  }

  /** In a full list, the last key's fraction is what any key gets by chance. */
  public double getMinRowCount(HotKey key) {
    return rowCount
        * Math.max(0, getFraction(key) - (keys.size() < MAX_KEY_COUNT ? 0 : getLastFraction()));
  }

  private double getLastFraction() {
    return keys.get(keys.size() - 1).getFraction();
  }
}
