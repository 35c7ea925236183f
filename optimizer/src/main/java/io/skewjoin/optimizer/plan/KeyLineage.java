package io.skewjoin.optimizer.plan;

import io.skewjoin.optimizer.plan.ColumnLineage.Detour;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.LateralViewJoinOperator;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.ScriptOperator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.UDTFOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/**
 * Follows a join's keys up to the table scans that they come from.
 *
 * <p>The result picks the join that a hint means and the table to sample. A wrong trace can cost
 * time, but never a row.
 */
public final class KeyLineage {
  /**
   * The limit on a key or filter in terms of a table's columns. A chain of projections that each
   * read their input column twice doubles it at every level.
   */
  public static final int MAX_EXPRESSION_NODES = 10_000;

  /** Shared subplans can multiply the paths to a scan; real queries stay far below this. */
  private static final int MAX_STEPS = 20_000;

  private final OperatorGraph graph;
  private final List<ColumnLineage> lineages = new ArrayList<>();
  private int steps;
  private boolean hasOversizedKey;

  private KeyLineage(OperatorGraph graph) {
    this.graph = graph;
  }

  /** Empty if a key exceeds {@link #MAX_EXPRESSION_NODES}. */
  static Optional<List<ColumnLineage>> trace(
      OperatorGraph graph, CommonJoinOperator<?> join, int side) {
    KeyLineage tracer = new KeyLineage(graph);
    Map<Integer, ExprNodeDesc> keys = new TreeMap<>();
    for (ExprNodeDesc key : keysOf(graph, join, side)) {
      keys.put(keys.size(), key);
    }
    tracer.visitInputs(
        join, side, tracer.new Trail(keys, new ArrayList<>(), EnumSet.noneOf(Detour.class)));
    return tracer.hasOversizedKey ? Optional.empty() : Optional.of(tracer.lineages);
  }

  /** A side's keys in terms of the rows that the join receives. */
  public static List<ExprNodeDesc> keysOf(
      OperatorGraph graph, CommonJoinOperator<?> join, int side) {
    List<Operator<?>> inputs = graph.inputsOf(join, side);
    if (!inputs.isEmpty() && inputs.get(0).getConf() instanceof ReduceSinkDesc) {
      return Operators.receivedKeys((ReduceSinkDesc) inputs.get(0).getConf());
    }
    return join.getConf() instanceof MapJoinDesc
        ? Operators.require(((MapJoinDesc) join.getConf()).getKeys(), (byte) side)
        : new ArrayList<>();
  }

  private void visitInputs(Operator<?> operator, int side, Trail trail) {
    for (Operator<?> input : graph.inputsOf(operator, side)) {
      if (!trail.keys.isEmpty() && !hasOversizedKey && ++steps < MAX_STEPS) {
        graph.getBudget().charge(1);
        visit(input, trail);
      }
    }
  }

  /** The trail is in terms of the operator's output. */
  private void visit(Operator<?> operator, Trail trail) {
    if (operator instanceof TableScanOperator && graph.inputsOf(operator, 0).isEmpty()) {
      TableScanOperator scan = (TableScanOperator) operator;
      lineages.add(
          new ColumnLineage(
              scan, graph.getPartitions(scan), trail.keys, trail.filters, trail.detours));
    } else if (operator.getConf() instanceof SelectDesc) {
      SelectDesc select = (SelectDesc) operator.getConf();
      visitInputs(
          operator,
          0,
          select.isSelStarNoCompute()
              ? trail
              : trail.through(
                  Expressions.byName("", select.getOutputColumnNames(), select.getColList())::get));
    } else if (operator.getConf() instanceof FilterDesc) {
      visitInputs(operator, 0, trail.where(((FilterDesc) operator.getConf()).getPredicate()));
    } else if (operator.getConf() instanceof ReduceSinkDesc) {
      visitInputs(
          operator,
          0,
          trail.through(Operators.shuffledColumns((ReduceSinkDesc) operator.getConf())::get));
    } else if (operator.getConf() instanceof GroupByDesc) {
      GroupByDesc groupBy = (GroupByDesc) operator.getConf();
      Trail keys =
          trail.through(
              Expressions.byName("", groupBy.getOutputColumnNames(), groupBy.getKeys())::get);
      visitInputs(operator, 0, keys.after(Detour.GROUPED));
    } else if (operator instanceof CommonJoinOperator) {
      visitJoin((CommonJoinOperator<?>) operator, trail);
    } else if (operator instanceof LateralViewJoinOperator) {
      for (int side = 0; side < operator.getNumParent(); side++) {
        Map<String, ExprNodeDesc> columns =
            LateralViews.columnsFrom((LateralViewJoinOperator) operator, side);
        visitInputs(operator, side, trail.through(columns::get));
      }
    } else if (operator instanceof UDTFOperator) {
      Map<String, ExprNodeDesc> columns = LateralViews.randomOutput((UDTFOperator) operator);
      visitInputs(operator, 0, trail.through(columns::get));
    } else if (!(operator instanceof ScriptOperator)) {
      // Limits, windows, unions and files between jobs keep their input's names.
      for (int side = 0; side < Math.max(1, operator.getNumParent()); side++) {
        visitInputs(operator, side, trail);
      }
    }
  }

