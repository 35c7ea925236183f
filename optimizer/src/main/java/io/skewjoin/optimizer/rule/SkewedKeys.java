package io.skewjoin.optimizer.rule;

import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.hint.Column;
import io.skewjoin.optimizer.hint.Scan;
import io.skewjoin.optimizer.plan.ColumnLineage;
import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.stats.LiteralKeys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;

/** Which of a join's keys are skewed, and where their hot values are to come from. */
public final class SkewedKeys {
  /** Positions among the join's keys. */
  public final SortedSet<Integer> positions;

  /** The scans that give all of these keys. Empty if the keys are computed from none. */
  public final List<ColumnLineage> lineages;

  /** Null if the hot keys are to be sampled. */
  public final @Nullable LiteralKeys literals;

  /** The alias's columns that a hint would list these keys' values for. Empty if there are none. */
  public final List<String> columnNames;

  SkewedKeys(
      SortedSet<Integer> positions,
      List<ColumnLineage> lineages,
      @Nullable LiteralKeys literals,
      List<String> columnNames) {
    this.positions = positions;
    this.lineages = lineages;
    this.literals = literals;
    this.columnNames = columnNames;
  }

  /**
   * The most keys that one lineage gives from the named columns, or from any if none is named.
   *
   * @param visible the columns of the alias
   */
  static Optional<SkewedKeys> of(
      List<ColumnLineage> lineages, List<Column> named, List<Column> visible) {
    return lineages.stream()
        .filter(lineage -> !positionsOf(lineage, named).isEmpty())
        .max(
            Comparator.<ColumnLineage>comparingInt(lineage -> positionsOf(lineage, named).size())
                .thenComparingLong(ColumnLineage::rows))
        .map(
            best -> {
              SortedSet<Integer> positions = positionsOf(best, named);
              List<ColumnLineage> complete = new ArrayList<>(lineages);
              complete.removeIf(lineage -> !lineage.keys().keySet().containsAll(positions));
              return new SkewedKeys(positions, complete, null, namesOf(best, positions, visible));
            });
  }

  /** The first keys of a side whose keys no table column explains, such as an aggregate's. */
  static SkewedKeys untraced(int count) {
    SortedSet<Integer> positions = new TreeSet<>();
    while (positions.size() < count) {
      positions.add(positions.size());
    }
    return new SkewedKeys(positions, Collections.emptyList(), null, Collections.emptyList());
  }

  public boolean mayBeNullPadded() {
    return lineages.stream()
        .anyMatch(lineage -> lineage.detours().contains(ColumnLineage.Detour.NULL_PADDED));
  }

  /** The table columns that a key reads, as {@link Column#sources} names them. */
  public static List<String> sourcesOf(ColumnLineage lineage, ExprNodeDesc key) {
    return Expressions.columnNames(key).stream()
        .map(column -> Column.source(Scan.tableOf(lineage.scan()), column))
        .collect(toList());
  }

  private static SortedSet<Integer> positionsOf(ColumnLineage lineage, List<Column> named) {
    SortedSet<Integer> positions = new TreeSet<>();
    lineage
        .keys()
        .forEach(
            (position, key) -> {
              List<String> sources = sourcesOf(lineage, key);
              if (named.isEmpty()
                  || named.stream()
                      .anyMatch(column -> !Collections.disjoint(column.sources(), sources))) {
                positions.add(position);
              }
            });
    return positions;
  }

  private static List<String> namesOf(
      ColumnLineage lineage, SortedSet<Integer> positions, List<Column> visible) {
    List<String> names = new ArrayList<>();
    for (int position : positions) {
      ExprNodeDesc key = Operators.require(lineage.keys(), position);
      visible.stream()
          .filter(column -> column.isPlain() && ExprNodeDescUtils.getColumnExpr(key) != null)
          .filter(column -> column.sources().containsAll(sourcesOf(lineage, key)))
          .findFirst()
          .ifPresent(column -> names.add(column.name()));
    }
    return new TreeSet<>(names).size() == positions.size() ? names : Collections.emptyList();
  }
}
