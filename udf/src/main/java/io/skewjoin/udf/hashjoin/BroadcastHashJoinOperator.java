package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockFormat;
import io.skewjoin.udf.block.HashTable;
import io.skewjoin.udf.join.BroadcastReader;
import io.skewjoin.udf.join.DeferredFailure;
import io.skewjoin.udf.routing.BlockJoin;
import io.skewjoin.udf.routing.BroadcastBudget;
import io.skewjoin.udf.routing.BroadcastKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.MapJoinOperator;
import org.apache.hadoop.hive.ql.exec.mr.ExecMapperContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;

/** The MapJoin of the hot rows on the columnar path. */
@SuppressWarnings("NullAway.Init") // Kryo fills the fields in.
public final class BroadcastHashJoinOperator extends HashJoinOperator<MapJoinDesc>
    implements BlockJoin {
  private static final long serialVersionUID = 1L;

  private long[] broadcastLimits;

  /** A reused container keeps both for the vertex's next task. */
  private transient @Nullable BroadcastBudget budget;

  private transient HashTable table;

  /** For Kryo. */
  BroadcastHashJoinOperator() {}

  /** For {@code defersFailure}, see {@link DeferredFailure}. */
  public BroadcastHashJoinOperator(
      CompilationOpContext context,
      MapJoinDesc descriptor,
      JoinPlan plan,
      long[] broadcastLimits,
      boolean defersFailure) {
    super(context, descriptor, plan, defersFailure);
    this.broadcastLimits = broadcastLimits;
  }

  @Override
  boolean isSalted() {
    return false;
  }

  @Override
  protected void initializeOp(Configuration job) throws HiveException {
    super.initializeOp(job);
    if (budget != null) {
      join.setTable(table);
    }
  }

  @Override
  public boolean hasAllBuildRows(int keyIndex) {
    if (budget == null) {
      budget = loadTable();
    }
    return budget.isComplete(keyIndex);
  }

  @Override
  public void join(Block block, int[] rows, int rowCount) throws HiveException {
    if (getDone()) {
      return;
    }
    failure.run(
        () -> {
          join.startProbeBlock(block);
          for (int index = 0; index < rowCount; index++) {
            join.probe(block, rows[index], false, true);
          }
          join.output.flush();
        });
  }

  @Override
  public void process(Object unused, int tag) {
    throw new UnsupportedOperationException("the router calls join");
  }

  @Override
  protected void closeOp(boolean abort) throws HiveException {
    failure.close(abort);
  }

  /** As in a reducer, the operators after the join have no input file. */
  @Override
  public void passExecContext(ExecMapperContext context) {}

  @Override
  public void cleanUpInputFileChanged() {}

  @Override
  public String getName() {
    return MapJoinOperator.getOperatorName();
  }

  private BroadcastBudget loadTable() {
    BroadcastBudget charged = new BroadcastBudget(broadcastLimits);
    Map<Integer, List<byte[]>> blocksByKey = new HashMap<>();
    try {
      BroadcastReader.readTezInput(
          conf.getParentToInput().values().iterator().next(),
          (key, value) -> {
            BroadcastKey record = BroadcastKey.parse(key);
            if (charged.charge(record)) {
              blocksByKey
                  .computeIfAbsent(record.keyIndex, unused -> new ArrayList<>())
                  .add(value.copyBytes());
            } else {
              blocksByKey.remove(record.keyIndex);
            }
          });
      BlockFormat format = new BlockFormat();
      Block block = join.buildSchema.createBlock();
      for (List<byte[]> blocks : blocksByKey.values()) {
        // Each record is freed as the table grows.
        while (!blocks.isEmpty()) {
          format.read(blocks.remove(blocks.size() - 1), block);
          join.addBuildRows(block);
        }
      }
    } catch (Exception e) {
      throw new IllegalStateException("skewjoin: cannot read the broadcast", e);
    }
    table = join.getTable();
    return charged;
  }
}
