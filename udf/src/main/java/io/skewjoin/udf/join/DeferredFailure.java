package io.skewjoin.udf.join;

import java.io.IOException;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.SerDeException;

/**
 * Holds a join's failure until the task closes. Hive 3 adds its input row to an error that is
 * thrown while it processes that row. In a mapper that is the table's whole row, with values that a
 * mask or view hides.
 */
public final class DeferredFailure {
  /** A part of the join's work. */
  public interface Step {
    void run() throws HiveException, SerDeException, IOException;
  }

  private final boolean defers;
  private @Nullable Exception failure;

  /** If {@code defers} is false, {@link #run} throws at once. */
  public DeferredFailure(boolean defers) {
    this.defers = defers;
  }

  /** Does nothing after a failure. */
  public void run(Step step) throws HiveException {
    try {
      if (failure == null) {
        step.run();
      }
    } catch (HiveException | SerDeException | IOException | RuntimeException e) {
      failure = e;
      if (!defers) {
        throw new HiveException(e);
      }
    }
  }

  public void close(boolean abort) throws HiveException {
    if (failure != null && !abort) {
      throw new HiveException(failure);
    }
  }
}
