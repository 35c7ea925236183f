package io.skewjoin.optimizer.rewrite;

import io.skewjoin.optimizer.plan.Dag;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.Stage;
import io.skewjoin.optimizer.plan.TezStage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.HashTableDummyOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.ql.plan.TezWork;

/** Remembers all that a rewrite changes in place, so that an internal error fails no statement. */
final class Checkpoint {
  private final List<Runnable> undoSteps = new ArrayList<>();

  Checkpoint(Stage stage) {
    stage.getOperators().forEach(this::saveOperator);
    stage.getWorks().forEach(this::saveWork);
    if (stage instanceof TezStage) {
      saveEdges(((TezStage) stage).getDag().work);
    }
    // On a build of Hive where a restore cannot link, it must fail while the plan is unchanged.
    restore();
  }

  void restore() {
    undoSteps.forEach(Runnable::run);
  }

  private void saveOperator(Operator<?> operator) {
    List<Operator<?>> parents = Operators.parents(operator);
    List<Operator<?>> children = Operators.children(operator);
    OperatorDesc descriptor = operator.getConf();
    undoSteps.add(
        () -> {
          operator.setParentOperators(new ArrayList<>(parents));
          operator.setChildOperators(new ArrayList<>(children));
          Operators.setDescriptor(operator, descriptor);
        });
  }

  private void saveWork(BaseWork work) {
    int reservedMemory = work.getReservedMemoryMB();
    List<HashTableDummyOperator> placeholders =
        work.getDummyOps() == null ? null : new ArrayList<>(work.getDummyOps());
    undoSteps.add(
        () -> {
          work.setReservedMemoryMB(reservedMemory);
          work.setDummyOps(placeholders == null ? null : new ArrayList<>(placeholders));
        });
    for (Map<Integer, String> inputNames : Dag.getInputNames(work)) {
      Map<Integer, String> saved = new HashMap<>(inputNames);
      undoSteps.add(() -> inputNames.putAll(saved));
    }
    for (ReduceWork reducer : Operators.only(ReduceWork.class, Dag.getParts(work))) {
      TableDesc keySchema = reducer.getKeyDesc();
      List<TableDesc> valueSchemas = reducer.getTagToValueDesc();
      Operator<?> root = reducer.getReducer();
      int tag = reducer.getTag();
      undoSteps.add(
          () -> {
            reducer.setKeyDesc(keySchema);
            reducer.setTagToValueDesc(valueSchemas);
            reducer.setReducer(root);
            reducer.setTag(tag);
          });
    }
    for (MapWork scan : Operators.only(MapWork.class, Dag.getParts(work))) {
      Long splitBytes = scan.getMaxSplitSize();
      undoSteps.add(() -> scan.setMaxSplitSize(splitBytes));
    }
  }

  private void saveEdges(TezWork dag) {
    List<BaseWork> nodes = dag.getAllWork();
    undoSteps.add(
        () -> {
          new ArrayList<>(dag.getAllWorkUnsorted()).forEach(dag::remove);
          dag.addAll(nodes);
        });
    for (BaseWork node : nodes) {
      for (BaseWork child : dag.getChildren(node)) {
        TezEdgeProperty edge = dag.getEdgeProperty(node, child);
        undoSteps.add(() -> dag.connect(node, child, edge));
      }
    }
  }
}
