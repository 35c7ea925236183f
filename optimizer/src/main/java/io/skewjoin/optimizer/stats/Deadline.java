package io.skewjoin.optimizer.stats;

/** Tells the sampler to stop reading, early enough to answer with what it has. */
final class Deadline {
  private final long nanoTime;

  Deadline(long timeoutNanos) {
    nanoTime = System.nanoTime() + timeoutNanos / 2;
  }

  /** Also true once the query is cancelled. */
  boolean isNear() {
    return System.nanoTime() - nanoTime > 0 || Thread.currentThread().isInterrupted();
  }
}
