package io.skewjoin.optimizer.rule;

import io.skewjoin.optimizer.plan.Joins;
import io.skewjoin.optimizer.plan.Settings;
import io.skewjoin.optimizer.stats.HotKey;
import io.skewjoin.optimizer.stats.KeySample;
import io.skewjoin.optimizer.stats.KeyStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.plan.JoinDesc;

/** The keys that are worth a route, and why there are no others. */
final class HotKeySelection {
  /** Below this a sample cannot tell a hot key from chance. */
  private static final double MIN_FRACTION = 0.001;

  /** With a hint, a key above this is worth a rewrite however few the reducers. */
  private static final double HINTED_FRACTION = 0.01;

  final List<HotKey> keys = new ArrayList<>();

  /** Not null if there are no keys, or only the NULL key. */
  @Nullable Skip skip;

  HotKeySelection(
      Candidate candidate, KeyStatistics statistics, int reducerCount, Settings settings) {
    Optional<KeySample> literals = statistics.getLiteralKeys();
    boolean areLiterals = literals.isPresent();
    KeySample sample = literals.orElseGet(() -> statistics.getSample(candidate.side));
    double threshold = getThreshold(candidate, reducerCount, settings.bytesPerReducer);
    if (sample.failure != null) {
      skip = new Skip(SkipReason.STATISTICS_FAILED, sample.failure);
    } else if (areLiterals) {
      keys.addAll(sample.keys);
    } else if (candidate.keys.lineages.isEmpty()) {
      skip = new Skip(SkipReason.NO_TABLE_TO_SAMPLE);
    } else if (sample.keys.isEmpty() || sample.keys.get(0).getFraction() < threshold) {
      skip = new Skip(SkipReason.NO_SKEW, String.format(Locale.ROOT, "%.1f", 100 * threshold));
    } else {
      // The rewrite is paid for, and each further key takes rows off the shuffle.
      sample.keys.stream()
          .limit(settings.topK)
          .filter(key -> key.getFraction() >= MIN_FRACTION)
          .forEach(keys::add);
    }
    if (keys.removeIf(HotKey::hasZeroOrNaN) && keys.isEmpty()) {
      skip = new Skip(SkipReason.ONLY_ZERO_OR_NAN);
    }
    if (!areLiterals && mayHaveUnsampledNulls(candidate)) {
      HotKey nullKey = candidate.createNullKey();
      if (keys.stream().noneMatch(key -> key.getId().equals(nullKey.getId()))) {
        keys.add(nullKey);
      }
    }
  }

  /** The fraction of the probe rows that the most frequent key must have. */
  private static double getThreshold(Candidate candidate, int reducerCount, long bytesPerReducer) {
    double hintedThreshold = Math.max(MIN_FRACTION, Math.min(HINTED_FRACTION, 0.25 / reducerCount));
    // Without a hint, a key has to add half to a reducer's load.
    double fairLoad =
        Math.max((double) bytesPerReducer, candidate.exchange.getTotalBytes() / reducerCount);
    return candidate.isHinted
        ? hintedThreshold
        : Math.max(hintedThreshold, fairLoad / 2 / candidate.exchange.getBytes(candidate.side));
  }

  /** No table holds the NULLs that an earlier outer join makes. */
  private static boolean mayHaveUnsampledNulls(Candidate candidate) {
    JoinDesc join = candidate.exchange.getJoinDesc();
    return candidate.isHinted
        && (candidate.keys.mayBeNullPadded() || candidate.keys.lineages.isEmpty())
        && (!join.isNoOuterJoin() || Joins.hasNullSafeKey(join));
  }
}
