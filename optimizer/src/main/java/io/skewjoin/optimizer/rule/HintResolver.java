package io.skewjoin.optimizer.rule;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.hint.Column;
import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.Scan;
import io.skewjoin.optimizer.hint.SkewHint;
import io.skewjoin.optimizer.plan.ColumnLineage;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.KeyLineage;
import io.skewjoin.optimizer.plan.OperatorGraph;
import io.skewjoin.optimizer.plan.Operators;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.DemuxOperator;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.MuxOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;

/**
 * Finds the joins that a hint means. CBO reorders joins and drops subqueries' names, so a join is
 * recognized by its keys: they come from the tables under the hinted alias.
 */
public final class HintResolver {
  private final SkewHint hint;
  private final List<Exchange> exchanges;
  private final OperatorGraph graph;
  private final Map<String, List<Scan>> scansByTable;
  private final Candidates candidates;
  private final List<CommonJoinOperator<?>> joins = new ArrayList<>();

  private final Set<CommonJoinOperator<?>> joinsWithOversizedKey = new HashSet<>();

  public HintResolver(
      SkewHint hint,
      List<Exchange> exchanges,
      List<Operator<?>> operators,
      OperatorGraph graph,
      Candidates candidates) {
    this.hint = hint;
    this.exchanges = exchanges;
    this.graph = graph;
    this.candidates = candidates;
    scansByTable = hint.relation().scans().stream().collect(groupingBy(Scan::table));
    operators.stream()
        .filter(CommonJoinOperator.class::isInstance)
        .forEach(join -> joins.add((CommonJoinOperator<?>) join));
    joins.removeIf(this::isInsideAlias);
  }

  /** Adds a candidate or a skip for each such shuffle join, or one skip if there is none. */
  public void resolve() throws HintException {
    List<Match> matches = matches(Scan::is);
    if (matches.isEmpty()) {
      matches = matches(Scan::isTableOf);
    }
    Map<Operator<?>, Match> matchByJoin = new HashMap<>();
    matches.forEach(match -> matchByJoin.put(match.join, match));
    boolean shuffles = false;
    for (Exchange join : exchanges) {
      Match match = matchByJoin.get(join.getJoin());
      if (match != null) {
        shuffles = true;
        consider(join, match);
      } else if (joinsWithOversizedKey.contains(join.getJoin())) {
        shuffles = true;
        candidates.markHinted(join);
        candidates.addSkip(
            Candidate.describe(hint.alias(), join), new Skip(SkipReason.OVERSIZED_KEY));
      }
    }
    if (!shuffles) {
      candidates.addSkip(
          "for " + hint,
          matches.isEmpty()
              ? findSkipWithoutMatch()
              : new Skip(
                  matches.get(0).join instanceof MapJoinOperator
                      ? SkipReason.MAP_JOIN
                      : SkipReason.PRESORTED_INPUTS));
    }
  }

  private void consider(Exchange exchange, Match match) throws HintException {
    candidates.markHinted(exchange);
    String subject = Candidate.describe(hint.alias(), exchange);
    List<Candidate> earlier = candidates.getCandidates(exchange);
    if (earlier.stream()
        .anyMatch(other -> Joins.canBeProbeSide(exchange.getJoinDesc(), other.side))) {
      candidates.addSkip(subject, new Skip(SkipReason.ALREADY_HINTED));
      return;
    }
    Optional<SkewedKeys> keys =
        hint.values().isEmpty()
            ? Optional.of(match.keys)
            : LiteralKeyBinder.bind(
                match.keys,
                exchange.getKeys(match.side),
                hint.columns(),
                hint.values(),
                graph.getBudget());
    if (keys.isPresent()) {
      candidates.add(new Candidate(exchange, match.side, hint.alias(), true, keys.get(), graph));
    } else {
      candidates.addSkip(subject, new Skip(SkipReason.INCOMPLETE_LITERALS));
    }
  }

  /** At most one side of each join: both may match where a table is joined with itself. */
  private List<Match> matches(BiPredicate<Scan, TableScanOperator> same) {
    List<Match> matches = new ArrayList<>();
    for (CommonJoinOperator<?> join : joins) {
      sidesOf(join)
          .mapToObj(side -> keysOf(join, side, same).map(keys -> new Match(join, side, keys)))
          .filter(Optional::isPresent)
          .map(Optional::get)
          .min(Comparator.comparing(match -> !Joins.canBeProbeSide(join.getConf(), match.side)))
          .ifPresent(matches::add);
    }
    return matches;
  }

