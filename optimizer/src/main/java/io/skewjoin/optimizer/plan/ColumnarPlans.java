package io.skewjoin.optimizer.plan;

import io.skewjoin.udf.block.BlockSchema;
import io.skewjoin.udf.block.ShuffleSchemas;
import io.skewjoin.udf.hashjoin.JoinKind;
import io.skewjoin.udf.hashjoin.JoinPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Describes a shuffle join in the terms of the columnar path. */
public final class ColumnarPlans {
  private ColumnarPlans() {}

  /**
   * Whether equal objects have equal encodings. Hive's operators disagree about NaN and the two
   * zeros.
   */
  public static boolean hasExactEquality(ExprNodeDesc key) {
    return key.getTypeInfo() instanceof PrimitiveTypeInfo
        && !key.getTypeString().matches("float|double");
  }

  /** Whether each output of the binary join is one of its shuffled columns. */
  public static boolean outputsShuffledColumns(Exchange exchange) {
    return IntStream.range(0, exchange.getSideCount())
        .allMatch(
            side ->
                Joins.outputsOf(exchange.getJoinDesc(), side).stream()
                    .allMatch(output -> findBlockColumn(exchange, side, output) >= 0));
  }

  /** The plan has its own copies of the expressions. {@code kind} replaces the join's type. */
  public static JoinPlan createPlan(Exchange exchange, int probeSide, JoinKind kind) {
    JoinDesc join = Operators.copy(exchange.getJoin()).getConf();
    JoinPlan plan = new JoinPlan();
    plan.kind = kind;
    plan.keySchema = exchange.getConsumer().getKeyDesc();
    plan.isNullSafe = Joins.getNullSafes(join, exchange.getKeys(probeSide).size());
    plan.residuals.addAll(Joins.residualsOf(join));
    plan.outputNames = join.getOutputColumnNames().toArray(new String[0]);
    plan.isProbeOutput = new boolean[plan.outputNames.length];
    plan.outputColumns = new int[plan.outputNames.length];
    for (int side = 0; side < exchange.getSideCount(); side++) {
      JoinPlan.Side input = side == probeSide ? plan.probe : plan.build;
      input.valueSchema = exchange.getConsumer().getTagToValueDesc().get(side);
      input.filters.addAll(Joins.filtersOf(join, side));
      int index = Joins.firstOutputOf(join, side);
      for (ExprNodeDesc output : Joins.outputsOf(join, side)) {
        plan.isProbeOutput[index] = side == probeSide;
        plan.outputColumns[index++] = findBlockColumn(exchange, side, output);
      }
    }
    return plan;
  }

  /** A reference to each output column, with the type that its block holds. */
  public static Map<String, ExprNodeDesc> getOutputColumns(JoinPlan plan) {
    List<TypeInfo> probeTypes = BlockSchema.getTypes(plan.keySchema, plan.probe.valueSchema);
    List<TypeInfo> buildTypes = BlockSchema.getTypes(plan.keySchema, plan.build.valueSchema);
    Map<String, ExprNodeDesc> columns = new LinkedHashMap<>();
    for (int index = 0; index < plan.outputNames.length; index++) {
      String name = plan.outputNames[index];
      columns.put(
          name,
          Expressions.column(
              name,
              (plan.isProbeOutput[index] ? probeTypes : buildTypes)
                  .get(plan.outputColumns[index])));
    }
    return columns;
  }

  /** Returns -1 if the expression is not a shuffled column. */
  private static int findBlockColumn(Exchange exchange, int side, ExprNodeDesc expression) {
    List<String> names = new ArrayList<>();
    Arrays.stream(ShuffleSchemas.getNames(exchange.getConsumer().getKeyDesc()))
        .forEach(name -> names.add("KEY." + name));
    names.add("salt");
    Arrays.stream(ShuffleSchemas.getNames(exchange.getConsumer().getTagToValueDesc().get(side)))
        .forEach(name -> names.add("VALUE." + name));
    return expression instanceof ExprNodeColumnDesc
        ? names.indexOf(((ExprNodeColumnDesc) expression).getColumn())
        : -1;
  }
}
