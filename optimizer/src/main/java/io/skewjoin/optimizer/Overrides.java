package io.skewjoin.optimizer;

import static java.util.stream.Collectors.joining;

import io.skewjoin.optimizer.hint.Scan;
import io.skewjoin.optimizer.hint.SkewHint;
import java.util.Collection;
import java.util.List;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;

/**
 * What the hook sets on a statement's own copy of the configuration while Hive compiles it.
 *
 * <p>The user's values are kept in the configuration too. Hive hands it on to re-execution, to the
 * run inside EXPLAIN ANALYZE and from PREPARE to EXECUTE, each with a new instance of the hook.
 */
public final class Overrides {
  private static final String APPLIED = "io.skewjoin.applied";

  private static final String SELECTOR =
      "hive.auto.convert.sortmerge.join.bigtable.selection.policy";
  private static final String PARALLEL_EDGES = "hive.optimize.shared.work.parallel.edge.support";
  private static final String HINTED_TABLES = "io.skewjoin.tables";
  private static final String HINTED_COLUMNS = "io.skewjoin.columns";
  private static final String STATEMENT = "io.skewjoin.statement";
  private static final String SAVED = "io.skewjoin.saved.";
  private static final String UNSET = "<unset>";

  private Overrides() {}

  /** Marks the statement for {@link SkewJoinPlanner}, and keeps its hinted joins rewritable. */
  public static void apply(Configuration conf, List<SkewHint> hints) {
    set(conf, APPLIED, "true");
    if (!hints.isEmpty()) {
      set(conf, SELECTOR, HintedJoinSelector.class.getName());
      // Or one side of a self-join would pass through a second, equally skewed shuffle.
      set(conf, PARALLEL_EDGES, "false");
      set(
          conf,
          HINTED_TABLES,
          hints.stream()
              .flatMap(hint -> hint.relation().scans().stream())
              .map(Scan::table)
              .collect(joining(",")));
      if (hints.stream().noneMatch(hint -> hint.columns().isEmpty())) {
        set(
            conf,
            HINTED_COLUMNS,
            hints.stream()
                .flatMap(hint -> hint.columns().stream())
                .flatMap(column -> column.sources().stream())
                .collect(joining(",")));
      }
    }
  }

  /** Passes on a statement's text to a later compilation that sees it without its hints. */
  public static void carry(Configuration conf, String statement) {
    set(conf, STATEMENT, statement);
  }

  public static @Nullable String carriedStatement(Configuration conf) {
    return conf.getRaw(STATEMENT);
  }

  public static boolean areApplied(Configuration conf) {
    return conf.getRaw(SAVED + APPLIED) != null;
  }

  public static void restore(Configuration conf) {
    for (String name :
        new String[] {
          APPLIED, SELECTOR, PARALLEL_EDGES, HINTED_TABLES, HINTED_COLUMNS, STATEMENT
        }) {
      String saved = conf.getRaw(SAVED + name);
      if (UNSET.equals(saved)) {
        conf.unset(name);
      } else if (saved != null) {
        conf.set(name, saved);
      }
      conf.unset(SAVED + name);
    }
  }

  static Collection<String> hintedTables(Configuration conf) {
    return conf.getStringCollection(HINTED_TABLES);
  }

  /** Empty if a hint names no columns. */
  static Collection<String> hintedColumns(Configuration conf) {
    return conf.getStringCollection(HINTED_COLUMNS);
  }

  static String usersSelector(Configuration conf) {
    return conf.get(SAVED + SELECTOR);
  }

  private static void set(Configuration conf, String name, String value) {
    String usersValue = conf.getRaw(name);
    conf.set(SAVED + name, usersValue == null ? UNSET : usersValue);
    conf.set(name, value);
  }
}
