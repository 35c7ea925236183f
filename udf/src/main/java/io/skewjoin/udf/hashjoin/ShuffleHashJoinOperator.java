package io.skewjoin.udf.hashjoin;

import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockFormat;
import io.skewjoin.udf.block.MemoryLimits;
import io.skewjoin.udf.join.DeferredFailure;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.tez.RecordSource;
import org.apache.hadoop.hive.ql.exec.tez.TezContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;
import org.apache.tez.common.counters.TaskCounter;

/**
 * Joins a reducer's cold and salted rows, which arrive as blocks. Hive pushes the probe side, and
 * this operator first pulls all of the build side.
 */
@SuppressWarnings("NullAway.Init") // Kryo fills the fields in, and Hive calls initializeOp first.
public final class ShuffleHashJoinOperator extends HashJoinOperator<ShuffleHashJoinDesc> {
  private static final long serialVersionUID = 1L;

  private int buildSide;

  private transient RecordSource buildSource;
  private transient SpillingJoin spillingJoin;
  private transient BlockFormat format;
  private transient Block probeBlock;
  private transient Block buildBlock;
  private transient boolean hasPulledBuildSide;
  private transient long uncountedRows;

  /** For Kryo. */
  ShuffleHashJoinOperator() {}

  /** For {@code defersFailure}, see {@link DeferredFailure}. */
  public ShuffleHashJoinOperator(
      CompilationOpContext context,
      ShuffleHashJoinDesc descriptor,
      JoinPlan plan,
      int buildSide,
      boolean defersFailure) {
    super(context, descriptor, plan, defersFailure);
    this.buildSide = buildSide;
  }

  @Override
  boolean isSalted() {
    return true;
  }

  @Override
  protected void initializeOp(Configuration job) throws HiveException {
    super.initializeOp(job);
    TezContext task = (TezContext) MapredContext.get();
    buildSource = task.getRecordSources()[buildSide];
    spillingJoin =
        new SpillingJoin(
            join,
            MemoryLimits.getBytes(this),
            Arrays.stream(task.getTezProcessorContext().getWorkDirs())
                .map(Paths::get)
                .collect(toList()));
    format = new BlockFormat();
    probeBlock = join.probeSchema.createBlock();
    buildBlock = join.buildSchema.createBlock();
    hasPulledBuildSide = false;
    uncountedRows = 0;
  }

  @Override
  public void process(Object record, int side) throws HiveException {
    if (getDone()) {
      return;
    }
    failure.run(
        () -> {
          if (side == buildSide) {
            spillingJoin.addBuildBlock(readBlock(record, side, buildBlock));
          } else {
            pullBuildSide();
            spillingJoin.addProbeBlock(readBlock(record, side, probeBlock));
          }
        });
  }

  @Override
  protected void closeOp(boolean abort) throws HiveException {
    try (SpillingJoin closing = spillingJoin) {
      if (!abort) {
        failure.run(this::pullBuildSide);
        failure.run(closing::finish);
      }
    } catch (IOException e) {
      throw new HiveException(e);
    }
    failure.close(abort);
    if (reporter != null) {
      // Tez has counted each block as one record.
      reporter.incrCounter(
          TaskCounter.class.getName(), TaskCounter.REDUCE_INPUT_RECORDS.name(), uncountedRows);
    }
  }

  @Override
  public String getName() {
    return "HASHJOIN";
  }

  private void pullBuildSide() throws HiveException {
    while (!hasPulledBuildSide) {
      hasPulledBuildSide = !buildSource.pushRecord();
    }
  }

  private Block readBlock(Object record, int side, Block block) {
    StructField valueField =
        ((StructObjectInspector) inputObjInspectors[side]).getAllStructFieldRefs().get(1);
    StructObjectInspector value = (StructObjectInspector) valueField.getFieldObjectInspector();
    StructField bytesField = value.getAllStructFieldRefs().get(0);
    Object bytes = value.getStructFieldData(((List<?>) record).get(1), bytesField);
    format.read(
        ((BinaryObjectInspector) bytesField.getFieldObjectInspector())
            .getPrimitiveWritableObject(bytes)
            .getBytes(),
        block);
    uncountedRows += block.getRowCount() - 1;
    return block;
  }
}
