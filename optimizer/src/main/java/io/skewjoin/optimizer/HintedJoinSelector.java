package io.skewjoin.optimizer;

import static java.util.Collections.emptyList;

import io.skewjoin.optimizer.hint.Scan;
import io.skewjoin.optimizer.plan.Catalog;
import io.skewjoin.optimizer.plan.Failures;
import io.skewjoin.optimizer.plan.OperatorGraph;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.rule.ExecutionModes;
import io.skewjoin.optimizer.rule.SkewedKeys;
import io.skewjoin.optimizer.shim.HiveShim;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.common.JavaUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.GroupByOperator;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.ReduceSinkOperator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.optimizer.BigTableSelectorForAutoSMJ;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Keeps a hinted table's joins rewritable while Hive picks its join algorithms, which is the one
 * place where Hive's optimizer calls a configured class. Other joins get the user's own selector.
 */
public final class HintedJoinSelector implements BigTableSelectorForAutoSMJ {
  private static final int NO_SORT_MERGE_JOIN = -1;

  @Override
  public int getBigTablePosition(ParseContext context, JoinOperator join, Set<Integer> candidates)
      throws SemanticException {
    HiveConf conf = context.getConf();
    try {
      if (readsAny(join, Overrides.hintedTables(conf)) && mayVectorizeSortedTables(context)) {
        clearTraitsAfter(join);
        if (hasHintedKey(join, conf)
            && isSameInBothModes(Operators.parents(join), HintedJoinSelector::getParentsInTask)
            && (!mayFallBackToHashJoin(conf)
                || isSameInBothModes(
                    Operators.children(join), HintedJoinSelector::getChildrenInTask))) {
          return NO_SORT_MERGE_JOIN;
        }
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError failure) {
      // A plan that then relies on the traits is skipped later, with a notice.
      Failures.log(failure);
    }
    return usersSelector(conf).getBigTablePosition(context, join, candidates);
  }

  /**
   * A sort-merge-bucket join reads its tables in row mode, and a shuffle join does not. Overriding
   * one such join also rules out those after it, so every sorted table of the statement counts.
   */
  private static boolean mayVectorizeSortedTables(ParseContext context) throws SemanticException {
    for (TableScanOperator scan : context.getTopOps().values()) {
      // An unpartitioned table has one such entry.
      Set<Partition> partitions = context.getPrunedPartitions(scan).getPartitions();
      if (partitions.stream().anyMatch(HintedJoinSelector::isSorted)
          && !(partitions.stream().allMatch(HintedJoinSelector::isUtf8)
              && isSameInBothModes(
                  Collections.singletonList(scan), HintedJoinSelector::getChildrenTowardsJoin))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isUtf8(Partition partition) {
    return ExecutionModes.isUtf8(partition.getSchema());
  }

  /** Hive goes by the table's sort columns on Tez, and by each partition's on MapReduce. */
  private static boolean isSorted(Partition partition) {
    return partition.getTPartition().getSd().getSortColsSize() > 0
        || partition.getTable().getSd().getSortColsSize() > 0;
  }

  /** In place of a sort-merge-bucket join, Hive may then pick a hash join, which it vectorizes. */
  private static boolean mayFallBackToHashJoin(HiveConf conf) {
    boolean isTez = conf.get("hive.execution.engine").equals("tez");
    return conf.getBoolean(
        isTez ? "hive.optimize.dynamic.partition.hashjoin" : "hive.auto.convert.join", false);
  }

  private static List<Operator<?>> getChildrenInTask(Operator<?> operator) {
    return operator instanceof ReduceSinkOperator
        ? new ArrayList<>()
        : Operators.children(operator);
  }

  /** A GROUP BY here builds a semijoin or pruning filter, and changes no row. */
  private static List<Operator<?>> getChildrenTowardsJoin(Operator<?> operator) {
    List<Operator<?>> children = getChildrenInTask(operator);
    children.removeIf(GroupByOperator.class::isInstance);
    return children;
  }

  private static List<Operator<?>> getParentsInTask(Operator<?> operator) {
    List<Operator<?>> parents = Operators.parents(operator);
    parents.removeIf(ReduceSinkOperator.class::isInstance);
    return parents;
  }

  private static boolean isSameInBothModes(
      List<? extends Operator<?>> starts,
      Function<Operator<?>, Collection<? extends Operator<?>>> next) {
    return Operators.<Operator<?>>reachable(starts, next).stream()
        .allMatch(ExecutionModes::isSameInBothModes);
  }

  /** A rewritten join's output is neither bucketed nor sorted, so no later join may count on it. */
  private static void clearTraitsAfter(JoinOperator join) throws ReflectiveOperationException {
    for (Operator<?> downstream :
        Operators.<Operator<?>>reachable(
            Operators.children(join), HintedJoinSelector::getChildrenInTask)) {
      if (downstream.getOpTraits() != null) {
        HiveShim.clearTraits(downstream);
      }
    }
  }

  /** A hint that names columns means only the joins with a key from one of them. */
  private static boolean hasHintedKey(JoinOperator join, HiveConf conf) {
    Collection<String> hintedColumns = Overrides.hintedColumns(conf);
    OperatorGraph graph = new OperatorGraph(new Catalog(emptyList()));
    return hintedColumns.isEmpty()
        || IntStream.range(0, join.getNumParent())
            .boxed()
            .flatMap(side -> graph.traceKeys(join, side).orElse(emptyList()).stream())
            .flatMap(
                lineage ->
                    lineage.keys().values().stream()
                        .flatMap(key -> SkewedKeys.sourcesOf(lineage, key).stream()))
            .anyMatch(hintedColumns::contains);
  }

  private static boolean readsAny(JoinOperator join, Collection<String> tables) {
    Set<Operator<?>> upstream = Operators.reachable(Operators.parents(join), Operators::parents);
    return Operators.only(TableScanOperator.class, upstream).stream()
        .anyMatch(scan -> tables.contains(Scan.tableOf(scan)));
  }

  private static BigTableSelectorForAutoSMJ usersSelector(HiveConf conf) throws SemanticException {
    try {
      Class<?> selector = JavaUtils.loadClass(Overrides.usersSelector(conf));
      return (BigTableSelectorForAutoSMJ) ReflectionUtils.newInstance(selector, null);
    } catch (ClassNotFoundException e) {
      throw new SemanticException(e);
    }
  }
}
