package io.skewjoin.optimizer.rewrite;

import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.shim.HiveShim;
import io.skewjoin.udf.routing.Salts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * Gives a shuffle join the salt as one more key column.
 *
 * <pre>
 * probe ─► ReduceSink(k) ─┐                probe ─► ReduceSink(k, one salt) ──┐
 *                         Join(k)   =>                                        Join(k, salt)
 * build ─► ReduceSink(k) ─┘                build ─► ReduceSink(k, each salt) ─┘
 * </pre>
 *
 * <p>Every probe row meets one copy of each matching build row.
 */
final class SaltingRewriter {
  private static final String SALT_COLUMN = "_salt";
  private static final TypeInfo SALT_TYPE = TypeInfoFactory.getPrimitiveTypeInfo(Salts.TYPE);

  private SaltingRewriter() {}

  static void rewrite(Routers routers) {
    Exchange exchange = routers.exchange;
    exchange.getAllSinks().forEach(routers::getRouter);
    if (!routers.appendsSalt()) {
      return;
    }
    exchange.getConsumer().setKeyDesc(addSaltColumn(exchange.getConsumer().getKeyDesc()));
    Operators.setDescriptor(
        exchange.getJoin(), addSaltKey(Operators.copy(exchange.getJoin()).getConf()));
    if (Joins.isFullOuter(exchange.getJoinDesc())) {
      addSentinelFilter(exchange.getJoin(), routers.probeSide);
    }
  }

  /** Returns a copy, since the sinks serialize their keys by the original. */
  private static TableDesc addSaltColumn(TableDesc key) {
    Properties schema = new Properties();
    schema.putAll(key.getProperties());
    append(
        schema,
        serdeConstants.LIST_COLUMNS,
        schema.getProperty(serdeConstants.COLUMN_NAME_DELIMITER, ",") + SALT_COLUMN);
    append(schema, serdeConstants.LIST_COLUMN_TYPES, "," + Salts.TYPE);
    append(schema, serdeConstants.SERIALIZATION_SORT_ORDER, "+");
    // With NULLs first, the not-null marker is the one that RecordInput writes.
    append(schema, serdeConstants.SERIALIZATION_NULL_SORT_ORDER, "a");
    return new TableDesc(key.getInputFileFormatClass(), key.getOutputFileFormatClass(), schema);
  }

  private static void append(Properties schema, String name, String suffix) {
    schema.setProperty(name, schema.getProperty(name) + suffix);
  }

  /** The join compares whole shuffle keys, with arrays that it sizes by these fields. */
  private static JoinDesc addSaltKey(JoinDesc join) {
    if (join.getNullSafes() != null) {
      join.setNullSafes(ArrayUtils.add(join.getNullSafes(), false));
    }
    if (join instanceof MapJoinDesc) {
      ExprNodeDesc salt = Expressions.column(SALT_COLUMN, SALT_TYPE);
      ((MapJoinDesc) join)
          .getKeys()
          .replaceAll(
              (side, keys) -> Stream.concat(keys.stream(), Stream.of(salt)).collect(toList()));
    }
    return join;
  }

  /**
   * In a full outer join, only a hot key's sentinel group may emit its build rows as unmatched, and
   * that group emits nothing else. Its salt is negative, and a real hot row's is positive.
   */
  private static void addSentinelFilter(CommonJoinOperator<?> operator, int probeSide) {
    JoinDesc join = operator.getConf();
    Map<String, ExprNodeDesc> originalColumns = Joins.outputColumns(join);
    ExprNodeDesc coldSalt = new ExprNodeConstantDesc(SALT_TYPE, Salts.COLD);
    ExprNodeDesc predicate =
        Expressions.call(
            "coalesce",
            Expressions.call(">=", addSaltOutput(join, probeSide), coldSalt),
            Expressions.call("<=", addSaltOutput(join, 1 - probeSide), coldSalt));
    List<Operator<?>> children = Operators.children(operator);
    Operator<?> filter = Operators.append(operator, new FilterDesc(predicate, false));
    Operator<?> select = Operators.select(filter, originalColumns);
    Operators.replaceParent(children, operator, select);
    // All such joins of a job share two row counters.
    HiveShim.setOperatorId(filter, "FIL_SENTINELS");
    HiveShim.setOperatorId(select, "SEL_SENTINELS");
  }

  /** Returns the new output column, which is NULL where the side is absent. */
  private static ExprNodeDesc addSaltOutput(JoinDesc join, int side) {
    String name = SALT_COLUMN + side;
    List<ExprNodeDesc> outputs = new ArrayList<>(Joins.outputsOf(join, side));
    join.getOutputColumnNames().add(Joins.firstOutputOf(join, side) + outputs.size(), name);
    if (join instanceof MapJoinDesc) {
      Operators.require(((MapJoinDesc) join).getRetainList(), (byte) side).add(outputs.size());
    }
    outputs.add(Expressions.column("KEY." + SALT_COLUMN, SALT_TYPE));
    join.getExprs().put((byte) side, outputs);
    return Expressions.column(name, SALT_TYPE);
  }
}
