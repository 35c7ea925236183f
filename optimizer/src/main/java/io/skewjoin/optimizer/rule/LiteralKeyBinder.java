package io.skewjoin.optimizer.rule;

import io.skewjoin.optimizer.hint.Column;
import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.Literal;
import io.skewjoin.optimizer.hint.Scan;
import io.skewjoin.optimizer.plan.ColumnLineage;
import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.PlanningBudget;
import io.skewjoin.optimizer.stats.LiteralKeys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Restates a join's keys in terms of a hint's columns, with the join's own expressions and casts:
 * for {@code upper(a.s) = b.s}, the literal {@code 'x'} makes {@code 'X'} hot. It evaluates
 * nothing.
 */
final class LiteralKeyBinder {
  /** Lets a hint with the most tuples apply to several joins within the planning budget. */
  private static final int TUPLES_PER_STEP = 4;

  private final List<Column> columns;

  /** What the keys read, and for each entry the position of its value in a tuple. */
  private final Map<String, ExprNodeDesc> read = new LinkedHashMap<>();

  private final List<Integer> positionsRead = new ArrayList<>();

  private LiteralKeyBinder(List<Column> columns) {
    this.columns = columns;
  }

  /** Keeps those of the skewed keys that the named columns decide. Empty if they decide none. */
  static Optional<SkewedKeys> bind(
      SkewedKeys skewed,
      List<ExprNodeDesc> joinKeys,
      List<Column> columns,
      List<List<Literal>> tuples,
      PlanningBudget budget)
      throws HintException {
    LiteralKeyBinder binder = new LiteralKeyBinder(columns);
    SortedMap<Integer, ExprNodeDesc> keys = new TreeMap<>();
    for (int position : skewed.positions) {
      TypeInfo type = joinKeys.get(position).getTypeInfo();
      ExprNodeDesc key =
          skewed.lineages.isEmpty()
              ? binder.column(position, type)
              : binder.restate(skewed.lineages.get(0), position, type);
      if (key != null) {
        keys.put(position, key);
      }
    }
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    List<Object[]> rows = new ArrayList<>();
    for (List<Literal> tuple : tuples) {
      if (rows.size() % TUPLES_PER_STEP == 0) {
        budget.charge(binder.read.size());
      }
      rows.add(binder.rowOf(tuple));
    }
    LiteralKeys literals = new LiteralKeys(new ArrayList<>(keys.values()), binder.read, rows);
    return Optional.of(
        new SkewedKeys(
            new TreeSet<>(keys.keySet()), skewed.lineages, literals, Collections.emptyList()));
  }

  /** The key in terms of the named columns, or null if it needs others too. */
  private @Nullable ExprNodeDesc restate(ColumnLineage lineage, int position, TypeInfo type) {
    ExprNodeDesc key = Operators.require(lineage.keys(), position);
    Map<String, ExprNodeDesc> tableColumns = Expressions.columnsOf(Collections.singletonList(key));
    ExprNodeDesc restated =
        Expressions.substitute(
            key,
            name -> {
              String source = Column.source(Scan.tableOf(lineage.scan()), name);
              return first(
                  column -> column.isPlain() && column.sources().contains(source),
                  Operators.require(tableColumns, name).getTypeInfo());
            });
    // The values of a subquery's computed column are taken for the key's own.
    List<String> sources = SkewedKeys.sourcesOf(lineage, key);
    return restated != null
        ? restated
        : first(column -> !column.isPlain() && column.sources().containsAll(sources), type);
  }

  private @Nullable ExprNodeDesc first(Predicate<Column> test, TypeInfo type) {
    return columns.stream()
        .filter(test)
        .findFirst()
        .map(column -> column(columns.indexOf(column), type))
        .orElse(null);
  }

  private ExprNodeDesc column(int position, TypeInfo type) {
    return read.computeIfAbsent(
        "_col" + position + "_" + type.getTypeName().replaceAll("\\W", "_"),
        name -> {
          positionsRead.add(position);
          return Expressions.column(name, type);
        });
  }

  private Object[] rowOf(List<Literal> tuple) throws HintException {
    List<Object> row = new ArrayList<>();
    for (ExprNodeDesc column : read.values()) {
      int position = positionsRead.get(row.size());
      row.add(tuple.get(position).as(column.getTypeInfo(), columns.get(position).name()));
    }
    return row.toArray();
  }
}
