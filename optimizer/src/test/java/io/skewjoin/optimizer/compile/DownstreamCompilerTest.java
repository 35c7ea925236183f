package io.skewjoin.optimizer.compile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockSchema;
import io.skewjoin.udf.block.ColumnCodec;
import io.skewjoin.udf.block.MemoryLimits;
import io.skewjoin.udf.block.ShuffleSchemas;
import io.skewjoin.udf.hashjoin.BroadcastHashJoinOperator;
import io.skewjoin.udf.hashjoin.CompiledDesc;
import io.skewjoin.udf.hashjoin.JoinKind;
import io.skewjoin.udf.hashjoin.JoinPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.ForwardOperator;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** The oracle is the same hash join with Hive's own Filter, Select and Group By after it. */
@SuppressWarnings("NonApiType") // Hive 3's descriptors take an ArrayList.
class DownstreamCompilerTest {
  private static final int ROW_COUNT = 200;
  private static final List<TypeInfo> TYPES = RandomExpressions.getColumnTypes();

  /** Hive 3's arithmetic functions read the session's settings. */
  @BeforeContainer
  static void attachSession() {
    SessionState.setCurrentSessionState(new SessionState(new HiveConf()));
  }

  @AfterContainer
  static void detachSession() {
    SessionState.detachSession();
  }

  @Property(seed = "1", tries = 300)
  void aFilterAndASelectGiveRowModesValues(@ForAll long seed) throws Exception {
    RandomExpressions random = new RandomExpressions(new Random(seed));
    Map<String, ExprNodeDesc> columns = new LinkedHashMap<>();
    for (int index = 0; index < 6; index++) {
      columns.put("out" + index, random.create(index % 2 == 0 ? "boolean" : random.pickType(), 3));
    }
    ExprNodeDesc predicate = random.create("boolean", 2);
    UnaryOperator<Operator<?>> downstream =
        join ->
            Operators.select(
                seed % 4 == 0 ? Operators.append(join, new FilterDesc(predicate, false)) : join,
                columns);

    Run compiled = new Run(downstream, true);
    // Hive's Select is kept where it computes a repeated call once.
    Assume.that(compiled.getDesc().isPresent());

    assertThat(compiled.joinRows(seed, 1 << 20))
        .as("%s", columns)
        .isEqualTo(new Run(downstream, false).joinRows(seed, 1 << 20));
  }

  @Property(seed = "1", tries = 150)
  void aPartialAggregationGivesRowModesGroups(
      @ForAll long seed, @ForAll @IntRange(min = 0, max = 2) int keyCount) throws Exception {
    RandomExpressions random = new RandomExpressions(new Random(seed));
    ArrayList<ExprNodeDesc> keys = new ArrayList<>();
    for (int index = 0; index < keyCount; index++) {
      keys.add(
          random.createColumn(random.pick("boolean", "int", "string", "date", "decimal(10,2)")));
    }
    Map<String, ExprNodeDesc> calls = new LinkedHashMap<>();
    Stream.of("count", "sum", "avg", "min", "max")
        .forEach(
            name ->
                calls.put(
                    name,
                    random.createColumn(random.pick("int", "bigint", "double", "decimal(10,2)"))));
    calls.put("sum", random.create(random.pick("int", "bigint", "double"), 2));
    UnaryOperator<Operator<?>> downstream =
        join -> Operators.append(join, createGroupBy(keys, calls));

    Run compiled = new Run(downstream, true);
    Assume.that(compiled.getDesc().isPresent());

    assertThat(compiled.getDesc().get().aggregates).hasSize(calls.size());
    assertThat(compiled.joinRows(seed, 1 << 20))
        .containsExactlyInAnyOrderElementsOf(new Run(downstream, false).joinRows(seed, 1 << 20));
  }

  @Example
  void emitsItsGroupsWhenMemoryIsFull() throws Exception {
    ArrayList<ExprNodeDesc> keys =
        new ArrayList<>(singletonList(Expressions.column("_col0", TYPES.get(0))));
    Run run =
        new Run(
            join ->
                Operators.append(
                    join,
                    createGroupBy(
                        keys, Collections.singletonMap("count", new ExprNodeConstantDesc(1)))),
            true);

    List<String> groups = run.joinRows(1, 1);

    assertThat(groups).hasSizeGreaterThan(3);
    assertThat(
            groups.stream()
                .mapToInt(group -> Integer.parseInt(group.replaceAll(".* |]", "")))
                .sum())
        .isEqualTo(ROW_COUNT);
  }

