package io.skewjoin.optimizer.shim;

import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.CommonJoinOperator;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.OpTraits;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc.ReducerTraits;
import org.apache.hive.common.util.HiveVersionInfo;

/**
 * The differences between Hive builds that recompiling does not cover, each as a named capability.
 * Elsewhere, settings and token types go by name, since their constants were renamed and
 * renumbered.
 */
public final class HiveShim {
  private static final boolean IS_HIVE_3 = HiveVersionInfo.getVersion().startsWith("3.");

  /** False for a vendor's build that reports 3.1 but has Hive 4's internals. */
  public static final boolean INTERNALS_MATCH_VERSION =
      IS_HIVE_3 == (Context.class.getResource("TaskQueue.class") == null);

  /** A shuffle join applies one row's outcome of a one-sided ON conjunct to other rows. */
  public static final boolean HAS_ORDER_DEPENDENT_JOIN_FILTERS = IS_HIVE_3;

  /** {@code MapOperator.process} adds the table's whole row to the error of a task. */
  public static final boolean QUOTES_ROWS_IN_ERRORS = IS_HIVE_3;

  /** Hadoop's constructor cache keeps a closed session's classes. */
  public static final boolean KEEPS_CONSTRUCTORS_OF_CLOSED_SESSIONS = IS_HIVE_3;

  private HiveShim() {}

  /**
   * Hive 3 keeps two things in the operator and not in its descriptor: the version of a shuffle's
   * hash, and the number that tells the statistics files of a union's branches apart.
   */
  public static void copyOwnFields(Operator<?> from, Operator<?> to) {
    if (IS_HIVE_3) {
      invoke(to, "setBucketingVersion", invoke(from, "getBucketingVersion"));
      invoke(to, "setIndexForTezUnion", invoke(from, "getIndexForTezUnion"));
    }
  }

  /** Hive 3 gives a table's rows the new hash, but those of a union or an earlier join the old. */
  public static boolean hashDifferently(Collection<Operator<ReduceSinkDesc>> sinks) {
    return IS_HIVE_3
        && sinks.stream()
                .filter(sink -> !sink.getConf().getReducerTraits().contains(ReducerTraits.UNIFORM))
                .map(sink -> invoke(sink, "getBucketingVersion").equals(2))
                .distinct()
                .count()
            > 1;
  }

  /** Forgets that the operator's rows are bucketed or sorted. Each release has other traits. */
  public static void clearTraits(Operator<?> operator) throws ReflectiveOperationException {
    Constructor<?> constructor = OpTraits.class.getConstructors()[0];
    Object[] unknown =
        Arrays.stream(constructor.getParameterTypes())
            .map(type -> type == int.class ? -1 : null)
            .toArray();
    OpTraits cleared = (OpTraits) constructor.newInstance(unknown);
    cleared.setNumReduceSinks(operator.getOpTraits().getNumReduceSinks());
    operator.setOpTraits(cleared);
  }

  /**
   * {@link JoinDesc#isFixedAsSorted}, which {@code ConvertJoinMapJoin} does not copy to a Tez merge
   * join. The statement's plan mapper still links that join to the original.
   */
  public static boolean mayBeFixedAsSorted(CommonJoinOperator<?> join, ParseContext context) {
    if (join instanceof JoinOperator) {
      return join.getConf().isFixedAsSorted();
    }
    // ReduceSinkDeDuplication leaves joins alone if any of these is on.
    if (Stream.of(
            "hive.auto.convert.join",
            "hive.auto.convert.join.noconditionaltask",
            "hive.convert.join.bucket.mapjoin.tez",
            "hive.optimize.dynamic.partition.hashjoin")
        .anyMatch(setting -> context.getConf().getBoolean(setting, false))) {
      return false;
    }
    try {
      List<JoinOperator> originals =
          context.getContext().getPlanMapper().lookupAll(JoinOperator.class, join);
      return originals.isEmpty()
          || originals.stream().anyMatch(original -> original.getConf().isFixedAsSorted());
    } catch (NoSuchElementException unlinked) {
      return true;
    }
  }

  /** No release has a setter. */
  public static void setOperatorId(Operator<?> operator, String id) {
    try {
      FieldUtils.writeField(operator, "operatorId", id, true);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Whether the query that this thread compiles or runs has been cancelled or has timed out. */
  public static boolean isQueryAborted() {
    String name = IS_HIVE_3 ? "LockedDriverState" : "DriverState";
    try {
      Class<?> type =
          Class.forName("org.apache.hadoop.hive.ql." + (IS_HIVE_3 ? "Driver$" : "") + name);
      Object state = type.getMethod("get" + name).invoke(null);
      return state != null && (Boolean) invoke(state, "isAborted");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The context of a running task's query. */
  public static Context getContext(Task<?> task) {
    return (Context)
        (IS_HIVE_3
            ? invoke(invoke(task, "getDriverContext"), "getCtx")
            : invoke(task, "getContext"));
  }

  /**
   * Hive's own {@link ParseContext} does not outlive its analyzer; this has what later passes read.
   */
  public static ParseContext createParseContext(HiveConf conf, @Nullable Context statement) {
    ParseContext context = new ParseContext();
    context.setConf(conf);
    try {
      context.setContext(statement == null ? new Context(conf) : statement);
    } catch (Exception e) {
      // Only Hive 3 declares a checked exception.
      throw new IllegalStateException(e);
    }
    return context;
  }

  private static Object invoke(Object target, String method, Object... arguments) {
    try {
      return MethodUtils.invokeMethod(target, method, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
