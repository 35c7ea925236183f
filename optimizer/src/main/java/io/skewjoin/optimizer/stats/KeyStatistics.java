package io.skewjoin.optimizer.stats;

import java.util.Optional;

/**
 * What is known about the keys of one join. An implementation reads a side only when asked, and
 * once.
 */
public interface KeyStatistics {
  /** Empty if the hot keys are to be sampled. */
  Optional<KeySample> getLiteralKeys();

  /** Has no keys if the side's keys come from no table. */
  KeySample getSample(int side);
}
