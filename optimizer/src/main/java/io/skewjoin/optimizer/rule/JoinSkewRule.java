package io.skewjoin.optimizer.rule;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.ExchangeLimits;
import io.skewjoin.optimizer.plan.Repeatability;
import io.skewjoin.optimizer.plan.Settings;
import io.skewjoin.optimizer.rule.SkewDecision.Route;
import io.skewjoin.optimizer.stats.KeyStatistics;
import io.skewjoin.udf.routing.RoutingTable;
import io.skewjoin.udf.routing.Salts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import javax.annotation.Nullable;

/**
 * Decides the routes of one join's hot keys. It changes nothing, and reads data only through {@link
 * KeyStatistics}.
 *
 * <p>A shuffle sends all rows of a key to one reducer. A broadcast joins a hot key's rows in the
 * tasks that read them, so they are never sorted or shuffled; it is the default wherever {@link
 * RouteRestrictions} admit it. Salting spreads them over several reducers, and serves the rest. Any
 * set of hot keys and any choice of routes gives the same rows, so a wrong estimate costs only
 * time.
 */
public final class JoinSkewRule {
  /** With this many reducers for each probe task, salting spreads the work better. */
  private static final int MAX_REDUCERS_PER_PROBE_TASK = 4;

  /** A broadcast that takes less of the hot rows is not worth the probe tasks' wait. */
  private static final double MIN_BROADCAST_FRACTION = 0.25;

  private final Candidate candidate;
  private final Exchange exchange;
  private final ExchangeLimits limits;
  private final Settings settings;
  private final TestRoute testRoute;
  private final RouteRestrictions restrictions;
  private final @Nullable Skip broadcastSkip;
  private final @Nullable Skip saltingSkip;

  /** {@code exchange} is the candidate's, with any sinks that earlier rewrites have added. */
  public JoinSkewRule(
      Candidate candidate,
      Exchange exchange,
      ExchangeLimits limits,
      Settings settings,
      TestRoute testRoute) {
    this.candidate = candidate;
    this.exchange = exchange;
    this.limits = limits;
    this.settings = settings;
    this.testRoute = testRoute;
    restrictions = new RouteRestrictions(exchange, candidate.side, limits);
    broadcastSkip = restrictions.findSkipOfBroadcast().orElse(null);
    saltingSkip = restrictions.findSkipOfSalting().orElse(null);
  }

  /**
   * For EXPLAIN: the decision if there are hot keys with few build rows, as far as the plan tells.
   */
  public SkewDecision preview() {
    Optional<Skip> skip = restrictions.findSkipOfBothRoutes();
    if (skip.isPresent()) {
      return SkewDecision.skip(skip.get(), null);
    }
    Skip reasonToSalt = findReasonToSalt();
    if (reasonToSalt == null) {
      return SkewDecision.broadcast(emptyList(), getMaxSaltCount(), false, null);
    }
    return saltingSkip == null
        ? SkewDecision.salt(emptyList(), getMaxSaltCount(), reasonToSalt, null)
        : SkewDecision.skip(saltingSkip, reasonToSalt);
  }

  public SkewDecision decide(KeyStatistics statistics) {
    SkewDecision preview = preview();
    if (preview.route == Route.NONE) {
      return preview;
    }
    HotKeySelection hot = new HotKeySelection(candidate, statistics, limits.reducerCount, settings);
    if (hot.keys.isEmpty()) {
      return SkewDecision.skip(Objects.requireNonNull(hot.skip), null);
    }
    List<KeyLoad> loads =
        new KeyLoadEstimator(candidate, statistics::getSample).estimateLoads(hot.keys);
    if (preview.broadcastSkip != null) {
      SkewDecision salted = trySalting(hot, loads, preview.broadcastSkip);
      // A hint still gets what the few probe tasks can take.
      if (salted.route == Route.SALTED
          || broadcastSkip != null
          || !(candidate.isHinted || testRoute.prefersSalting())) {
        return salted;
      }
    }
    SkipReason reasonToSalt =
        loads.get(0).hasMoreBuildRows ? SkipReason.MORE_BUILD_ROWS : SkipReason.LARGE_BUILD_ROWS;
    return tryBroadcast(hot, loads).orElseGet(() -> trySalting(hot, loads, new Skip(reasonToSalt)));
  }

  private @Nullable Skip findReasonToSalt() {
    if (broadcastSkip != null || saltingSkip != null) {
      return broadcastSkip;
    }
    if (testRoute.prefersSalting()) {
      return new Skip(SkipReason.TEST_ROUTE);
    }
    return limits.reducerCount >= MAX_REDUCERS_PER_PROBE_TASK * limits.probeTaskCount
        ? new Skip(SkipReason.FEW_PROBE_TASKS)
        : null;
  }

