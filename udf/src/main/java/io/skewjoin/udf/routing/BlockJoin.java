package io.skewjoin.udf.routing;

import io.skewjoin.udf.block.Block;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** A MapJoin of the rows in blocks. */
public interface BlockJoin {
  /** Waits for the broadcast at the first call. */
  boolean hasAllBuildRows(int keyIndex);

  /** Joins the first {@code rowCount} of {@code rows}. */
  void join(Block block, int[] rows, int rowCount) throws HiveException;
}
