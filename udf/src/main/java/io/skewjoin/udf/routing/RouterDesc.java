package io.skewjoin.udf.routing;

import java.util.Locale;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.plan.Explain;
import org.apache.hadoop.hive.ql.plan.Explain.Level;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;

/** The plan of a {@link RouterOperator}. */
@Explain(
    displayName = "Skew Router Operator",
    explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
public final class RouterDesc extends ForwardDesc {
  private static final long serialVersionUID = 1L;

  /** The router's side. A re-run task must give each probe row the same salt. */
  public enum Role {
    /** Takes a key's salts in turn. Only for a task that always reads its rows in one order. */
    PROBE_BY_ROW,
    /** Takes one salt for each key, from the task's index. */
    PROBE_BY_TASK,
    /** Copies a hot row to each of its salts, and to the broadcast. */
    BUILD,
    /** The job that runs ahead of a MapReduce join, which shuffles nothing. */
    BROADCAST_ONLY
  }

  final Role role;
  final RoutingTable routes;
  final TableDesc keySchema;
  final TableDesc valueSchema;

  /** For each key column, whether the hot keys give its value. */
  final boolean[] isHotColumn;

  final boolean[] isNullSafe;

  /** The largest salt count, or the largest possible one in EXPLAIN. */
  public int maxSaltCount = 1;

  public int reducerCount = 1;

  /** Whether the join is the plug-in's hash join, which takes blocks. */
  public boolean isColumnar;

  /** Whether Hive's join has the salt as one more key column. */
  public boolean appendsSalt;

  /** Whether any probe row with a NULL under {@code =} takes the MapJoin. */
  public boolean joinsNullKeys;

  /** In a full outer join, the probe side's value columns that ON reads. Null in other joins. */
  public @Nullable int[] sentinelColumns;

  /** The join's name in counters. Null if it reports none. */
  public @Nullable String counterSuffix;

  public RouterDesc(
      Role role,
      RoutingTable routes,
      ReduceSinkDesc sink,
      boolean[] isHotColumn,
      boolean[] isNullSafe) {
    this.role = role;
    this.routes = routes;
    keySchema = sink.getKeySerializeInfo();
    valueSchema = sink.getValueSerializeInfo();
    this.isHotColumn = isHotColumn;
    this.isNullSafe = isNullSafe;
  }

  @Explain(
      displayName = "role",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public String getRoleString() {
    return role.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  @Explain(
      displayName = "salt",
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public int getMaxSaltCount() {
    return maxSaltCount;
  }

  @Explain(
      displayName = "column blocks",
      displayOnlyOnTrue = true,
      explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
  public boolean isColumnar() {
    return isColumnar;
  }

  boolean isProbeSide() {
    return role == Role.PROBE_BY_ROW || role == Role.PROBE_BY_TASK;
  }
}
