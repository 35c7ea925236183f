package io.skewjoin.optimizer.rule;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.plan.ColumnLineage;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.OperatorGraph;
import io.skewjoin.optimizer.stats.Evaluator;
import io.skewjoin.optimizer.stats.HotKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;

/** A side of a join that may become its probe side. */
public final class Candidate {
  /** As Hive planned it, before any rewrite. */
  public final Exchange exchange;

  public final int side;
  public final String alias;
  public final boolean isHinted;
  public final SkewedKeys keys;

  /** For each side, the scans that give all of the skewed keys. */
  public final List<List<ColumnLineage>> lineagesBySide = new ArrayList<>();

  /** The scans under all of the join's sides. */
  public final List<TableScanOperator> scans;

  Candidate(
      Exchange exchange,
      int side,
      String alias,
      boolean isHinted,
      SkewedKeys keys,
      OperatorGraph graph) {
    this.exchange = exchange;
    this.side = side;
    this.alias = alias;
    this.isHinted = isHinted;
    this.keys = keys;
    scans = graph.scansUnder(exchange.getJoin());
    for (int index = 0; index < exchange.getSideCount(); index++) {
      List<ColumnLineage> lineages =
          index == side
              ? keys.lineages
              : graph.traceKeys(exchange.getJoin(), index).orElse(emptyList());
      lineagesBySide.add(
          lineages.stream()
              .filter(lineage -> lineage.keys().keySet().containsAll(keys.positions))
              .collect(toList()));
    }
  }

  /** The key whose skewed columns are all NULL. */
  HotKey createNullKey() {
    List<ExprNodeDesc> columns =
        keys.positions.stream().map(exchange.getKeys(side)::get).collect(toList());
    return new HotKey(
        Collections.nCopies(columns.size(), null),
        Evaluator.primitiveInspectorsOf(columns),
        "",
        Double.NaN);
  }

  /** False for a key with a NULL under {@code =}. */
  boolean canMatch(HotKey key) {
    return keys.positions.stream()
        .noneMatch(
            position ->
                key.isNullAt(keys.positions.headSet(position).size())
                    && !Joins.isNullSafe(exchange.getJoinDesc(), position));
  }

  @Override
  public String toString() {
    return describe(alias, exchange);
  }

  static String describe(String alias, Exchange exchange) {
    return "the join of " + HintException.shorten(alias) + " in " + exchange.getName();
  }
}
