package io.skewjoin.optimizer.rule;

import static io.skewjoin.optimizer.rule.JoinFixture.createSample;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.rule.SkewDecision.Route;
import io.skewjoin.optimizer.stats.KeySample;
import io.skewjoin.udf.routing.RoutingTable;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hive.ql.plan.DynamicPartitionCtx;
import org.junit.jupiter.api.Test;

class JoinSkewRuleTest {
  private final JoinFixture plan = new JoinFixture();

  @Test
  void aBroadcastKeyCanFallBackOnAllReducers() throws HintException {
    assertThat(plan.decide().keys)
        .singleElement()
        .satisfies(
            route -> {
              assertThat(route.broadcastLimit).isEqualTo(plan.limits.broadcastBytes);
              assertThat(route.saltCount).isEqualTo(10);
            });
  }

  @Test
  void theKeysShareTheBroadcastsMemory() throws HintException {
    plan.samples.set(0, createSample(7, 0.6, 8, 0.2, 9, 0.01));
    List<Long> limits =
        plan.decide().keys.stream().map(route -> route.broadcastLimit).collect(toList());
    assertThat(limits).hasSize(3).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(limits.stream().mapToLong(Long::longValue).sum()).isBetween(9_990L, 10_000L);
  }

  @Test
  void aKeyWithLargeBuildRowsIsSaltedBesideTheBroadcast() throws HintException {
    plan.samples.set(0, createSample(7, 0.4, 8, 0.4));
    plan.samples.set(1, createSample(8, 0.1, 7, 0.0001));
    List<KeyRoute> routes = plan.decide().keys;
    assertThat(routes)
        .extracting(route -> route.broadcastLimit != RoutingTable.NO_BROADCAST)
        .containsExactly(true, false);
    assertThat(routes.get(1).saltCount).isEqualTo(10);
  }

  @Test
  void aWrongLiteralAddsNoCopiesToOtherReducers() throws HintException {
    plan.literals = createSample(8, Double.NaN);
    assertThat(plan.decide().maxSaltCount).isEqualTo(1);
  }

  @Test
  void aLargeKeyThatIsNotHotPreventsSalting() throws HintException {
    plan.limits.wouldHaveCycle = true;
    plan.samples.set(0, createSample(7, 0.5, 8, 0.4));
    assertThat(plan.decide().route).isEqualTo(Route.SALTED);
    plan.conf.setInt("skewjoin.topk", 1);
    assertThat(plan.decide().skip.reason).isEqualTo(SkipReason.NO_GAIN);
  }

  @Test
  void theCopiesOfAnUnsampledBuildSideDoNotOutweighTheProbeRows() throws HintException {
    plan.limits.reducerCount = 1000;
    plan.limits.probeTaskCount = 1000;
    plan.samples.set(1, KeySample.EMPTY);
    assertThat(plan.decide().maxSaltCount).isEqualTo(1 + 800_000 / 100_000);
  }

  @Test
  void aDynamicPartitionWriteGivesEachReducerOneHotKey() throws HintException {
    plan.addFileSink().setDynPartCtx(new DynamicPartitionCtx());
    plan.samples.set(0, createSample(7, 0.5, 8, 0.25));
    assertThat(plan.decide().keys).extracting(route -> route.saltCount).containsExactly(6, 3);
  }

  @Test
  void aSingleProbeTaskTakesOneKey() throws HintException {
    plan.limits.reducerCount = 3;
    plan.limits.probeTaskCount = 1;
    plan.samples.set(0, createSample(7, 0.4, 8, 0.4));
    SkewDecision decision = plan.decide();
    assertThat(decision.keys).hasSize(1);
    assertThat(decision.joinsNullKeys).isFalse();
  }

  @Test
  void automaticModeNeedsAKeyThatOverloadsItsReducer() throws HintException {
    plan.hints.clear();
    plan.isAutomatic = true;
    assertThat(plan.decide().route).isEqualTo(Route.BROADCAST);
    plan.samples.set(0, createSample(7, 0.05));
    assertThat(plan.decide().skip.reason).isEqualTo(SkipReason.NO_SKEW);
  }

  @Test
  void samplesNothingThatTheDecisionDoesNotNeed() throws HintException {
    plan.samples.set(0, createSample(7, 0.001));
    plan.decide();
    assertThat(plan.sampledSides).containsExactly(0);

    plan.sampledSides.clear();
    plan.limits.isFixedAsSorted = true;
    plan.decide();
    assertThat(plan.sampledSides).isEmpty();
  }
}