  private void visitJoin(CommonJoinOperator<?> join, Trail trail) {
    JoinDesc descriptor = join.getConf();
    for (int side = 0; side < Joins.sideCount(descriptor); side++) {
      int current = side;
      Map<String, Optional<ExprNodeDesc>> definitions = new HashMap<>();
      Trail inSide =
          trail.through(
              name ->
                  definitions
                      .computeIfAbsent(
                          name, unused -> Optional.ofNullable(definitionIn(join, current, name)))
                      .orElse(null));
      visitInputs(
          join,
          side,
          descriptor.isNoOuterJoin() || Joins.drivesOutput(descriptor, side)
              ? inSide
              : inSide.after(Detour.NULL_PADDED));
    }
  }

  /** After an inner join, one side's key stands for every side's, and CBO keeps any of them. */
  private @Nullable ExprNodeDesc definitionIn(CommonJoinOperator<?> join, int side, String name) {
    for (int source = 0; source < Joins.sideCount(join.getConf()); source++) {
      ExprNodeDesc definition = findOutput(join, source, name);
      if (definition != null) {
        int key = ExprNodeDescUtils.indexOf(definition, keysOf(graph, join, source));
        boolean equalKey = key >= 0 && join.getConf().isNoOuterJoin();
        return source == side ? definition : equalKey ? keysOf(graph, join, side).get(key) : null;
      }
    }
    return null;
  }

  /** A MapJoin names a broadcast side's columns as they are before the shuffle. */
  private @Nullable ExprNodeDesc findOutput(CommonJoinOperator<?> join, int side, String name) {
    ExprNodeDesc output = Joins.namedOutputsOf(join.getConf(), side).get(name);
    List<Operator<?>> inputs = graph.inputsOf(join, side);
    if (output == null
        || !(join instanceof MapJoinOperator)
        || inputs.isEmpty()
        || !(inputs.get(0).getConf() instanceof ReduceSinkDesc)) {
      return output;
    }
    return Operators.shuffledColumns((ReduceSinkDesc) inputs.get(0).getConf()).entrySet().stream()
        .filter(sent -> output.isSame(sent.getValue()))
        .findFirst()
        .map(sent -> Expressions.column(sent.getKey(), sent.getValue().getTypeInfo()))
        .orElse(output);
  }

  private boolean isOversized(ExprNodeDesc expression) {
    int nodeCount = Expressions.listNodes(expression, MAX_EXPRESSION_NODES + 1).size();
    graph.getBudget().charge(nodeCount);
    return nodeCount > MAX_EXPRESSION_NODES;
  }

  /** The keys and filters as far as they have been followed. */
  private final class Trail {
    final Map<Integer, ExprNodeDesc> keys;
    final List<ExprNodeDesc> filters;
    final EnumSet<Detour> detours;

    Trail(Map<Integer, ExprNodeDesc> keys, List<ExprNodeDesc> filters, EnumSet<Detour> detours) {
      this.keys = keys;
      this.filters = filters;
      this.detours = detours;
    }

    /** Leaves behind what the definitions do not cover, and keys that become constants. */
    Trail through(Function<String, ExprNodeDesc> definitions) {
      Trail next = new Trail(new TreeMap<>(), new ArrayList<>(), detours);
      keys.forEach(
          (position, key) -> {
            ExprNodeDesc defined = Expressions.substitute(key, definitions);
            if (defined != null && isOversized(defined)) {
              hasOversizedKey = true;
            } else if (defined != null && !Expressions.columnNames(defined).isEmpty()) {
              next.keys.put(position, defined);
            }
          });
      for (ExprNodeDesc filter : filters) {
        ExprNodeDesc defined = Expressions.substitute(filter, definitions);
        // Without a filter, the sample only includes more rows.
        if (defined != null && !isOversized(defined)) {
          next.filters.add(defined);
        }
      }
      return next;
    }

    Trail where(ExprNodeDesc predicate) {
      List<ExprNodeDesc> more = new ArrayList<>(filters);
      for (ExprNodeDesc conjunct : ExprNodeDescUtils.split(predicate)) {
        if (!isOversized(conjunct) && !Expressions.needsRunningJob(conjunct)) {
          more.add(conjunct);
        }
      }
      return new Trail(keys, more, detours);
    }

    Trail after(Detour detour) {
      EnumSet<Detour> all = EnumSet.copyOf(detours);
      all.add(detour);
      return new Trail(keys, filters, all);
    }
  }
}
