package io.skewjoin.itests.differential;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded random choices. */
final class RandomSource {
  private final SplittableRandom random;

  RandomSource(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T among(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String oneOf(String... choices) {
    return among(Arrays.asList(choices));
  }
}
