package io.skewjoin.optimizer.rewrite;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;

import io.skewjoin.optimizer.plan.ColumnarPlans;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.shim.HiveShim;
import io.skewjoin.udf.block.ShuffleSchemas;
import io.skewjoin.udf.hashjoin.ShuffleHashJoinDesc;
import io.skewjoin.udf.hashjoin.ShuffleHashJoinOperator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * Replaces a Tez merge join by the plug-in's hash join, whose routers send blocks.
 *
 * <pre>
 * Router ─► ReduceSink ── records ──► Merge Join   =>   Router ─► ReduceSink ── blocks ──► Shuffle Hash Join
 * </pre>
 */
final class ColumnarRewriter {
  private ColumnarRewriter() {}

  static void rewrite(Routers routers) {
    Exchange exchange = routers.exchange;
    exchange.getAllSinks().forEach(routers::getRouter);
    Operator<?> mergeJoin = exchange.getJoin();
    ExprNodeDesc[][] keys =
        IntStream.range(0, exchange.getSideCount())
            .mapToObj(side -> exchange.getKeys(side).toArray(new ExprNodeDesc[0]))
            .toArray(ExprNodeDesc[][]::new);
    Operator<?> hashJoin =
        new ShuffleHashJoinOperator(
            mergeJoin.getCompilationOpContext(),
            new ShuffleHashJoinDesc(exchange.getJoinDesc(), keys),
            ColumnarPlans.createPlan(
                exchange,
                routers.probeSide,
                Objects.requireNonNull(Joins.getKind(exchange.getJoinDesc()))),
            1 - routers.probeSide,
            HiveShim.QUOTES_ROWS_IN_ERRORS);
    routers.copyIdentityOfJoin(hashJoin);
    Operators.replaceParent(Operators.children(mergeJoin), mergeJoin, hashJoin);

    ReduceWork consumer = exchange.getConsumer();
    TableDesc block =
        ShuffleSchemas.createSchema(singletonList(TypeInfoFactory.binaryTypeInfo), false);
    consumer.setReducer(hashJoin);
    // Hive pushes this side's records.
    consumer.setTag(routers.probeSide);
    consumer.setKeyDesc(ShuffleSchemas.createSchema(emptyList(), true));
    consumer.setTagToValueDesc(new ArrayList<>(Arrays.asList(block, block)));
  }
}
