package io.skewjoin.udf.block;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;

/** The memory that the columnar operators of a task may hold. */
public final class MemoryLimits {
  /**
   * Tests set this to a number of bytes, so that small tables spill. It also selects the columnar
   * path.
   */
  public static final String TEST_SETTING = "io.skewjoin.test.columnar.memory";

  /** Tez keeps 30% of the heap for the operators. Those after the join need most of that. */
  private static final int HEAP_DIVISOR = 8;

  /** Keeps the row count of a {@link HashTable} within its {@code int} indexes. */
  private static final long MAX_BYTES = 4L << 30;

  private MemoryLimits() {}

  public static boolean isSetByTest(Configuration conf) {
    return conf.getLong(TEST_SETTING, 0) > 0;
  }

  /** The limit for one hash table or buffer of the operator. */
  public static long getBytes(Operator<?> operator) {
    Configuration job = operator.getConfiguration();
    return isSetByTest(job)
        ? job.getLong(TEST_SETTING, 0)
        : Math.min(MAX_BYTES, operator.getConf().getMaxMemoryAvailable() / HEAP_DIVISOR);
  }
}
