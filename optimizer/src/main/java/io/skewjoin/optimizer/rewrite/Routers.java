package io.skewjoin.optimizer.rewrite;

import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.ExchangeLimits;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.Repeatability;
import io.skewjoin.optimizer.rule.Candidate;
import io.skewjoin.optimizer.rule.ColumnarRule;
import io.skewjoin.optimizer.rule.SkewDecision;
import io.skewjoin.udf.routing.RouterDesc;
import io.skewjoin.udf.routing.RouterDesc.Role;
import io.skewjoin.udf.routing.RouterOperator;
import io.skewjoin.udf.routing.RoutingTable;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;

/** Puts a {@link RouterOperator} with one decision's routes before the ReduceSinks of a join. */
public final class Routers {
  final Exchange exchange;
  final int probeSide;
  final SkewDecision decision;
  final ExchangeLimits limits;
  final boolean isColumnar;
  final long[] broadcastLimits;
  private final RoutingTable routes;
  private final boolean[] isHotColumn;
  private final boolean reportsCounters;

  public Routers(
      Exchange exchange,
      Candidate candidate,
      SkewDecision decision,
      ExchangeLimits limits,
      boolean reportsCounters) {
    this.exchange = exchange;
    this.decision = decision;
    this.limits = limits;
    this.reportsCounters = reportsCounters;
    probeSide = candidate.side;
    isColumnar = ColumnarRule.isColumnar(exchange, probeSide, limits);
    broadcastLimits = decision.keys.stream().mapToLong(route -> route.broadcastLimit).toArray();
    routes =
        new RoutingTable(
            decision.keys.stream().map(route -> route.key.getBytes()).toArray(byte[][]::new),
            decision.keys.stream().mapToInt(route -> route.saltCount).toArray(),
            broadcastLimits);
    isHotColumn = new boolean[exchange.getKeys(probeSide).size()];
    candidate.keys.positions.forEach(position -> isHotColumn[position] = true);
  }

  /**
   * Hive's hash join keeps its keys. Its partitions are never merged, so copies of a row stay
   * apart.
   */
  boolean appendsSalt() {
    return Joins.isFullOuter(exchange.getJoinDesc())
        || (decision.maxSaltCount > 1 && !exchange.isHashJoin());
  }

  /** Gives a new join the schema and the row counter of Hive's. */
  void copyIdentityOfJoin(Operator<?> newJoin) {
    newJoin.setSchema(exchange.getJoin().getSchema());
    // EXPLAIN, which has no keys, tells the kinds of join apart by their ids.
    if (!decision.keys.isEmpty()) {
      Operators.copyIdentity(exchange.getJoin(), newJoin);
    }
  }

  /** Returns the router of one of the join's sinks, and inserts it at the first call. */
  Operator<?> getRouter(Operator<ReduceSinkDesc> sink) {
    Operator<?> parent = Operators.parents(sink).get(0);
    if (parent instanceof RouterOperator) {
      return parent;
    }
    if (!exchange.getSinks(probeSide).contains(sink)) {
      return insertRouter(sink, Role.BUILD);
    }
    return insertRouter(
        sink, Repeatability.hasRepeatableOrder(sink) ? Role.PROBE_BY_ROW : Role.PROBE_BY_TASK);
  }

  Operator<?> insertRouter(Operator<ReduceSinkDesc> sink, Role role) {
    JoinDesc join = exchange.getJoinDesc();
    RouterDesc descriptor =
        new RouterDesc(
            role,
            routes,
            sink.getConf(),
            isHotColumn,
            Joins.getNullSafes(join, isHotColumn.length));
    descriptor.maxSaltCount = decision.maxSaltCount;
    descriptor.reducerCount = limits.reducerCount;
    descriptor.isColumnar = isColumnar;
    descriptor.appendsSalt = appendsSalt();
    descriptor.joinsNullKeys = decision.joinsNullKeys;
    descriptor.sentinelColumns =
        Joins.isFullOuter(join)
            ? Joins.getValueColumnsInOn(join, probeSide, exchange.getSinkDesc(probeSide))
            : null;
    descriptor.counterSuffix = reportsCounters ? exchange.getName() : null;
    Operator<?> router = new RouterOperator(sink.getCompilationOpContext(), descriptor);
    Operators.insertBefore(sink, router);
    return router;
  }
}
