package io.skewjoin.udf.routing;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.udf.routing.RouterDesc.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.ReduceSinkOperator;
import org.apache.hadoop.hive.ql.exec.TopNHash.BinaryCollector;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/** Keys 0 and 1 are hot. */
class RouterTest {
  private static final List<String> TYPES = singletonList("int");
  private static final int REDUCER_COUNT = 5;

  /** Tez may merge all partitions, so only the salted key keeps the copies apart. */
  @Property(seed = "1", tries = 200)
  void everyProbeRowMeetsOneCopyOfItsBuildRow(
      @ForAll @Size(max = 50) List<@IntRange(min = 0, max = 3) Integer> probeKeys,
      @ForAll @IntRange(min = 1, max = REDUCER_COUNT) int saltCount,
      @ForAll @IntRange(min = 0, max = 10_000) int taskIndex,
      @ForAll boolean saltsByRow,
      @ForAll boolean hasBroadcast)
      throws Exception {
    List<String> buildRecords = new ArrayList<>();
    RouterDesc build = createDesc(Role.BUILD, saltCount, 1000);
    RecordInput buildRouter =
        createInput(
            new BuildRouter(build, 1, emptyList()),
            (key, value) -> buildRecords.add(describe(key)),
            null);
    for (int key = 0; key <= 3; key++) {
      buildRouter.collect(TestRouters.serializeKey(build, TYPES, key), new BytesWritable());
    }
    assertThat(buildRecords.stream().map(record -> record.split("@", 2)[0]))
        .hasSize(2 + 2 * saltCount)
        .doesNotHaveDuplicates();

    List<String> probeRecords = new ArrayList<>();
    List<HiveKey> joinedLocally = new ArrayList<>();
    RouterDesc probe =
        createDesc(saltsByRow ? Role.PROBE_BY_ROW : Role.PROBE_BY_TASK, saltCount, 1000);
    // Key 1 has overflowed.
    RecordInput probeRouter =
        createInput(
            new ProbeRouter(probe, taskIndex, hasBroadcast),
            (key, value) -> probeRecords.add(describe(key)),
            createJoin(keyIndex -> keyIndex == 0, joinedLocally));
    for (int key : probeKeys) {
      probeRouter.collect(TestRouters.serializeKey(probe, TYPES, key), new BytesWritable());
    }
    assertThat(joinedLocally).hasSize(hasBroadcast ? Collections.frequency(probeKeys, 0) : 0);
    assertThat(probeRecords)
        .hasSize(probeKeys.size() - joinedLocally.size())
        .isSubsetOf(buildRecords);
  }

  @Example
  void saltsByRowOverAllReducersAndByTaskToOne() throws Exception {
    assertThat(getPartitionsOfHotRows(Role.PROBE_BY_ROW)).hasSize(REDUCER_COUNT);
    assertThat(getPartitionsOfHotRows(Role.PROBE_BY_TASK)).hasSize(1);
  }

  @Property(seed = "1", tries = 200)
  void overflowDoesNotDependOnTheRowOrder(
      @ForAll @Size(max = 6) List<@IntRange(min = 0, max = 500) Integer> sizes,
      @ForAll @IntRange(min = 1, max = 200) int taskCount)
      throws Exception {
    List<Integer> reversed = new ArrayList<>(sizes);
    Collections.reverse(reversed);
    assertThat(getChargedBytes(sizes, taskCount) > 1000)
        .isEqualTo(getChargedBytes(reversed, taskCount) > 1000);
  }

  @Example
  void oneOfManyTasksMaySendOneRowUpToTheKeysLimit() throws Exception {
    assertThat(getChargedBytes(singletonList(800), 10_000)).isBetween(800L, 1000L);
    assertThat(getChargedBytes(singletonList(1000), 10_000)).isGreaterThan(1000);
    assertThat(getChargedBytes(Arrays.asList(1, 1), 10_000)).isGreaterThan(1000);
  }

