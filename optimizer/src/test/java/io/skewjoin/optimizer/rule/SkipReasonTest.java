package io.skewjoin.optimizer.rule;

import static io.skewjoin.optimizer.rule.JoinFixture.createCall;
import static io.skewjoin.optimizer.rule.JoinFixture.createHint;
import static io.skewjoin.optimizer.rule.JoinFixture.createList;
import static io.skewjoin.optimizer.rule.JoinFixture.createSample;
import static io.skewjoin.optimizer.rule.JoinFixture.getColumn;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.Literal;
import io.skewjoin.optimizer.hint.Relation;
import io.skewjoin.optimizer.hint.Scan;
import io.skewjoin.optimizer.hint.SkewHint;
import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.KeyLineage;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.rule.SkewDecision.Route;
import io.skewjoin.optimizer.stats.HotKey;
import io.skewjoin.optimizer.stats.KeySample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.plan.AppMasterEventDesc;
import org.apache.hadoop.hive.ql.plan.DemuxDesc;
import org.apache.hadoop.hive.ql.plan.DynamicPartitionCtx;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ScriptDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFCoalesce;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.FloatWritable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each reason follows from one change to a plan that otherwise gets a broadcast. */
class SkipReasonTest {
  private final JoinFixture plan = new JoinFixture();

  @ParameterizedTest
  @EnumSource(SkipReason.class)
  void givesTheReason(SkipReason reason) throws HintException {
    assertThat(new JoinFixture().decide().route).isEqualTo(Route.BROADCAST);
    cause(reason);
    SkewDecision decision = plan.decide();
    assertThat(decision.route).isNotEqualTo(Route.BROADCAST);
    Skip skip = decision.route == Route.SALTED ? decision.broadcastSkip : decision.skip;
    assertThat(skip.reason).isEqualTo(reason);
    assertThat(skip.toString()).isNotEmpty().doesNotContain("%s");
    // The enum lists the reasons against a broadcast alone together.
    assertThat(decision.route == Route.SALTED)
        .isEqualTo(EnumSet.range(SkipReason.HASH_JOIN, SkipReason.TEST_ROUTE).contains(reason));
  }