  private SkewDecision trySalting(HotKeySelection hot, List<KeyLoad> loads, Skip reasonToSalt) {
    if (saltingSkip != null) {
      return SkewDecision.skip(saltingSkip, reasonToSalt);
    }
    ToIntFunction<KeyLoad> saltCounts = countSalts(loads);
    List<KeyRoute> routes =
        loads.stream()
            .map(
                load ->
                    new KeyRoute(load.key, saltCounts.applyAsInt(load), RoutingTable.NO_BROADCAST))
            .filter(route -> route.saltCount > 1)
            .collect(toList());
    return routes.isEmpty()
        ? SkewDecision.skip(new Skip(SkipReason.NO_GAIN), reasonToSalt)
        : SkewDecision.salt(routes, 1, reasonToSalt, hot.skip);
  }

  /** Empty if the keys whose build rows fit have too few of the hot rows. */
  private Optional<SkewDecision> tryBroadcast(HotKeySelection hot, List<KeyLoad> loads) {
    ToIntFunction<KeyLoad> saltCounts = countSalts(loads);
    List<KeyLoad> hotLoads = loads.subList(0, hot.keys.size());
    int keyCount = countKeysForProbeTasks(hotLoads);
    double totalFraction =
        hotLoads.subList(0, keyCount).stream().mapToDouble(load -> load.probeFraction).sum();

    List<KeyRoute> routes = new ArrayList<>();
    double broadcastWeight = 0;
    for (KeyLoad load : hotLoads.subList(0, keyCount)) {
      // Half of the memory is divided equally, and half by the keys' probe rows.
      double weight = totalFraction > 0 ? load.probeFraction / totalFraction : 1.0 / keyCount;
      long limit = (long) (limits.broadcastBytes * (weight + 1.0 / keyCount) / 2);
      if (testRoute == TestRoute.MIX_ROUTES && routes.size() % 2 == 1) {
        limit = 0;
      } else if (load.minBuildBytes > limit || load.hasMoreBuildRows) {
        limit = RoutingTable.NO_BROADCAST;
      }
      broadcastWeight += limit == RoutingTable.NO_BROADCAST ? 0 : weight;
      // A key with no route stays cold, or a full outer join would shuffle its build rows twice.
      if (limit != RoutingTable.NO_BROADCAST || saltCounts.applyAsInt(load) > 1) {
        routes.add(new KeyRoute(load.key, saltCounts.applyAsInt(load), limit));
      }
    }
    boolean joinsNullKeys = limits.probeTaskCount > 1 || limits.reducerCount == 1;
    Skip partialSkip = keyCount < hotLoads.size() ? new Skip(SkipReason.FEW_PROBE_TASKS) : hot.skip;
    return broadcastWeight >= MIN_BROADCAST_FRACTION
        ? Optional.of(SkewDecision.broadcast(routes, 1, joinsNullKeys, partialSkip))
        : Optional.empty();
  }

  /**
   * How many of the first keys the probe tasks can take, with none doing more than Hive's largest
   * reducer.
   */
  private int countKeysForProbeTasks(List<KeyLoad> loads) {
    if (limits.probeTaskCount >= limits.reducerCount) {
      return loads.size();
    }
    double maxFraction = Math.max(1.0 / limits.reducerCount, loads.get(0).probeFraction);
    double totalFraction = loads.get(0).probeFraction;
    int keyCount = 1;
    for (; keyCount < loads.size() && limits.probeTaskCount > 1; keyCount++) {
      totalFraction += loads.get(keyCount).probeFraction;
      if (totalFraction / limits.probeTaskCount > maxFraction) {
        break;
      }
    }
    return keyCount;
  }

  private ToIntFunction<KeyLoad> countSalts(List<KeyLoad> loads) {
    if (testRoute.saltsEveryKey()) {
      return load -> load.isHot ? getMaxSaltCount() : 1;
    }
    // A task that cannot repeat its row order takes one salt for each key.
    boolean saltsByRow =
        exchange.getSinks(candidate.side).stream().allMatch(Repeatability::hasRepeatableOrder);
    int maxSaltCount =
        Math.min(getMaxSaltCount(), saltsByRow ? Integer.MAX_VALUE : limits.probeTaskCount);
    // Each reducer opens the partitions of one more key at most.
    SaltCounts counts =
        new SaltCounts(
            loads, limits.reducerCount, maxSaltCount, restrictions.writesDynamicPartitions());
    // Hive's hash join cannot spill the copies.
    boolean fitsInMemory =
        !exchange.isHashJoin()
            || loads.stream()
                    .filter(load -> counts.countSalts(load) > 1)
                    .mapToDouble(load -> load.maxBuildBytes)
                    .sum()
                <= limits.broadcastBytes;
    return fitsInMemory && counts.reducesMaxLoad() ? counts::countSalts : load -> 1;
  }

  private int getMaxSaltCount() {
    return saltingSkip == null ? Math.min(limits.reducerCount, Salts.MAX_COUNT) : 1;
  }
}
