package io.skewjoin.optimizer.plan;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.plan.MapWork;

/** The links between operators that Hive cuts when it lays a plan out in vertices and jobs. */
public final class OperatorGraph {
  private final Catalog catalog;
  private final Map<Operator<?>, Map<Integer, List<Operator<?>>>> sinks = new HashMap<>();
  private final Map<Operator<?>, List<ScanPartition>> partitions = new HashMap<>();
  private final Map<Path, Operator<?>> writers = new HashMap<>();

  private final PlanningBudget budget = new PlanningBudget();
  private final Map<List<Object>, Optional<List<ColumnLineage>>> lineageByJoinSide =
      new HashMap<>();
  private final Map<List<? extends Operator<?>>, List<TableScanOperator>> scansByOperators =
      new HashMap<>();

  public OperatorGraph(Catalog catalog) {
    this.catalog = catalog;
  }

  public Catalog catalog() {
    return catalog;
  }

  public PlanningBudget getBudget() {
    return budget;
  }

  /**
   * The scans that a side's keys come from. Empty if a key exceeds {@link
   * KeyLineage#MAX_EXPRESSION_NODES}.
   */
  public Optional<List<ColumnLineage>> traceKeys(CommonJoinOperator<?> join, int side) {
    return lineageByJoinSide
        .computeIfAbsent(Arrays.asList(join, side), unused -> KeyLineage.trace(this, join, side))
        .map(ArrayList::new);
  }

  public void connect(Operator<?> sink, Operator<?> receiver, int side) {
    sinks
        .computeIfAbsent(receiver, unused -> new TreeMap<>())
        .computeIfAbsent(side, unused -> new ArrayList<>())
        .add(sink);
  }

  public void addScans(MapWork work) {
    work.getAliasToWork()
        .forEach((alias, scan) -> partitions.put(scan, catalog.getPartitions(work, alias)));
  }

  /** A MapReduce job hands its rows to the next one in a directory. */
  public void addWriter(FileSinkOperator sink) {
    writers.putIfAbsent(sink.getConf().getFinalDirName(), sink);
  }

  /** The partitions that are left after pruning, or the table's one directory. */
  public List<ScanPartition> getPartitions(TableScanOperator scan) {
    return partitions.getOrDefault(scan, Collections.emptyList());
  }

  /** The operators whose rows make up one side of an operator's input. */
  public List<Operator<?>> inputsOf(Operator<?> operator, int side) {
    List<Operator<?>> remote = sinks.getOrDefault(operator, Collections.emptyMap()).get(side);
    if (remote != null) {
      return remote;
    }
    if (operator instanceof TableScanOperator) {
      return getPartitions((TableScanOperator) operator).stream()
          .map(partition -> writers.get(partition.path))
          .filter(Objects::nonNull)
          .collect(toList());
    }
    return side < operator.getNumParent()
        ? Operators.parents(operator).subList(side, side + 1)
        : Collections.emptyList();
  }

  /** The scans of tables that the given operators' rows come from. */
  public List<TableScanOperator> scansUnder(List<? extends Operator<?>> operators) {
    List<TableScanOperator> scans =
        scansByOperators.computeIfAbsent(new ArrayList<>(operators), this::findScans);
    budget.charge(scans.size());
    return scans;
  }

  private List<TableScanOperator> findScans(List<? extends Operator<?>> operators) {
    return Operators.only(
            TableScanOperator.class, Operators.<Operator<?>>reachable(operators, this::allInputsOf))
        .stream()
        .filter(scan -> inputsOf(scan, 0).isEmpty())
        .collect(toList());
  }

  public List<TableScanOperator> scansUnder(Operator<?> operator) {
    return scansUnder(allInputsOf(operator));
  }

  private List<Operator<?>> allInputsOf(Operator<?> operator) {
    budget.charge(1);
    List<Operator<?>> inputs = Operators.parents(operator);
    inputs.addAll(inputsOf(operator, 0));
    sinks.getOrDefault(operator, Collections.emptyMap()).values().forEach(inputs::addAll);
    return inputs;
  }
}
