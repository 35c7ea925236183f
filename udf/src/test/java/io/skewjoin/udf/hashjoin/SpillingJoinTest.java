package io.skewjoin.udf.hashjoin;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockSchema;
import io.skewjoin.udf.block.ShuffleSchemas;
import io.skewjoin.udf.routing.Salts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPLessThan;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Both sides have the columns (key, salt, id, x). The oracle is a nested loop. */
class SpillingJoinTest {
  private static final int KEY = 0;
  private static final int SALT = 1;
  private static final int ID = 2;
  private static final int X = 3;
  private static final TypeInfo INT = TypeInfoFactory.intTypeInfo;

  private final List<String> actual = new ArrayList<>();

  @Property(seed = "1", tries = 400)
  void givesTheRowsOfANestedLoopWithinAnyMemoryLimit(@ForAll long seed, @ForAll JoinKind kind)
      throws Exception {
    Random random = new Random(seed);
    JoinPlan plan = createPlan(kind);
    plan.isNullSafe[0] = random.nextBoolean();
    if (random.nextInt(3) == 0) {
      plan.residuals.add(createLessThan(createColumn("probe_x"), createColumn("build_x")));
    }
    for (JoinPlan.Side side : Arrays.asList(plan.probe, plan.build)) {
      if (random.nextInt(3) == 0) {
        side.filters.add(createLessThan(createColumn("VALUE._col1"), new ExprNodeConstantDesc(3)));
      }
    }
    int keyCount = 1 << random.nextInt(7);
    List<Integer[]> probe = createRows(random, keyCount);
    List<Integer[]> build = createRows(random, keyCount);
    Path directory = Files.createTempDirectory("spill");

    runJoin(plan, probe, build, 1L << (8 + random.nextInt(8)), directory);

    assertThat(actual.stream().sorted())
        .isEqualTo(joinByNestedLoop(plan, probe, build).stream().sorted().collect(toList()));
    // This fails if a spill file is left.
    Files.delete(directory);
  }

  @Example
  void holdsNoMoreThanItsLimitOfOneLargeKey() throws Exception {
    long limitBytes = 20_000;
    List<Long> tableBytes = new ArrayList<>();
    HashJoin[] join = new HashJoin[1];
    join[0] =
        new HashJoin(
            createPlan(JoinKind.INNER),
            true,
            new Configuration(false),
            rows -> {
              tableBytes.add(join[0].getTable().getMemoryBytes(0));
              addRows(rows);
            });
    List<Integer[]> build = Collections.nCopies(5000, new Integer[] {7, 0, 1, 1});
    Path directory = Files.createTempDirectory("spill");

    runJoin(join[0], build.subList(0, 2), build, limitBytes, directory);

    assertThat(actual).hasSize(10_000);
    // A block of this size takes about twice as much in a table, which must accept one.
    assertThat(Collections.max(tableBytes)).isLessThan(3 * limitBytes);
    Files.delete(directory);
  }

  @Example
  void namesTheDirectoryThatItCannotWrite() {
    List<Integer[]> rows = Collections.nCopies(100, new Integer[] {7, 0, 1, 1});

    assertThatThrownBy(
            () ->
                runJoin(createPlan(JoinKind.INNER), rows, rows, 1, Paths.get("no-such-directory")))
        .hasMessageContaining("cannot spill to no-such-directory");
  }

  private void runJoin(
      JoinPlan plan, List<Integer[]> probe, List<Integer[]> build, long limitBytes, Path directory)
      throws Exception {
    actual.clear();
    runJoin(
        new HashJoin(plan, true, new Configuration(false), this::addRows),
        probe,
        build,
        limitBytes,
        directory);
  }

  private static void runJoin(
      HashJoin join, List<Integer[]> probe, List<Integer[]> build, long limitBytes, Path directory)
      throws Exception {
    try (SpillingJoin spilling = new SpillingJoin(join, limitBytes, singletonList(directory))) {
      feedBlocks(build, join.buildSchema, spilling::addBuildBlock);
      feedBlocks(probe, join.probeSchema, spilling::addProbeBlock);
      spilling.finish();
    }
  }