  @Example
  void leavesOnlyAnUnknownCallToHiveAndKeepsConstantsOutOfTheCode() throws Exception {
    RandomExpressions random = new RandomExpressions(new Random(1));
    ExprNodeDesc unknown = Expressions.call("abs", random.createColumn("int"));
    ExprNodeDesc test =
        Expressions.call("<", random.createColumn("string"), new ExprNodeConstantDesc("a secret"));
    ExprNodeDesc value =
        Expressions.call(
            "if",
            test,
            Expressions.call("*", unknown, random.createColumn("int")),
            random.createColumn("int"));

    CompiledDesc desc =
        new Run(join -> Operators.select(join, Collections.singletonMap("out", value)), true)
            .getDesc()
            .get();

    assertThat(desc.operands).containsExactly(unknown);
    assertThat(new String(desc.bytecode, UTF_8)).doesNotContain("secret");
  }

  private static GroupByDesc createGroupBy(
      ArrayList<ExprNodeDesc> keys, Map<String, ExprNodeDesc> argumentByFunction) {
    ArrayList<AggregationDesc> aggregates = new ArrayList<>();
    argumentByFunction.forEach(
        (name, argument) -> {
          try {
            GenericUDAFEvaluator evaluator =
                FunctionRegistry.getGenericUDAFEvaluator(
                    name, singletonList(argument.getWritableObjectInspector()), false, false);
            aggregates.add(
                new AggregationDesc(
                    name,
                    evaluator,
                    new ArrayList<>(singletonList(argument)),
                    false,
                    GenericUDAFEvaluator.Mode.PARTIAL1));
          } catch (HiveException e) {
            throw new IllegalStateException(e);
          }
        });
    GroupByDesc groupBy = new GroupByDesc();
    groupBy.setMode(GroupByDesc.Mode.HASH);
    groupBy.setKeys(keys);
    groupBy.setAggregators(aggregates);
    groupBy.setGroupingSetPosition(-1);
    groupBy.setOutputColumnNames(createNames(keys.size() + aggregates.size()));
    groupBy.setGroupByMemoryUsage(0.5f);
    groupBy.setMemoryThreshold(Float.MAX_VALUE);
    return groupBy;
  }

  private static ArrayList<String> createNames(int count) {
    return new ArrayList<>(
        IntStream.range(0, count).mapToObj(index -> "_col" + index).collect(toList()));
  }

  /** An outer join without build rows, which passes on its probe rows. */
  private static final class Run {
    private final JoinPlan plan = new JoinPlan();
    private final BroadcastHashJoinOperator join;
    private final List<String> rows = new ArrayList<>();

    Run(UnaryOperator<Operator<?>> downstream, boolean compiles) {
      plan.kind = JoinKind.OUTER;
      plan.keySchema =
          ShuffleSchemas.createSchema(singletonList(TypeInfoFactory.intTypeInfo), true);
      plan.isNullSafe = new boolean[1];
      plan.probe.valueSchema = ShuffleSchemas.createSchema(TYPES, false);
      plan.build.valueSchema = plan.probe.valueSchema;
      plan.outputNames = createNames(TYPES.size()).toArray(new String[0]);
      plan.isProbeOutput = new boolean[TYPES.size()];
      Arrays.fill(plan.isProbeOutput, true);
      plan.outputColumns = IntStream.range(2, 2 + TYPES.size()).toArray();
      join =
          new BroadcastHashJoinOperator(
              new CompilationOpContext(), new MapJoinDesc(), plan, new long[0], false);
      Operators.link(
          downstream.apply(join),
          new ForwardOperator(join.getCompilationOpContext()) {
            private static final long serialVersionUID = 1L;

            @Override
            public void process(Object row, int tag) {
              rows.add(
                  inputObjInspectors[0].getTypeName()
                      + ObjectInspectorUtils.copyToStandardObject(
                          row, inputObjInspectors[0], ObjectInspectorCopyOption.WRITABLE));
            }
          });
      if (compiles) {
        DownstreamCompiler.compileAll(singletonList(join));
      }
    }

    Optional<CompiledDesc> getDesc() {
      return Operators.withDescriptor(CompiledDesc.class, Operators.children(join)).stream()
          .map(Operator::getConf)
          .findAny();
    }

    List<String> joinRows(long seed, long memoryLimitBytes) throws HiveException {
      RandomExpressions random = new RandomExpressions(new Random(seed));
      Block block = new BlockSchema(plan.keySchema, plan.probe.valueSchema).createBlock();
      for (int row = 0; row < ROW_COUNT; row++) {
        block.addNullRow();
      }
      for (int index = 0; index < TYPES.size(); index++) {
        ColumnCodec codec = new ColumnCodec(TYPES.get(index), false);
        ObjectInspector inspector =
            TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(codec.type);
        for (int row = 0; row < ROW_COUNT; row++) {
          codec.set(
              block.columns[2 + index], row, random.pickValue(codec.type.getTypeName()), inspector);
        }
      }
      Configuration job = new Configuration(false);
      job.setLong(MemoryLimits.TEST_SETTING, memoryLimitBytes);
      job.set("map.input.file", "input");
      join.initialize(job, new ObjectInspector[1]);
      join.join(block, IntStream.range(0, ROW_COUNT).toArray(), ROW_COUNT);
      join.close(false);
      return rows;
    }
  }
}
