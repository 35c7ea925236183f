package io.skewjoin.udf.routing;

import java.io.IOException;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Takes the rows of one ReduceSink in some format, and presents them to a {@link Router} one at a
 * time.
 */
interface RouterInput {
  int COLD = -1;

  /** The partition that the key's own hash code selects. */
  int KEY_PARTITION = -1;

  /** Routes each row of the sink's input, now or by the time of {@link #close}. */
  void process(Object rowOrBatch) throws HiveException, IOException;

  default void close() throws HiveException, IOException {}

  /**
   * Returns the current key's index in the {@link RoutingTable}, or {@link #COLD}. It is the first
   * call for each row.
   */
  int findHotKey();

  /** False if the current key has a NULL under {@code =}. */
  boolean canMatch();

  void shuffle(int salt, int partition) throws HiveException, IOException;

  /**
   * Returns false if an earlier row had the same key and the same values in the columns that ON
   * reads.
   */
  boolean addSentinel() throws HiveException, IOException;

  /** Whether the task's MapJoin has all build rows of the key. */
  boolean hasAllBuildRows(int keyIndex);

  /** Passes the current row to the task's MapJoin. */
  void join() throws HiveException, IOException;

  /** The current row's key for the broadcast. Empty if {@link #serializeValue} includes it. */
  byte[] serializeKey();

  byte[] serializeValue() throws IOException;
}
