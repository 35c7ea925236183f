package io.skewjoin.optimizer.report;

import static java.util.Collections.singletonList;

import io.skewjoin.optimizer.rule.Candidate;
import io.skewjoin.optimizer.rule.SkewDecision;
import io.skewjoin.optimizer.rule.SkewDecision.Route;
import io.skewjoin.optimizer.rule.SkipReason;
import io.skewjoin.optimizer.stats.LiteralKeys;
import java.util.Arrays;
import java.util.List;
import javax.annotation.Nullable;

/**
 * Renders a {@link SkewDecision} for the operation log and for EXPLAIN. No line holds a key's
 * value.
 */
public final class DecisionText {
  private DecisionText() {}

  public static String describeSkip(Object subject, SkewDecision decision) {
    return describeSkip(
        subject,
        decision.broadcastSkip == null
            ? String.valueOf(decision.skip)
            : "no broadcast, since "
                + decision.broadcastSkip
                + "; and no salting, since "
                + decision.skip);
  }

  public static String describeSkip(Object subject, String reason) {
    return "did not rewrite " + subject + ": " + reason;
  }

  /**
   * Returns the decision's line, and one more if some keys were left cold.
   *
   * @param literals null if the hot keys are sampled
   * @param mayDisclose whether the lines may hold counts that depend on the tables' rows
   */
  public static List<String> describe(
      Candidate candidate,
      SkewDecision decision,
      @Nullable LiteralKeys literals,
      boolean mayDisclose) {
    if (decision.route == Route.NONE) {
      return singletonList(describeSkip(candidate, decision));
    }
    StringBuilder line = new StringBuilder("rewrote " + candidate);
    line.append(decision.route == Route.BROADCAST ? " with a broadcast" : " with salting");
    if (decision.keys.isEmpty() && literals == null) {
      line.append(", if sampling finds hot keys when the query runs");
    } else {
      int keyCount =
          decision.keys.isEmpty() && literals != null
              ? literals.getTupleCount()
              : decision.keys.size();
      line.append(": ")
          .append(
              mayDisclose || decision.keys.isEmpty()
                  ? keyCount + (keyCount == 1 ? " hot key" : " hot keys")
                  : "hot keys");
      if (mayDisclose && decision.route == Route.SALTED) {
        line.append(" over up to ").append(decision.maxSaltCount).append(" reducers");
      }
      line.append(
          literals == null
              ? ", found by sampling"
              : candidate.isHinted ? ", listed in the hint" : ", from SKEWED BY");
    }
    line.append(candidate.isHinted ? "" : " (skewjoin.auto)");
    line.append(
        decision.broadcastSkip == null ? "" : "; no broadcast, since " + decision.broadcastSkip);
    if (decision.partialSkip == null) {
      return singletonList(line.toString());
    }
    String hotKeys =
        decision.partialSkip.reason == SkipReason.FEW_PROBE_TASKS ? "the first keys" : "NULL keys";
    return Arrays.asList(
        line.toString(),
        "only " + hotKeys + " are hot in " + candidate + ": " + decision.partialSkip);
  }
}
