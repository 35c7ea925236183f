package io.skewjoin.optimizer.rule;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.hint.Column;
import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.Literal;
import io.skewjoin.optimizer.hint.Relation;
import io.skewjoin.optimizer.plan.ColumnLineage;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.OperatorGraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Table;

/** Automatic mode: makes a candidate of each side that is large enough to hold up a reducer. */
public final class AutoResolver {
  private final OperatorGraph graph;
  private final Candidates candidates;

  public AutoResolver(OperatorGraph graph, Candidates candidates) {
    this.graph = graph;
    this.candidates = candidates;
  }

  /** Leaves alone the joins that a hint has matched, and Hive's own hash joins. */
  public void resolve(Exchange exchange, long bytesPerReducer) {
    if (!candidates.isHinted(exchange) && !exchange.isHashJoin()) {
      IntStream.range(0, exchange.getSideCount())
          .filter(
              side ->
                  Joins.canBeProbeSide(exchange.getJoinDesc(), side)
                      && exchange.getBytes(side) > bytesPerReducer)
          .boxed()
          .sorted(Comparator.comparingDouble(side -> -exchange.getBytes(side)))
          .forEachOrdered(side -> consider(exchange, side));
    }
  }

  private void consider(Exchange join, int side) {
    List<ColumnLineage> lineages = graph.traceKeys(join.getJoin(), side).orElse(null);
    if (lineages == null) {
      candidates.addSkip("the join in " + join.getName(), new Skip(SkipReason.OVERSIZED_KEY));
      return;
    }
    lineages.removeIf(lineage -> lineage.detours().contains(ColumnLineage.Detour.GROUPED));
    Optional<ColumnLineage> largest =
        lineages.stream().max(Comparator.comparingLong(ColumnLineage::rows));
    if (!largest.isPresent()) {
      return;
    }
    TableScanOperator scan = largest.get().scan();
    Table table = graph.catalog().inputOf(scan).map(ReadEntity::getTable).orElse(null);
    List<Column> columns = table == null ? emptyList() : Relation.columnsOf(table);
    String alias = scan.getConf().getAlias();
    Optional<SkewedKeys> declared =
        table == null ? Optional.empty() : declaredSkew(table, columns, largest.get(), join, side);
    SkewedKeys keys = declared.orElseGet(() -> SkewedKeys.of(lineages, emptyList(), columns).get());
    candidates.add(new Candidate(join, side, alias, false, keys, graph));
  }

  /** The table's SKEWED BY values, if they are values of the join's keys. */
  private Optional<SkewedKeys> declaredSkew(
      Table table, List<Column> columns, ColumnLineage lineage, Exchange join, int side) {
    List<Column> skewed = new ArrayList<>();
    for (String name : table.getSkewedColNames()) {
      columns.stream().filter(column -> column.name().equals(name)).forEach(skewed::add);
    }
    List<List<Literal>> tuples =
        table.getSkewedColValues().stream()
            .map(tuple -> tuple.stream().map(AutoResolver::literal).collect(toList()))
            .collect(toList());
    Optional<SkewedKeys> keys = SkewedKeys.of(Collections.singletonList(lineage), skewed, columns);
    if (tuples.isEmpty() || !keys.isPresent()) {
      return Optional.empty();
    }
    try {
      return LiteralKeyBinder.bind(
          keys.get(), join.getKeys(side), skewed, tuples, graph.getBudget());
    } catch (HintException unusable) {
      // Hive does not check SKEWED BY values against their columns' types.
      return Optional.empty();
    }
  }

  private static Literal literal(String value) {
    return new Literal(Literal.Kind.TEXT, value, value);
  }
}
