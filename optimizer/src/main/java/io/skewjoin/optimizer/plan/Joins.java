package io.skewjoin.optimizer.plan;

import io.skewjoin.udf.hashjoin.JoinKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hive.ql.optimizer.MapJoinProcessor;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;

/** Reads a join's descriptor. An input's position in the join is its side. */
public final class Joins {
  /** {@code JoinDesc.ANTI_JOIN}, which Hive 3 lacks. */
  private static final int ANTI_JOIN = 6;

  private Joins() {}

  public static int sideCount(JoinDesc join) {
    return join.getTagOrder().length;
  }

  public static boolean isFullOuter(JoinDesc join) {
    return hasType(join, JoinDesc.FULL_OUTER_JOIN);
  }

  /** Whether a probe row gives at most one output row. */
  public static boolean isSemiOrAnti(JoinDesc join) {
    return hasType(join, JoinDesc.LEFT_SEMI_JOIN) || hasType(join, ANTI_JOIN);
  }

  /** Whether each output row holds exactly one row of the side. */
  public static boolean drivesOutput(JoinDesc join, int side) {
    return MapJoinProcessor.getBigTableCandidates(join.getConds()).contains(side);
  }

  /**
   * Whether the side's rows may be joined in separate parts. A full outer join needs sentinel rows
   * for that.
   */
  public static boolean canBeProbeSide(JoinDesc join, int side) {
    return drivesOutput(join, side) || (isFullOuter(join) && sideCount(join) == 2);
  }

  /** The side's part of the output, in terms of the side's input. */
  public static List<ExprNodeDesc> outputsOf(JoinDesc join, int side) {
    return join.getExprs().getOrDefault((byte) side, Collections.emptyList());
  }

  /** As {@link #outputsOf}, by the names of the output columns. */
  public static Map<String, ExprNodeDesc> namedOutputsOf(JoinDesc join, int side) {
    List<String> names = join.getOutputColumnNames();
    return Expressions.byName(
        "", names.subList(firstOutputOf(join, side), names.size()), outputsOf(join, side));
  }

  /** A reference to each output column, by its name. */
  public static Map<String, ExprNodeDesc> outputColumns(JoinDesc join) {
    Map<String, ExprNodeDesc> columns = new LinkedHashMap<>();
    for (int side = 0; side < sideCount(join); side++) {
      namedOutputsOf(join, side)
          .forEach(
              (name, value) -> columns.put(name, Expressions.column(name, value.getTypeInfo())));
    }
    return columns;
  }

  public static int firstOutputOf(JoinDesc join, int side) {
    int first = 0;
    for (int i = 0; join.getTagOrder()[i] != side; i++) {
      first += outputsOf(join, join.getTagOrder()[i]).size();
    }
    return first;
  }

  /** The ON conjuncts that read this side alone. Hive evaluates none without a filter map. */
  public static List<ExprNodeDesc> filtersOf(JoinDesc join, int side) {
    return join.getFilterMap() == null || join.getFilterMap()[side] == null
        ? new ArrayList<>()
        : Operators.require(join.getFilters(), (byte) side);
  }

  /** The other ON conjuncts that are not keys, in terms of the output. */
  public static List<ExprNodeDesc> residualsOf(JoinDesc join) {
    return join.getResidualFilterExprs() == null
        ? new ArrayList<>()
        : join.getResidualFilterExprs();
  }

  /** All ON conjuncts that are not keys. */
  public static List<ExprNodeDesc> getConjuncts(JoinDesc join) {
    List<ExprNodeDesc> conjuncts = new ArrayList<>(residualsOf(join));
    IntStream.range(0, sideCount(join)).forEach(side -> conjuncts.addAll(filtersOf(join, side)));
    return conjuncts;
  }

  /** The indexes of the side's value columns that ON reads. */
  public static int[] getValueColumnsInOn(JoinDesc join, int side, ReduceSinkDesc sink) {
    Map<String, ExprNodeDesc> outputs = namedOutputsOf(join, side);
    outputs.keySet().retainAll(Expressions.columnsOf(residualsOf(join)).keySet());
    List<ExprNodeDesc> expressions = new ArrayList<>(filtersOf(join, side));
    expressions.addAll(outputs.values());
    Set<String> names = Expressions.columnsOf(expressions).keySet();
    List<String> valueNames = sink.getOutputValueColumnNames();
    return IntStream.range(0, valueNames.size())
        .filter(index -> names.contains("VALUE." + valueNames.get(index)))
        .toArray();
  }

  public static boolean hasNullSafeKey(JoinDesc join) {
    return ArrayUtils.contains(join.getNullSafes(), true);
  }

  public static boolean isNullSafe(JoinDesc join, int key) {
    return join.getNullSafes() != null && join.getNullSafes()[key];
  }

  public static boolean[] getNullSafes(JoinDesc join, int keyCount) {
    return join.getNullSafes() == null ? new boolean[keyCount] : join.getNullSafes().clone();
  }

  /** The type of a binary join whose probe side {@link #canBeProbeSide}. Null for a UNIQUEJOIN. */
  public static @Nullable JoinKind getKind(JoinDesc join) {
    switch (join.getConds()[0].getType()) {
      case JoinDesc.INNER_JOIN:
        return JoinKind.INNER;
      case JoinDesc.LEFT_OUTER_JOIN:
      case JoinDesc.RIGHT_OUTER_JOIN:
        return JoinKind.OUTER;
      case JoinDesc.FULL_OUTER_JOIN:
        return JoinKind.FULL_OUTER;
      case JoinDesc.LEFT_SEMI_JOIN:
        return JoinKind.SEMI;
      case ANTI_JOIN:
        return JoinKind.ANTI;
      default:
        return null;
    }
  }

  private static boolean hasType(JoinDesc join, int type) {
    return Arrays.stream(join.getConds()).anyMatch(on -> on.getType() == type);
  }
}
