package io.skewjoin.optimizer.stats;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.skewjoin.optimizer.plan.ColumnLineage;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Runs the steps that read data or call the query's functions: as the query's user, with a timeout,
 * on a thread that can be left behind if it hangs.
 */
public final class SamplingExecutor {
  private final HiveConf conf;
  private final int topK;
  private final Duration timeout;
  private boolean cancelled;
  private @Nullable FutureTask<KeySample> running;

  public SamplingExecutor(HiveConf conf, int topK, Duration timeout) {
    this.conf = conf;
    this.topK = topK;
    this.timeout = timeout;
  }

  /**
   * The most frequent values of the keys at the given positions, most frequent first.
   *
   * @throws java.util.concurrent.CancellationException once {@link #cancel} has been called
   */
  public KeySample find(List<ColumnLineage> lineages, Collection<Integer> positions)
      throws IOException, InterruptedException, ExecutionException, TimeoutException {

    TableSampler sampler = new TableSampler(conf, new Deadline(timeout.toNanos()));
    return runWithTimeout(
        "skewjoin-discovery",
        () -> sampler.sampleKeys(lineages, positions, Math.max(topK, KeySample.MAX_KEY_COUNT)));
  }

  /** The distinct join keys that the literal values give. Can be cancelled as {@link #find} can. */
  public KeySample evaluate(LiteralKeys literals)
      throws IOException, InterruptedException, ExecutionException, TimeoutException {
    return runWithTimeout("skewjoin-literals", literals::evaluate);
  }

  private KeySample runWithTimeout(String threadName, Callable<KeySample> step)
      throws IOException, InterruptedException, ExecutionException, TimeoutException {
    SessionState session = SessionState.get();
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    PrivilegedExceptionAction<KeySample> action =
        () -> {
          SessionState.setCurrentSessionState(session);
          return step.call();
        };
    FutureTask<KeySample> task = new FutureTask<>(() -> user.doAs(action));
    start(task, threadName);
    try {
      return task.get(timeout.toNanos(), NANOSECONDS);
    } finally {
      task.cancel(true);
    }
  }

  public synchronized void cancel() {
    cancelled = true;
    if (running != null) {
      running.cancel(true);
    }
  }

  private synchronized void start(FutureTask<KeySample> task, String threadName) {
    running = task;
    if (cancelled) {
      task.cancel(true);
    }
    Thread thread = new Thread(task, threadName);
    thread.setDaemon(true);
    thread.start();
  }
}
