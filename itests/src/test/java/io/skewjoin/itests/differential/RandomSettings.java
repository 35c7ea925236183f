package io.skewjoin.itests.differential;

import java.util.ArrayList;
import java.util.List;

/** Random settings for one query. Each call sets them all, so that any case can be replayed. */
final class RandomSettings {
  private RandomSettings() {}

  static List<String> statements(RandomSource random, Query query) {
    Scenario scenario = query.getScenario();
    List<String> sql = new ArrayList<>();
    boolean isMapReduce =
        scenario == Scenario.SORT_MERGE_BUCKET_ON_MAPREDUCE
            || (!scenario.needsTez() && random.percent(Integer.getInteger("mr", 10)));
    add(sql, "hive.execution.engine", isMapReduce ? "mr" : "tez");
    add(sql, "hive.disable.unsafe.external.table.operations", !scenario.joinsSortedBuckets());
    add(sql, "hive.optimize.bucketmapjoin", isMapReduce && scenario.joinsSortedBuckets());
    add(
        sql,
        "hive.optimize.bucketmapjoin.sortedmerge",
        isMapReduce && scenario.joinsSortedBuckets());
    boolean foldsSort = scenario == Scenario.ORDERED_FILES && random.percent(50);
    add(sql, "hive.auto.convert.join.noconditionaltask", !foldsSort);
    add(sql, "hive.convert.join.bucket.mapjoin.tez", !foldsSort);
    add(sql, "hive.optimize.reducededuplication.min.reducer", foldsSort ? 1 : 4);
    boolean hasTinyTasks = scenario == Scenario.TINY_TASKS;
    // The small tables stand for ones that fill several tasks. The large one is a single file.
    add(sql, "tez.grouping.min-size", query.readsLargeTable() ? 50 << 20 : 1);
    add(sql, "tez.grouping.max-size", hasTinyTasks ? 2 : 1 << 30);
    add(sql, "hive.cbo.enable", random.percent(70));
    add(sql, "hive.vectorized.execution.enabled", random.percent(75));
    add(sql, "hive.vectorized.execution.mapjoin.native.fast.hashtable.enabled", random.percent(50));
    add(sql, "hive.mapjoin.optimized.hashtable", random.percent(90));
    add(sql, "hive.vectorized.adaptor.usage.mode", random.percent(90) ? "all" : "chosen");
    add(sql, "hive.merge.tezfiles", scenario != Scenario.ORDERED_FILES && random.percent(30));
    add(sql, "hive.stats.fetch.column.stats", random.percent(80));
    // With a small budget only some joins become MapJoins, and some hot keys overflow.
    boolean converts = !foldsSort && !hasTinyTasks && random.percent(40);
    add(sql, "hive.auto.convert.join", converts);
    add(
        sql,
        "hive.auto.convert.join.noconditionaltask.size",
        converts || random.percent(10) ? random.oneOf("200", "600") : "10000000");
    add(sql, "hive.optimize.dynamic.partition.hashjoin", !foldsSort && random.percent(15));
    add(sql, "hive.optimize.shared.work", random.percent(80));
    add(sql, "hive.merge.nway.joins", random.percent(30));
    add(sql, "hive.tez.auto.reducer.parallelism", random.percent(15));
    add(sql, "hive.query.results.cache.enabled", random.percent(20));
    add(sql, "hive.exec.reducers.bytes.per.reducer", random.oneOf("256000000", "100", "100"));
    // After a sort-merge-bucket join on MapReduce, stock Hive 3 is right only with one reducer.
    boolean mayHaveOneReducer = scenario == Scenario.SORT_MERGE_BUCKET_ON_MAPREDUCE;
    add(
        sql,
        "hive.exec.reducers.max",
        mayHaveOneReducer ? random.oneOf("1", "1", "3") : random.oneOf("2", "3", "3"));
    add(sql, "mapreduce.job.reduces", random.percent(8) ? 2 : -1);
    add(sql, "tez.grouping.split-count", hasTinyTasks ? "0" : random.oneOf("1", "1", "2"));
    // The tables have so few keys that the default leaves no cold rows.
    add(sql, "skewjoin.topk", random.oneOf("1", "1", "2", "20"));
    return sql;
  }

  private static void add(List<String> sql, String name, Object value) {
    sql.add("SET " + name + "=" + value);
  }
}