  @Example
  void aFullOuterJoinSendsOneSentinelForEachHotKey() throws Exception {
    RouterDesc probe = createDesc(Role.PROBE_BY_ROW, 1, 1000);
    probe.sentinelColumns = new int[0];
    List<String> shuffled = new ArrayList<>();
    Router router = new ProbeRouter(probe, 0, true);
    RecordInput input =
        createInput(
            router,
            (key, value) -> shuffled.add(describe(key)),
            createJoin(keyIndex -> true, new ArrayList<>()));
    for (int key : new int[] {0, 1, 0, 1, 0}) {
      input.collect(TestRouters.serializeKey(probe, TYPES, key), new BytesWritable());
    }
    assertThat(shuffled).hasSize(2).doesNotHaveDuplicates();
    assertThat(router.getCount(RouteCounter.HOT_ROWS)).isEqualTo(5);
  }

  private static Set<Integer> getPartitionsOfHotRows(Role role) throws Exception {
    RouterDesc probe = createDesc(role, REDUCER_COUNT, RoutingTable.NO_BROADCAST);
    Set<Integer> partitions = new HashSet<>();
    RecordInput router =
        createInput(
            new ProbeRouter(probe, 3, false), (key, value) -> partitions.add(key.hashCode()), null);
    for (int row = 0; row < 20; row++) {
      router.collect(TestRouters.serializeKey(probe, TYPES, 0), new BytesWritable());
    }
    return partitions;
  }

  /** What a probe task would charge key 0, whose limit is 1,000 bytes. */
  private static long getChargedBytes(List<Integer> valueSizes, int taskCount) throws Exception {
    RouterDesc build = createDesc(Role.BUILD, 1, 1000);
    List<Long> charges = new ArrayList<>();
    BinaryCollector broadcast =
        (key, value, hash) -> charges.add(BroadcastKey.parse(new BytesWritable(key)).memoryBytes);
    RecordInput router =
        createInput(
            new BuildRouter(build, taskCount, singletonList(broadcast)), (key, value) -> {}, null);
    for (int size : valueSizes) {
      router.collect(TestRouters.serializeKey(build, TYPES, 0), new BytesWritable(new byte[size]));
    }
    return charges.stream().mapToLong(Long::longValue).sum();
  }

  private static RouterDesc createDesc(Role role, int saltCount, long broadcastLimit) {
    byte[][] keys =
        Stream.of(0, 1)
            .map(key -> KeyEncoding.encode(new Object[] {key}, TestRouters.getInspectors(TYPES)))
            .toArray(byte[][]::new);
    RouterDesc router =
        TestRouters.createDesc(
            role,
            new RoutingTable(
                keys,
                new int[] {saltCount, saltCount},
                new long[] {broadcastLimit, broadcastLimit}),
            TYPES,
            "a",
            new boolean[] {true});
    router.reducerCount = REDUCER_COUNT;
    router.appendsSalt = true;
    return router;
  }

  private static RecordInput createInput(
      Router router,
      OutputCollector<HiveKey, BytesWritable> output,
      @Nullable OutputCollector<HiveKey, Object> mapJoin)
      throws HiveException {
    return new RecordInput(
        router, new ReduceSinkOperator(new CompilationOpContext()), output, mapJoin);
  }

  private static OutputCollector<HiveKey, Object> createJoin(
      IntPredicate hasAllBuildRows, List<HiveKey> joinedKeys) {
    class Join implements OutputCollector<HiveKey, Object>, IntPredicate {
      @Override
      public boolean test(int keyIndex) {
        return hasAllBuildRows.test(keyIndex);
      }

      @Override
      public void collect(HiveKey key, Object value) {
        joinedKeys.add(key);
      }
    }
    return new Join();
  }

  private static String describe(HiveKey key) {
    return Arrays.toString(key.copyBytes()) + "@" + key.hashCode();
  }
}
