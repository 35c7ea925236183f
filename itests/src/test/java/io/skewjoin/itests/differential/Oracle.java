package io.skewjoin.itests.differential;

import io.skewjoin.itests.RowOrder;
import io.skewjoin.itests.TaskLoad;
import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** What stock Hive, with no hook set, answers to one query. */
final class Oracle {
  private static final String ONE_REDUCER = "hive.exec.reducers.max=1";
  private static final String NO_FIXED_REDUCERS = "mapreduce.job.reduces=-1";

  private final Session session;
  private final Query query;
  private final List<String> settings;
  private final Result expected;
  private final TaskLoad load;
  private final Map<List<String>, Result> resultByOverrides = new HashMap<>();

  private Oracle(Session session, Query query, List<String> settings) throws SQLException {
    this.session = session;
    this.query = query;
    this.settings = settings;
    Result returned = runWithoutHook();
    load = new TaskLoad(returned);
    expected = query.rows(session, returned);
  }

  /** Empty if stock Hive fails the query. */
  static Optional<Oracle> ask(Session session, Query query, List<String> settings) {
    try {
      return Optional.of(new Oracle(session, query, settings));
    } catch (SQLException failure) {
      return Optional.empty();
    }
  }

  TaskLoad getLoad() {
    return load;
  }

  /** Empty if there is none. */
  String differenceOf(Result actual) {
    return compare(expected, actual);
  }

  /** With several reducers, stock Hive 3 loses some matches that the hot branch finds. */
  boolean isResultOfOneReducer(Result actual) throws SQLException {
    return compare(runUnhintedWith(ONE_REDUCER, NO_FIXED_REDUCERS), actual).isEmpty();
  }

  boolean isResultOfRowMode(Result actual) throws SQLException {
    return compare(
            runUnhintedWith(
                ONE_REDUCER,
                NO_FIXED_REDUCERS,
                "hive.vectorized.execution.enabled=false",
                "hive.auto.convert.join=false"),
            actual)
        .isEmpty();
  }

  private Result runUnhintedWith(String... overrides) throws SQLException {
    Result known = resultByOverrides.get(Arrays.asList(overrides));
    if (known != null) {
      return known;
    }
    try {
      session.execute("SET hive.query.results.cache.enabled=false");
      for (String override : overrides) {
        session.execute("SET " + override);
      }
      Result result = query.rows(session, runWithoutHook());
      resultByOverrides.put(Arrays.asList(overrides), result);
      return result;
    } finally {
      session.execute(settings.toArray(new String[0]));
    }
  }

  private Result runWithoutHook() throws SQLException {
    session.execute(query.setUp());
    return session.runWithoutHook(query.unhinted());
  }

  private String compare(Result expected, Result actual) {
    if (!actual.columns().equals(expected.columns())) {
      return "columns " + actual.columns() + " instead of " + expected.columns();
    }
    if (actual.sortedRows().equals(expected.sortedRows())) {
      String sql = query.unhinted();
      return RowOrder.getComparableRows(sql, actual)
              .equals(RowOrder.getComparableRows(sql, expected))
          ? ""
          : "the rows are in another order";
    }
    return "missing " + firstNotIn(expected, actual) + ", extra " + firstNotIn(actual, expected);
  }

  private static String firstNotIn(Result result, Result other) {
    List<String> rows = new ArrayList<>(result.rows());
    other.rows().forEach(rows::remove);
    return rows.size()
        + " "
        + StringUtils.abbreviate(rows.subList(0, Math.min(5, rows.size())).toString(), 1000);
  }
}
