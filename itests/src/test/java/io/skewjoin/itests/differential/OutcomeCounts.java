package io.skewjoin.itests.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.itests.Rewrites;
import io.skewjoin.itests.TaskLoad;
import io.skewjoin.server.Result;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What became of a run's cases, so that it cannot pass by splitting little or excusing much. */
final class OutcomeCounts {
  /**
   * The alias has no shuffle join with skew to be split on, stock Hive gets the join wrong, or no
   * broadcast can serve it safely.
   */
  private static final Pattern NOT_ELIGIBLE =
      Pattern.compile(
          "already runs the join as a MapJoin|not the preserved side|no equality key left|has no join of that alias|an earlier hint already|no key holds|Hive 3's \\w+ join is unreliable|differ in a retried task|one reducer|predict no gain|zero or NaN");

  private static final Pattern HOT_ROWS =
      Pattern.compile(", [1-9][\\d,]* (rows took the MapJoin|of .* rows were salted)");

  private final Map<String, Integer> outcomes = new TreeMap<>();
  private final Map<Scenario, Integer> rewritesByScenario = new EnumMap<>(Scenario.class);
  private int loadedCases;
  private int cases;
  private int generalCases;
  private int saltedCases;
  private int mixedCases;
  private int rewrittenCases;
  private int hotCases;
  private int excusedCases;
  private int rewrittenJoins;
  private int missedJoins;

  int cases() {
    return cases;
  }

  void addStockFailure() {
    outcomes.merge("queries that stock Hive fails, not counted", 1, Integer::sum);
  }

  void excuse(String how, String replay) {
    String outcome = "equal to stock Hive's rows only " + how;
    excusedCases++;
    outcomes.merge(outcome, 1, Integer::sum);
    System.out.println(outcome + ": " + replay);
  }

  void addFailedCase() {
    cases++;
  }

  void addCase(Result result, Scenario scenario, boolean auto, boolean isForced, String replay) {
    List<String> notices = result.notices();
    String mode = auto ? "automatic: " : isForced ? "forced: " : "hinted: ";
    // The other scenarios aim at shapes that are often skipped, and have their own minimum.
    boolean countsTowardsRate = !auto && !isForced && scenario == Scenario.GENERAL;
    boolean isRewritten = false;
    for (String notice : notices) {
      if (notice.startsWith("skewjoin: rewrote ")) {
        isRewritten = true;
        rewrittenJoins += countsTowardsRate ? 1 : 0;
        outcomes.merge(
            mode + (notice.contains(" with salting") ? "salted" : "broadcast"), 1, Integer::sum);
      } else if (notice.startsWith("skewjoin: did not rewrite ")) {
        String reason =
            notice.split(": ", 3)[2].replaceAll("[\\d.]+%|(?<=columns |, as in ).*", "...");
        outcomes.merge(mode + reason, 1, Integer::sum);
        if (countsTowardsRate && !NOT_ELIGIBLE.matcher(reason).find()) {
          missedJoins++;
          System.out.println("not rewritten: " + replay + ": " + reason);
        }
      }
    }
    cases++;
    if (isRewritten && hasExpectedTasks(result, scenario)) {
      rewritesByScenario.merge(scenario, 1, Integer::sum);
    }
    loadedCases += isRewritten && new TaskLoad(result).isSignificant() ? 1 : 0;
    boolean isSalted = !Rewrites.getSaltings(result).isEmpty();
    boolean hasOverflowed =
        notices.stream().anyMatch(line -> line.contains("hot rows were salted"));
    saltedCases += isSalted ? 1 : 0;
    mixedCases += hasOverflowed || (isSalted && !Rewrites.getBroadcasts(result).isEmpty()) ? 1 : 0;
    if (scenario == Scenario.GENERAL) {
      generalCases++;
      rewrittenCases += isRewritten ? 1 : 0;

      hotCases += notices.stream().anyMatch(HOT_ROWS.asPredicate()) ? 1 : 0;
    }
  }

  private static boolean hasExpectedTasks(Result result, Scenario scenario) {
    return (scenario != Scenario.TASK_RERUN
            || result.tasks().stream().anyMatch(task -> task.attempt > 0))
        && (scenario != Scenario.TINY_TASKS || result.tasks().size() >= 200);
  }

  void print(int mismatches) {
    System.out.println(
        "cases with a rewrite: "
            + rewritesByScenario
            + "; "
            + loadedCases
            + " with a task large enough to compare; "
            + saltedCases
            + " salted cases, "
            + mixedCases
            + " with both routes");
    outcomes.forEach((outcome, count) -> System.out.printf("%6d %s%n", count, outcome));
    System.out.printf(
        "%d cases: %d mismatches, %d equal only to stock Hive's under other settings%n%d general cases: %d with a rewrite, %d with hot rows reported; %d of %d eligible joins rewritten%n",
        cases,
        mismatches,
        excusedCases,
        generalCases,
        rewrittenCases,
        hotCases,
        rewrittenJoins,
        rewrittenJoins + missedJoins);
  }

  void assertEnoughWasTested() {
    assertThat(rewritesByScenario).as("cases with a rewrite").containsOnlyKeys(Scenario.values());
    assertThat(loadedCases).as("rewrites with a task large enough to compare").isPositive();
    assertThat(rewrittenCases).as("cases with a rewrite").isGreaterThan(generalCases * 2 / 3);
    assertThat(saltedCases).as("salted cases").isGreaterThan(cases / 20);
    assertThat(mixedCases).as("cases with both routes").isPositive();
    assertThat(hotCases).as("cases with hot rows").isGreaterThan(generalCases * 2 / 5);
    assertThat(excusedCases).as("cases that stock Hive gets wrong").isLessThan(cases / 30 + 3);
    assertThat(rewrittenJoins).as("rewritten joins").isGreaterThanOrEqualTo(19 * missedJoins);
  }
}