  private void cause(SkipReason reason) {
    ExprNodeDesc random = createCall(new NonDeterministic(), getColumn("k"));
    switch (reason) {
      case NO_JOIN:
        plan.hints.set(0, createHint("other", emptyList(), emptyList()));
        return;
      case MAP_JOIN:
        plan.limits.willRun = false;
        return;
      case PRESORTED_INPUTS:
        plan.isShuffleJoin = false;
        return;
      case MERGED_SHUFFLE:
        Operators.link(OperatorFactory.get(plan.context, new DemuxDesc()), plan.join);
        plan.hints.set(0, createHint("a", singletonList("v"), emptyList()));
        return;
      case NO_EQUALITY_KEY:
        plan.sinks.forEach(sink -> sink.getConf().setKeyCols(new ArrayList<>()));
        return;
      case NO_KEY_FROM_HINT:
        plan.hints.set(0, createHint("a", singletonList("v"), emptyList()));
        return;
      case ALREADY_HINTED:
        plan.hints.add(createHint("b", emptyList(), emptyList()));
        return;
      case OVERSIZED_KEY:
        plan.setKey(
            0,
            createCall(
                new GenericUDFCoalesce(),
                Collections.nCopies(KeyLineage.MAX_EXPRESSION_NODES, getColumn("k"))
                    .toArray(new ExprNodeDesc[0])));
        return;
      case INCOMPLETE_LITERALS:
        plan.setKey(0, createCall(new GenericUDFCoalesce(), getColumn("k"), getColumn("v")));
        plan.hints.set(
            0,
            createHint(
                "a",
                singletonList("k"),
                singletonList(singletonList(new Literal(Literal.Kind.TEXT, "7", "7")))));
        return;
      case NOT_THE_PRESERVED_SIDE:
        plan.setJoin(new JoinDesc(), JoinDesc.RIGHT_OUTER_JOIN);
        return;
      case MERGED_FULL_JOIN:
        plan.addSide("c", 1, KeySample.EMPTY);
        plan.setJoin(new JoinDesc(), JoinDesc.FULL_OUTER_JOIN);
        return;
      case FULL_HASH_JOIN:
        plan.setJoin(new MapJoinDesc(), JoinDesc.FULL_OUTER_JOIN);
        return;
      case HIVE_SKEW_JOIN:
        plan.joinDesc.setHandleSkewJoin(true);
        return;
      case STREAMTABLE:
        plan.joinDesc.setTagOrder(new Byte[] {1, 0});
        return;
      case COMPLEX_KEY:
        plan.setKey(0, Expressions.column("k", TypeInfoFactory.getListTypeInfo(JoinFixture.INT)));
        return;
      case LAYOUT_IN_USE:
        plan.limits.isFixedAsSorted = true;
        return;
      case INFERRED_BUCKETING:
        plan.limits.infersBucketing = true;
        return;
      case SCRIPT:
        plan.addDownstream(new ScriptDesc());
        return;
      case LIMIT_OFFSET:
        plan.addDownstream(new LimitDesc(1, 10));
        return;
      case BINARY_HASH:
        plan.setKey(0, Expressions.column("k", TypeInfoFactory.binaryTypeInfo));
        return;
      case NON_DETERMINISTIC_BUILD_SIDE:
        plan.setKey(1, random);
        return;
      case NON_DETERMINISTIC_FULL_JOIN:
        plan.setJoin(new JoinDesc(), JoinDesc.FULL_OUTER_JOIN);
        plan.addConjunct(0, random);
        return;
      case ORDER_DEPENDENT_FILTER:
        plan.addConjunct(0, getColumn("VALUE.v"));
        plan.joinDesc.getExprs().put((byte) 0, emptyList());
        return;
      case DIFFERENT_HASHES:
        plan.limits.hashesSidesDifferently = true;
        return;
      case NO_TABLE_TO_SAMPLE:
        plan.setKey(0, createCall(new NonDeterministic()));
        Relation computed = new Relation(emptyList(), singletonList(new Scan("a", "a")), false);
        plan.hints.set(0, new SkewHint("a", computed, emptyList(), emptyList()));
        return;
      case STATISTICS_FAILED:
        plan.samples.set(0, new KeySample(emptyList(), 0, "finding hot keys failed"));
        return;
      case NO_SKEW:
        plan.samples.set(0, createSample(7, 0.009));
        return;
      case ONLY_ZERO_OR_NAN:
        HotKey zero =
            new HotKey(
                singletonList(new FloatWritable(0)),
                singletonList(PrimitiveObjectInspectorFactory.writableFloatObjectInspector),
                "",
                0.8);
        plan.samples.set(0, new KeySample(singletonList(zero), 0, null));
        return;
      case HASH_JOIN:
        plan.setJoin(new MapJoinDesc(), JoinDesc.INNER_JOIN);
        return;
      case PRUNING_EVENT:
        plan.addDownstream(new AppMasterEventDesc());
        return;
      case MAP_JOIN_MEMORY:
        plan.limits.wouldExceedMapJoinMemory = true;
        return;
      case ROW_NUMBERING:
        plan.addDownstream(new SelectDesc(createList(createCall(new Stateful())), createList("n")));
        return;
      case STORAGE_HANDLER_TARGET:
        plan.addFileSink("storage_handler", "Handler");
        return;
      case ACID_TARGET:
        plan.addFileSink("transactional", "true");
        return;
      case DYNAMIC_PARTITION_TARGET:
        plan.addFileSink().setDynPartCtx(new DynamicPartitionCtx());
        return;
      case UNREPEATABLE_ROUTE:
        plan.setKey(0, random);
        plan.addFileSink();
        return;
      case CYCLE:
        plan.limits.wouldHaveCycle = true;
        return;
      case TOO_MANY_OUTPUTS:
        plan.limits.wouldExceedOutputLimit = true;
        return;
      case CROSS_PRODUCT:
        plan.limits.feedsCrossProduct = true;
        return;
      case UNREPEATABLE_SCAN:
        plan.limits.canRereadBuildSide = false;
        return;
      case FEW_PROBE_TASKS:
        plan.limits.probeTaskCount = 2;
        return;
      case LARGE_BUILD_ROWS:
        plan.limits.broadcastBytes = 1;
        return;
      case MORE_BUILD_ROWS:
        plan.samples.set(0, JoinFixture.createSample(7, 0.02));
        plan.samples.set(1, JoinFixture.createSample(7, 0.9));
        return;
      case TEST_ROUTE:
        plan.conf.set("io.skewjoin.test.route", "PREFER_SALTING");
        return;
      case ONE_REDUCER:
        plan.limits.wouldHaveCycle = true;
        plan.limits.reducerCount = 1;
        return;
      case FIXED_PARTITIONING:
        plan.limits.wouldHaveCycle = true;
        plan.sinks.get(0).getConf().setForwarding(true);
        return;
      case FULL_JOIN_CONJUNCT:
        plan.limits.wouldHaveCycle = true;
        plan.setJoin(new JoinDesc(), JoinDesc.FULL_OUTER_JOIN);
        plan.addConjunct(0, getColumn("VALUE.v"));
        return;
      case NO_GAIN:
        plan.limits.wouldHaveCycle = true;
        plan.literals = createSample(8, Double.NaN);
        return;
    }
  }

  @UDFType(deterministic = false)
  public static class NonDeterministic extends GenericUDFCoalesce {}

  @UDFType(stateful = true)
  public static class Stateful extends GenericUDFCoalesce {}
}
