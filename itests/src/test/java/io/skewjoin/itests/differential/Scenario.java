package io.skewjoin.itests.differential;

/**
 * What a query is built around. These need particular tables and settings together, so they take
 * turns instead of being left to chance, and every run of 280 cases has each of them.
 */
enum Scenario {
  /** Nothing in particular. */
  GENERAL,
  /** Every input is the same CTE or view. */
  READ_TWICE,
  SORT_MERGE_BUCKET_ON_TEZ,
  SORT_MERGE_BUCKET_ON_MAPREDUCE,
  /** DISTRIBUTE BY, SORT BY or CLUSTER BY, which Hive may fold into the join's shuffle. */
  ORDERED_FILES,
  WIDE_VALUES,
  /** Each probe task fails once, and computes other {@code rand()} values when it runs again. */
  TASK_RERUN,
  /** Enough rows for a task's load to matter. */
  LARGE_TABLE,
  /** Hundreds of tasks with a row or two each. */
  TINY_TASKS;

  static Scenario forQuery(int number) {
    if (number % 70 == 9) {
      return TINY_TASKS;
    }
    switch (number % 20) {
      case 1:
      case 11:
        return READ_TWICE;
      case 3:
        return SORT_MERGE_BUCKET_ON_TEZ;
      case 13:
        return SORT_MERGE_BUCKET_ON_MAPREDUCE;
      case 5:
      case 15:
        return ORDERED_FILES;
      case 9:
      case 19:
        return LARGE_TABLE;
      case 7:
        return WIDE_VALUES;
      case 17:
        return TASK_RERUN;
      default:
        return GENERAL;
    }
  }

  boolean joinsSortedBuckets() {
    return this == SORT_MERGE_BUCKET_ON_TEZ || this == SORT_MERGE_BUCKET_ON_MAPREDUCE;
  }

  /**
   * Only a join on the plain column {@code i} can use the buckets or do a later sort. And Hive
   * keeps such a key, so that the rare query with tiny tasks has a join to rewrite.
   */
  boolean joinsOnSortColumn() {
    return joinsSortedBuckets() || this == ORDERED_FILES || this == TINY_TASKS;
  }

  /** Local MapReduce retries no task, and takes a second for every few. */
  boolean needsTez() {
    return this == SORT_MERGE_BUCKET_ON_TEZ || this == TASK_RERUN || this == TINY_TASKS;
  }
}
