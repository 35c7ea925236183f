package io.skewjoin.optimizer.stats;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** An item that was picked for a sample. */
final class Pick<T> {
  final T item;

  /** How many of the sample's evenly spaced offsets fell in it; at least 1. */
  final int offsetCount;

  /** How many items of its size it stands for. */
  final double weight;

  private Pick(T item, int offsetCount, double weight) {
    this.item = item;
    this.offsetCount = offsetCount;
    this.weight = weight;
  }

  /**
   * Picks all items if there are enough offsets, and else each with a chance that suits its size.
   */
  static <T> List<Pick<T>> spread(List<T> items, ToLongFunction<T> sizeOf, int totalOffsetCount) {
    double step = items.stream().mapToDouble(item -> size(item, sizeOf)).sum() / totalOffsetCount;
    boolean all = items.size() <= totalOffsetCount;
    List<Pick<T>> picks = new ArrayList<>();
    double end = 0;
    for (T item : items) {
      double start = end;
      end += size(item, sizeOf);
      int offsetCount = (int) (Math.round(end / step) - Math.round(start / step));
      if (all || offsetCount > 0) {
        picks.add(
            new Pick<>(
                item, Math.max(1, offsetCount), all ? 1 : Math.max(1, step / (end - start))));
      }
    }
    return picks;
  }

  private static <T> double size(T item, ToLongFunction<T> sizeOf) {
    return (double) Math.max(1, sizeOf.applyAsLong(item));
  }
}
