package io.skewjoin.optimizer.rewrite;

import io.skewjoin.optimizer.plan.ColumnarPlans;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.shim.HiveShim;
import io.skewjoin.udf.hashjoin.BroadcastHashJoinOperator;
import io.skewjoin.udf.hashjoin.JoinPlan;
import io.skewjoin.udf.join.BroadcastJoinOperator;
import io.skewjoin.udf.join.HotFileSink;
import io.skewjoin.udf.join.TaskNumbering;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.LimitOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.JoinCondDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;

/** Builds the hot branch of one probe-side ReduceSink, for either engine. */
final class BroadcastRewriter {
  private final Routers routers;
  private final Exchange exchange;

  BroadcastRewriter(Routers routers) {
    this.routers = routers;
    exchange = routers.exchange;
  }

  /**
   * Adds the MapJoin and a copy of the shuffle join's downstream operators, which Hive never
   * vectorizes.
   *
   * @param filesBySide each build side's broadcast on MapReduce
   * @param keepsLimits false to leave out the per-task limits, which a final limit always follows
   */
  Operator<MapJoinDesc> addHotBranch(
      Operator<ReduceSinkDesc> probeSink,
      Map<Integer, FetchWork> filesBySide,
      TaskNumbering numbering,
      boolean keepsLimits) {
    Operator<?> shuffleJoin = exchange.getJoin();
    Operator<MapJoinDesc> mapJoin = createMapJoin(filesBySide);
    routers.copyIdentityOfJoin(mapJoin);
    Operators.link(routers.getRouter(probeSink), mapJoin);

    Set<Operator<?>> originals = exchange.getDownstream();
    Map<Operator<?>, Operator<?>> copies = new HashMap<>();
    copies.put(shuffleJoin, mapJoin);
    originals.forEach(original -> copies.put(original, copy(original, numbering, keepsLimits)));
    for (Operator<?> original : originals) {
      for (Operator<?> parent : Operators.parents(original)) {
        // Any other parent stands for the hash table of a later MapJoin.
        Operators.link(
            copies.computeIfAbsent(parent, placeholder -> Operators.copy(placeholder)),
            Operators.require(copies, original));
      }
    }
    return mapJoin;
  }

  private Operator<MapJoinDesc> createMapJoin(Map<Integer, FetchWork> filesBySide) {
    CompilationOpContext context = exchange.getJoin().getCompilationOpContext();
    MapJoinDesc descriptor = createMapJoinDesc();
    if (!routers.isColumnar) {
      return new BroadcastJoinOperator(
          context,
          descriptor,
          routers.broadcastLimits,
          filesBySide,
          HiveShim.QUOTES_ROWS_IN_ERRORS);
    }
    JoinPlan plan =
        ColumnarPlans.createPlan(
            exchange, routers.probeSide, Objects.requireNonNull(Joins.getKind(descriptor)));
    return new BroadcastHashJoinOperator(
        context, descriptor, plan, routers.broadcastLimits, HiveShim.QUOTES_ROWS_IN_ERRORS);
  }

  private static Operator<?> copy(
      Operator<?> original, TaskNumbering numbering, boolean keepsLimits) {
    Operator<?> copy = Operators.copy(original);
    if (original instanceof FileSinkOperator) {
      copy = new HotFileSink((FileSinkOperator) copy, numbering);
    } else if (original instanceof LimitOperator && !keepsLimits) {
      copy = OperatorFactory.get(original.getCompilationOpContext(), new SelectDesc(true));
    }
    copy.setSchema(original.getSchema());
    Operators.copyIdentity(original, copy);
    return copy;
  }

  /** It reads the same records as the shuffle join, so it has the same expressions. */
  private MapJoinDesc createMapJoinDesc() {
    JoinDesc join = Operators.copy(exchange.getJoin()).getConf();
    int probeSide = routers.probeSide;
    Map<Byte, List<ExprNodeDesc>> keys = new HashMap<>();
    List<TableDesc> valueSchemas = new ArrayList<>();
    for (int side = 0; side < exchange.getSideCount(); side++) {
      keys.put((byte) side, Operators.receivedKeys(exchange.getSinkDesc(side)));
      valueSchemas.add(exchange.getSinkDesc(side).getValueSerializeInfo());
    }
    // The shuffle join emits a full outer join's unmatched build rows.
    JoinCondDesc[] conditions =
        Joins.isFullOuter(join)
            ? new JoinCondDesc[] {
              new JoinCondDesc(
                  0, 1, probeSide == 0 ? JoinDesc.LEFT_OUTER_JOIN : JoinDesc.RIGHT_OUTER_JOIN)
            }
            : join.getConds();
    MapJoinDesc mapJoin =
        new MapJoinDesc(
            keys,
            exchange.getConsumer().getKeyDesc(),
            join.getExprs(),
            valueSchemas,
            new ArrayList<>(valueSchemas),
            join.getOutputColumnNames(),
            probeSide,
            conditions,
            join.getFilters(),
            join.getNoOuterJoin(),
            null,
            null,
            0);
    mapJoin.setNullSafes(join.getNullSafes());
    mapJoin.setFilterMap(join.getFilterMap());
    mapJoin.setResidualFilterExprs(join.getResidualFilterExprs());
    mapJoin.setStatistics(join.getStatistics());
    mapJoin.setRuntimeStatsTmpDir(join.getRuntimeStatsTmpDir());
    return mapJoin;
  }
}
