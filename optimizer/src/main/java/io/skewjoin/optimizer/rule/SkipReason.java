package io.skewjoin.optimizer.rule;

/**
 * Why a join, or one of its routes, is left as Hive planned it. A {@code %s} stands for {@link
 * Skip}'s detail.
 */
public enum SkipReason {
  // The hint means no shuffle join.
  NO_JOIN("the plan has no join of that alias (Hive may have removed it, or have a cached result)"),
  MAP_JOIN("Hive already runs the join as a MapJoin"),
  PRESORTED_INPUTS("Hive runs the join on presorted inputs, without a shuffle of its own"),
  MERGED_SHUFFLE("hive.optimize.correlation has merged the join's shuffle with another"),
  NO_EQUALITY_KEY("the join has no equality key left"),
  NO_KEY_FROM_HINT("no join has a key from %s"),
  ALREADY_HINTED("an earlier hint already applies to it"),
  OVERSIZED_KEY("its key has more than 10,000 expression nodes in terms of the table's columns"),
  INCOMPLETE_LITERALS("its key also reads columns that the hint gives no values for"),

  // Neither route is possible.
  NOT_THE_PRESERVED_SIDE(
      "the alias is not the preserved side: hint the side whose rows the outer, semi or anti join keeps"),
  MERGED_FULL_JOIN("Hive merged a full outer join with another join"),
  FULL_HASH_JOIN("Hive runs the full outer join as a dynamically partitioned hash join"),
  HIVE_SKEW_JOIN("hive.optimize.skewjoin has rewritten the join"),
  STREAMTABLE("a STREAMTABLE hint has reordered the join"),
  COMPLEX_KEY("a key is an array, map or struct"),
  LAYOUT_IN_USE("what follows the join relies on how its rows are partitioned or sorted"),
  INFERRED_BUCKETING("hive.exec.infer.bucket.sort relies on how the join's rows are partitioned"),
  SCRIPT("a TRANSFORM script reads the join's output, and may rely on its order"),
  LIMIT_OFFSET("each task would skip the rows of LIMIT's offset"),
  BINARY_HASH("Hive's hash of a BINARY column is unreliable in this shuffle or the next"),
  NON_DETERMINISTIC_BUILD_SIDE(
      "the build side is not deterministic, and its rows may differ in a retried task"),
  NON_DETERMINISTIC_FULL_JOIN("the full outer join's ON clause is not deterministic"),
  ORDER_DEPENDENT_FILTER(
      "Hive 3's shuffle join is unreliable for an ON conjunct on one side, as in %s"),
  DIFFERENT_HASHES(
      "Hive 3's shuffle join is unreliable here: its sides hash keys differently, so it loses matches"),

  // There are no hot keys.
  NO_TABLE_TO_SAMPLE("its keys come from no table that could be sampled; list them in the hint"),
  STATISTICS_FAILED("%s"),
  NO_SKEW("no key holds %s%% of the rows or more"),
  ONLY_ZERO_OR_NAN("its only hot keys have a floating-point zero or NaN"),

  // No broadcast is possible.
  HASH_JOIN("Hive runs it as a dynamically partitioned hash join"),
  PRUNING_EVENT("the join's output prunes another table's partitions"),
  MAP_JOIN_MEMORY("the MapJoins before and after the join do not fit in one task"),
  ROW_NUMBERING("a function after the join numbers each task's rows"),
  STORAGE_HANDLER_TARGET("the join writes straight into a storage handler's table"),
  ACID_TARGET("the join writes straight into a full ACID table"),
  DYNAMIC_PARTITION_TARGET("the join writes dynamic partitions"),
  UNREPEATABLE_ROUTE(
      "a row's route may differ in a retried task, and a file sink follows the join"),
  CYCLE("the two sides prune or share each other's input, so neither can wait for the other"),
  TOO_MANY_OUTPUTS("a vertex would divide its sort buffer among too many outputs"),
  CROSS_PRODUCT("a cross product reads the join's output"),
  UNREPEATABLE_SCAN("MapReduce would read the build side twice, and may not get the same rows"),
  FEW_PROBE_TASKS("too few tasks read the probe side"),
  LARGE_BUILD_ROWS("the hot keys' build rows exceed hive.auto.convert.join.noconditionaltask.size"),
  MORE_BUILD_ROWS("the hot keys have more rows on the other side"),
  TEST_ROUTE("io.skewjoin.test.route is set"),

  // No salting is possible.
  ONE_REDUCER("the join has one reducer"),
  FIXED_PARTITIONING("the join shares its partitioning with a neighboring operator"),
  FULL_JOIN_CONJUNCT("the full outer join's ON clause reads a probe column that is not a key"),
  NO_GAIN("the samples predict no gain for the largest reducer");

  final String template;

  SkipReason(String template) {
    this.template = template;
  }
}
