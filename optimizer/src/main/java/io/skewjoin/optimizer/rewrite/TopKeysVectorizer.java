package io.skewjoin.optimizer.rewrite;

import static java.util.Collections.singletonList;

import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Failures;
import io.skewjoin.optimizer.plan.OperatorExpressions;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.Stage;
import io.skewjoin.optimizer.plan.TezStage;
import io.skewjoin.optimizer.rule.ExecutionModes;
import io.skewjoin.optimizer.shim.HiveShim;
import io.skewjoin.udf.join.Unbatch;
import io.skewjoin.udf.topkeys.TopKeysEvaluator;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.MapRedTask;
import org.apache.hadoop.hive.ql.exec.vector.VectorSelectOperator;
import org.apache.hadoop.hive.ql.optimizer.physical.PhysicalContext;
import org.apache.hadoop.hive.ql.optimizer.physical.Vectorizer;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Vectorizes a scan that feeds {@code top_keys}. Hive's vectorizer knows only its own aggregates,
 * and has left the whole task in row mode, where reading a row costs more than counting it.
 *
 * <pre>
 * scan ─► GroupBy(top_keys_summary)   =>   vectorized scan ─► Unbatch ─► GroupBy(top_keys_summary)
 * </pre>
 */
public final class TopKeysVectorizer {
  private TopKeysVectorizer() {}

  public static void vectorizeScans(Stage stage, HiveConf conf) {
    for (MapWork scan : Operators.only(MapWork.class, stage.getWorks())) {
      List<Operator<GroupByDesc>> counts =
          Operators.withDescriptor(GroupByDesc.class, scan.getAllOperators());
      counts.removeIf(groupBy -> !countsKeys(groupBy.getConf()));
      if (!counts.isEmpty()
          && scan.getVectorizationEnabled()
          && scan.getPathToPartitionInfo().values().stream().allMatch(TopKeysVectorizer::isUtf8)) {
        vectorize(scan, counts, stage, conf);
      }
    }
  }

  private static void vectorize(
      MapWork scan, List<Operator<GroupByDesc>> counts, Stage stage, HiveConf conf) {
    ParseContext context = HiveShim.createParseContext(conf, null);
    PhysicalContext onlyScan =
        new PhysicalContext(
            conf,
            context,
            context.getContext(),
            new ArrayList<>(singletonList(createTask(scan, stage, conf))),
            null);
    // The vectorizer skips the partitions that it has seen, and would then read none of their
    // columns.
    scan.getPathToPartitionInfo()
        .values()
        .forEach(partition -> partition.setVectorPartitionDesc(null));
    IdentityHashMap<OperatorDesc, Operator<?>> countBySelect = new IdentityHashMap<>();
    for (Operator<?> count : counts) {
      Operator<?> parent = Operators.parents(count).get(0);
      countBySelect.put(
          Operators.select(parent, Expressions.columnsOf(OperatorExpressions.of(count))).getConf(),
          count);
      parent.removeChild(count);
    }
    try {
      new Vectorizer().resolve(onlyScan);
    } catch (SemanticException | RuntimeException failure) {
      // The scan stays in row mode.
      Failures.log(failure);
    } finally {
      for (Operator<?> select : scan.getAllOperators()) {
        Operator<?> count = countBySelect.get(select.getConf());
        if (count != null) {
          Operators.link(
              select instanceof VectorSelectOperator
                  ? addUnbatch((VectorSelectOperator) select)
                  : select,
              count);
        }
      }
    }
  }

  private static Task<?> createTask(MapWork scan, Stage stage, HiveConf conf) {
    if (stage instanceof TezStage) {
      return TezStage.createTask(scan, conf);
    }
    MapRedTask job = new MapRedTask();
    job.setWork(new MapredWork());
    job.getWork().setMapWork(scan);
    return job;
  }

  private static Operator<?> addUnbatch(VectorSelectOperator select) {
    SelectDesc columns = select.getConf();
    Operator<?> unbatch =
        new Unbatch(
            select.getCompilationOpContext(),
            columns.getOutputColumnNames().toArray(new String[0]),
            columns.getColList().stream().map(ExprNodeDesc::getTypeInfo).toArray(TypeInfo[]::new),
            select.getOutputVectorizationContext().getProjectedColumns().stream()
                .mapToInt(Integer::intValue)
                .toArray());
    Operators.link(select, unbatch);
    return unbatch;
  }

  private static boolean countsKeys(GroupByDesc groupBy) {
    return groupBy.getMode() == GroupByDesc.Mode.HASH
        && groupBy.getAggregators().stream()
            .anyMatch(call -> call.getGenericUDAFEvaluator() instanceof TopKeysEvaluator);
  }

  private static boolean isUtf8(PartitionDesc partition) {
    return Stream.of(partition.getProperties(), partition.getTableDesc().getProperties())
        .filter(Objects::nonNull)
        .allMatch(ExecutionModes::isUtf8);
  }
}
