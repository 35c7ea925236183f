package io.skewjoin.itests;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.sql.SQLException;
import java.util.List;

/** The assertions that most tests share. The oracle is the same query without the hook. */
public final class Rewrites {
  /**
   * Selects the default path for a join that is shuffled only because of {@code
   * hive.auto.convert.join=false}.
   */
  public static final String COLUMNAR = selectColumnarPath(1 << 20);

  public static final boolean ON_HIVE_3 = System.getProperty("skewjoin.jar").endsWith("hive3.jar");

  private Rewrites() {}

  public static String withoutHint(String sql) {
    return sql.replaceAll("(?s)/\\*\\+.*?\\*/", "");
  }

  /** Runs the query on stock Hive and then with the plug-in, and returns the second result. */
  public static Result assertSameRows(Session session, String sql) throws SQLException {
    return assertSameRows(session, sql, runOnStockHive(session, sql));
  }

  /**
   * Also asserts the order that the query promises, and that no task's load is above stock Hive's.
   */
  static Result assertSameRows(Session session, String sql, Result expected) throws SQLException {
    Result actual = session.run(sql);
    assertThat(actual.columns()).as(sql).isEqualTo(expected.columns());
    assertThat(RowOrder.getComparableRows(sql, actual))
        .as(sql)
        .isEqualTo(RowOrder.getComparableRows(sql, expected));
    assertThat(RowOrder.describeFileViolation(session, sql)).as(sql).isEmpty();
    assertThat(new TaskLoad(actual).describeRegression(new TaskLoad(expected))).as(sql).isEmpty();
    return actual;
  }

  /**
   * Runs the query on the columnar path, where the join has one, with so little memory that it
   * spills.
   */
  static Result assertSameRowsOnColumnarPath(Session session, String sql, Result expected)
      throws SQLException {
    session.execute(selectColumnarPath(1000));
    try {
      return assertSameRows(session, sql, expected);
    } finally {
      session.execute(selectColumnarPath(0));
    }
  }

  /**
   * The statement that selects the columnar path despite {@code hive.auto.convert.join=false}, with
   * this memory limit. 0 undoes it.
   */
  public static String selectColumnarPath(long memoryLimitBytes) {
    return "SET io.skewjoin.test.columnar.memory=" + memoryLimitBytes;
  }

  public static Result runOnStockHive(Session session, String sql) throws SQLException {
    Result result = session.runWithoutHook(withoutHint(sql));
    assertThat(result.notices()).as("notices of the control run").isEmpty();
    return result;
  }

  public static List<String> getBroadcasts(Result result) {
    return getRewrites(result, "a broadcast");
  }

  public static List<String> getSaltings(Result result) {
    return getRewrites(result, "salting");
  }

  private static List<String> getRewrites(Result result, String route) {
    return result.notices().stream()
        .filter(line -> line.matches("skewjoin: rewrote .* with " + route + ".*"))
        .collect(toList());
  }

  public static void assertBroadcast(Result result) {
    assertThat(getBroadcasts(result)).as("broadcasts among %s", result.notices()).isNotEmpty();
  }

  /** The long form of EXPLAIN, which both engines have. */
  public static String explain(Session session, String sql) throws SQLException {
    session.execute("SET hive.explain.user=false");
    return session.run("EXPLAIN " + sql).text();
  }

  public static void assertPlanHasBroadcast(String plan) {
    assertThat(plan)
        .contains("Union")
        .containsPattern("(?s)role: probe.*Map Join Operator")
        .containsPattern("Reduce Operator Tree:\\s+(Merge |Shuffle Hash )?Join Operator");
  }
}
