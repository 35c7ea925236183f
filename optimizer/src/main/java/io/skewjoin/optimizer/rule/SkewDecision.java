package io.skewjoin.optimizer.rule;

import static java.util.Collections.emptyList;

import java.util.List;
import javax.annotation.Nullable;

/**
 * What happens to one join: its routes, or why it has none. The rewrite applies this value, and the
 * notices render it.
 */
public final class SkewDecision {
  /** The route that the join's plan is built for. */
  public enum Route {
    NONE,
    /** Hot rows take a MapJoin, and are salted if their key's build rows do not fit. */
    BROADCAST,
    SALTED
  }

  public final Route route;

  /** Why the route is {@code NONE}. */
  public final @Nullable Skip skip;

  /**
   * Why there is no broadcast, if {@link #skip} concerns salting alone or the route is {@code
   * SALTED}.
   */
  public final @Nullable Skip broadcastSkip;

  /** Empty for EXPLAIN, which reads no data. */
  public final List<KeyRoute> keys;

  /** For EXPLAIN, the largest possible count. */
  public final int maxSaltCount;

  /** Whether every probe row with a NULL under {@code =} takes the MapJoin. */
  public final boolean joinsNullKeys;

  /** Why some keys that may be hot are left cold. */
  public final @Nullable Skip partialSkip;

  private SkewDecision(
      Route route,
      @Nullable Skip skip,
      @Nullable Skip broadcastSkip,
      List<KeyRoute> keys,
      int maxSaltCount,
      boolean joinsNullKeys,
      @Nullable Skip partialSkip) {
    this.route = route;
    this.skip = skip;
    this.broadcastSkip = broadcastSkip;
    this.keys = keys;
    this.maxSaltCount = keys.stream().mapToInt(key -> key.saltCount).max().orElse(maxSaltCount);
    this.joinsNullKeys = joinsNullKeys;
    this.partialSkip = partialSkip;
  }

  static SkewDecision skip(Skip skip, @Nullable Skip broadcastSkip) {
    return new SkewDecision(Route.NONE, skip, broadcastSkip, emptyList(), 1, false, null);
  }

  static SkewDecision broadcast(
      List<KeyRoute> keys, int maxSaltCount, boolean joinsNullKeys, @Nullable Skip partialSkip) {
    return new SkewDecision(
        Route.BROADCAST, null, null, keys, maxSaltCount, joinsNullKeys, partialSkip);
  }

  static SkewDecision salt(
      List<KeyRoute> keys, int maxSaltCount, Skip broadcastSkip, @Nullable Skip partialSkip) {
    return new SkewDecision(
        Route.SALTED, null, broadcastSkip, keys, maxSaltCount, false, partialSkip);
  }
}