  private Optional<SkewedKeys> keysOf(
      CommonJoinOperator<?> join, int side, BiPredicate<Scan, TableScanOperator> same) {
    List<ColumnLineage> all = graph.traceKeys(join, side).orElse(null);
    if (all == null) {
      if (scansOf(join, side).stream().anyMatch(scan -> isHinted(scan, same))) {
        joinsWithOversizedKey.add(join);
      }
      return Optional.empty();
    }
    List<ColumnLineage> lineages = new ArrayList<>(all);
    lineages.removeIf(lineage -> !isHinted(lineage.scan(), same));
    Optional<SkewedKeys> traced =
        SkewedKeys.of(lineages, hint.columns(), hint.relation().columns());
    if (traced.isPresent() || !all.isEmpty() || !hasComputedColumns()) {
      return traced;
    }
    List<TableScanOperator> scans = scansOf(join, side);
    int keyCount = KeyLineage.keysOf(graph, join, side).size();
    int named = hint.columns().isEmpty() ? keyCount : hint.columns().size();
    return keyCount > 0 && !scans.isEmpty() && scans.stream().allMatch(scan -> isHinted(scan, same))
        ? Optional.of(SkewedKeys.untraced(Math.min(keyCount, named)))
        : Optional.empty();
  }

  private boolean hasComputedColumns() {
    List<Column> columns = hint.columns().isEmpty() ? hint.relation().columns() : hint.columns();
    return !hint.relation().isComplete() || !columns.stream().allMatch(Column::isPlain);
  }

  /** Whether the join is part of the hinted subquery or view, rather than a join with it. */
  private boolean isInsideAlias(CommonJoinOperator<?> join) {
    List<TableScanOperator> scans =
        sidesOf(join).boxed().flatMap(side -> scansOf(join, side).stream()).collect(toList());
    return scans.size() > 1
        && scans.size() <= hint.relation().scans().size()
        && scans.stream().allMatch(scan -> isHinted(scan, Scan::isTableOf));
  }

  private Skip findSkipWithoutMatch() {
    for (CommonJoinOperator<?> join : joins) {
      for (int side = 0; side < Joins.sideCount(join.getConf()); side++) {
        if (scansOf(join, side).stream().anyMatch(scan -> isHinted(scan, Scan::isTableOf))) {
          return findSkipWithoutKey(join, side);
        }
      }
    }
    return new Skip(SkipReason.NO_JOIN);
  }

  private Skip findSkipWithoutKey(CommonJoinOperator<?> join, int side) {
    if (Operators.parents(join).stream()
        .anyMatch(parent -> parent instanceof MuxOperator || parent instanceof DemuxOperator)) {
      return new Skip(SkipReason.MERGED_SHUFFLE);
    }
    if (Expressions.columnsOf(KeyLineage.keysOf(graph, join, side)).isEmpty()) {
      return new Skip(SkipReason.NO_EQUALITY_KEY);
    }
    return new Skip(
        SkipReason.NO_KEY_FROM_HINT,
        hint.columns().isEmpty()
            ? "that alias"
            : "the columns "
                + HintException.shorten(
                    hint.columns().stream().map(Column::name).collect(joining(", "))));
  }

  private boolean isHinted(TableScanOperator operator, BiPredicate<Scan, TableScanOperator> same) {
    List<Scan> scans =
        scansByTable.getOrDefault(
            Scan.tableOf(operator).toLowerCase(Locale.ROOT), Collections.emptyList());
    graph.getBudget().charge(scans.size());
    return scans.stream().anyMatch(scan -> same.test(scan, operator));
  }

  private List<TableScanOperator> scansOf(CommonJoinOperator<?> join, int side) {
    return graph.scansUnder(graph.inputsOf(join, side));
  }

  private static IntStream sidesOf(CommonJoinOperator<?> join) {
    return IntStream.range(0, Joins.sideCount(join.getConf()));
  }

  private static final class Match {
    final CommonJoinOperator<?> join;
    final int side;
    final SkewedKeys keys;

    Match(CommonJoinOperator<?> join, int side, SkewedKeys keys) {
      this.join = join;
      this.side = side;
      this.keys = keys;
    }
  }
}
