package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockSchema;
import io.skewjoin.udf.block.ShuffleSchemas;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;

/** Says whether a row of one side can match at all. */
final class SideFilter {
  private final int[] strictKeys;
  private final RowView[] keyAndValue;
  private final Conjuncts filters;

  SideFilter(JoinPlan plan, JoinPlan.Side side, BlockSchema schema, Configuration job)
      throws HiveException {
    strictKeys =
        IntStream.range(0, schema.saltColumn).filter(key -> !plan.isNullSafe[key]).toArray();
    keyAndValue =
        new RowView[] {
          createView(plan.keySchema, schema, 0),
          createView(side.valueSchema, schema, schema.saltColumn + 1)
        };
    filters =
        new Conjuncts(
            side.filters,
            ObjectInspectorFactory.getStandardStructObjectInspector(
                Utilities.reduceFieldNameList,
                Arrays.asList(keyAndValue[0].inspector, keyAndValue[1].inspector)),
            job);
  }

  /** False if the key has a NULL under {@code =}, or a one-sided ON conjunct is not true. */
  boolean canMatch(Block block, int row) throws HiveException {
    for (int key : strictKeys) {
      if (block.columns[key].isNull[row]) {
        return false;
      }
    }
    if (filters.isEmpty()) {
      return true;
    }
    for (RowView view : keyAndValue) {
      view.bind(block, block);
      view.moveTo(row, row);
    }
    return filters.areTrue(keyAndValue);
  }

  private static RowView createView(TableDesc struct, BlockSchema schema, int firstColumn) {
    String[] names = ShuffleSchemas.getNames(struct);
    boolean[] isProbeColumn = new boolean[names.length];
    Arrays.fill(isProbeColumn, true);
    return new RowView(
        names,
        isProbeColumn,
        IntStream.range(firstColumn, firstColumn + names.length).toArray(),
        schema,
        schema);
  }
}