  private static void feedBlocks(
      List<Integer[]> rows, BlockSchema schema, SpillFile.BlockConsumer consumer) throws Exception {
    Block block = schema.createBlock();
    for (int index = 0; index < rows.size(); index++) {
      int row = block.addRows(1);
      for (int column = 0; column < block.columns.length; column++) {
        schema.codecs[column].set(
            block.columns[column],
            row,
            rows.get(index)[column],
            PrimitiveObjectInspectorFactory.javaIntObjectInspector);
      }
      if (row == 6 || index == rows.size() - 1) {
        consumer.accept(block);
        block.clear();
      }
    }
  }

  private void addRows(JoinedRows rows) {
    for (int index = 0; index < rows.size(); index++) {
      rows.view.moveTo(rows.probeRows[index], rows.buildRows[index]);
      actual.add(rows.view.get(0) + "," + rows.view.get(2));
    }
  }

  /** Which build row a semi join shows is not defined, so its plan outputs the probe id twice. */
  private static List<String> joinByNestedLoop(
      JoinPlan plan, List<Integer[]> probe, List<Integer[]> build) {
    boolean isFull = plan.kind == JoinKind.FULL_OUTER;
    List<String> rows = new ArrayList<>();
    for (Integer[] left : probe) {
      List<Integer> ids =
          build.stream()
              .filter(right -> matches(plan, left, right))
              .map(right -> right[ID])
              .collect(toList());
      if (plan.kind == JoinKind.SEMI && !ids.isEmpty()) {
        rows.add(left[ID] + "," + left[ID]);
      } else if (!isFull || left[SALT] != Salts.SENTINEL) {
        ids.stream()
            .filter(id -> plan.kind != JoinKind.ANTI)
            .forEach(id -> rows.add(left[ID] + "," + id));
        if (ids.isEmpty() && plan.kind != JoinKind.INNER && plan.kind != JoinKind.SEMI) {
          rows.add(left[ID] + ",null");
        }
      }
    }
    build.stream()
        .filter(
            right ->
                isFull
                    && right[SALT] <= Salts.COLD
                    && probe.stream().noneMatch(left -> matches(plan, left, right)))
        .forEach(right -> rows.add("null," + right[ID]));
    return rows;
  }

  private static boolean matches(JoinPlan plan, Integer[] left, Integer[] right) {
    return Objects.equals(left[KEY], right[KEY])
        && (left[KEY] != null || plan.isNullSafe[0])
        && left[SALT].equals(right[SALT])
        && (plan.probe.filters.isEmpty() || isLess(left[X], 3))
        && (plan.build.filters.isEmpty() || isLess(right[X], 3))
        && (plan.residuals.isEmpty() || isLess(left[X], right[X]));
  }

  private static boolean isLess(@Nullable Integer left, @Nullable Integer right) {
    return left != null && right != null && left < right;
  }

  private static List<Integer[]> createRows(Random random, int keyCount) {
    Integer[] xs = {null, 0, 1, 2, 3, 4};
    int saltCount = 1 + random.nextInt(3);
    return IntStream.range(0, random.nextInt(120))
        .mapToObj(
            id ->
                new Integer[] {
                  random.nextInt(10) == 0 ? null : random.nextInt(keyCount),
                  1 - random.nextInt(saltCount),
                  id,
                  xs[random.nextInt(xs.length)]
                })
        .collect(toList());
  }

  private static JoinPlan createPlan(JoinKind kind) {
    JoinPlan plan = new JoinPlan();
    plan.kind = kind;
    plan.keySchema = ShuffleSchemas.createSchema(singletonList(INT), true);
    plan.isNullSafe = new boolean[1];
    plan.probe.valueSchema = ShuffleSchemas.createSchema(Arrays.asList(INT, INT), false);
    plan.build.valueSchema = plan.probe.valueSchema;
    plan.outputNames = new String[] {"probe_id", "probe_x", "build_id", "build_x"};
    plan.isProbeOutput = new boolean[] {true, true, kind == JoinKind.SEMI, false};
    plan.outputColumns = new int[] {ID, X, ID, X};
    return plan;
  }

  private static ExprNodeDesc createColumn(String name) {
    return new ExprNodeColumnDesc(INT, name, "", false);
  }

  private static ExprNodeDesc createLessThan(ExprNodeDesc left, ExprNodeDesc right)
      throws HiveException {
    return ExprNodeGenericFuncDesc.newInstance(
        new GenericUDFOPLessThan(), Arrays.asList(left, right));
  }
}
