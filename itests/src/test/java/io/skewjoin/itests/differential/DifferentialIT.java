package io.skewjoin.itests.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.skewjoin.itests.Rewrites;
import io.skewjoin.itests.RowOrder;
import io.skewjoin.itests.TaskLoad;
import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingSupplier;

/**
 * Random tables, queries, hints and settings: the rows and their promised order must be stock
 * Hive's, and no task's load may be above stock Hive's. The server has a small heap, which its
 * tasks share, and the default counter limits.
 *
 * <p>{@code -Dcases}, {@code -Dseed} (the tables) and {@code -Dfirst} (the first query) pick the
 * run. A case is one hinted or automatic run; three cases share a query and its unhinted result.
 */
class DifferentialIT {
  private static final int DEFAULT_CASES = 210;
  private static final String SEVERAL_REDUCERS = "SET hive.exec.reducers.bytes.per.reducer=100";

  /**
   * A query's cases take these in turn. With 0, {@code hive.auto.convert.join} selects the path.
   */
  private static final long[] COLUMNAR_MEMORY_LIMITS = {0, 1000, 0, 1000, 1 << 20};

  private static final int CASES_PER_QUERY = 3;

  private static final int QUERIES_PER_PROGRESS_LINE = 25;

  /** For compiling and running one case, or its unhinted query. */
  private static final Duration DEADLINE = Duration.ofMinutes(2);

  private final OutcomeCounts outcomes = new OutcomeCounts();
  private final List<String> mismatches = new ArrayList<>();

  @Test
  void hintedRowsEqualUnhintedRows() throws Exception {
    String onlyScenario = System.getProperty("scenario");
    long seed = Long.getLong("seed", 1);
    List<String> tables = Tables.statements(new RandomSource(seed));
    Files.write(
        Paths.get("target", "differential-" + seed + ".sql"),
        (String.join(";\n", tables) + ";\n").getBytes(UTF_8));
    ServerOptions smallHeap =
        new ServerOptions().jvmOption("-Xmx768m").set("hive.tez.container.size", "256");
    try (HiveServer server = HiveServer.start(smallHeap);
        Session session = server.connectWithPlugin()) {
      session.enableTransactions();
      session.execute(tables.toArray(new String[0]));
      for (int number = Integer.getInteger("first", 0);
          outcomes.cases() < Integer.getInteger("cases", DEFAULT_CASES);
          number++) {
        if (number % QUERIES_PER_PROGRESS_LINE == 0) {
          System.out.println("-Dfirst=" + number + " starts after " + outcomes.cases() + " cases");
        }
        runQuery(
            session,
            number,
            new RandomSource(seed * 1_000_003 + number),
            onlyScenario == null ? Scenario.forQuery(number) : Scenario.valueOf(onlyScenario),
            "-Dseed=" + seed + " -Dfirst=" + number);
      }
    }
    outcomes.print(mismatches.size());
    assertThat(mismatches).isEmpty();
    // A shorter run replays a case.
    if (outcomes.cases() >= DEFAULT_CASES && onlyScenario == null) {
      outcomes.assertEnoughWasTested();
    }
  }

  private void runQuery(
      Session session, int number, RandomSource random, Scenario scenario, String replay)
      throws SQLException {
    Query query = new Query(random, scenario);
    List<String> settings = RandomSettings.statements(random, query);
    session.execute(settings.toArray(new String[0]));
    Optional<Oracle> oracle =
        withinDeadline(
            () -> Oracle.ask(session, query, settings),
            "STOCK " + replay + "\n" + query.unhinted() + ";\n");
    if (!oracle.isPresent()) {
      outcomes.addStockFailure();
      return;
    }
    List<String> routes = chooseRoutes(query, settings);
    for (int i = 0; i < routes.size(); i++) {
      String route = routes.get(i);
      boolean auto = i == 0 && settings.contains(SEVERAL_REDUCERS);
      String sql = auto ? query.unhinted() : query.randomlyHinted();
      List<String> script = new ArrayList<>(settings);
      script.add("SET skewjoin.auto=" + auto);
      script.add("SET io.skewjoin.test.route=" + route);
      script.add(
          Rewrites.selectColumnarPath(
              COLUMNAR_MEMORY_LIMITS[(number + i) % COLUMNAR_MEMORY_LIMITS.length]));
      Collections.addAll(script, query.setUp());
      session.execute(script.subList(settings.size(), script.size()).toArray(new String[0]));
      script.add(sql);
      String report = "MISMATCH " + replay + "\n" + String.join(";\n", script) + ";\n";
      String problem =
          withinDeadline(
              () -> runCase(session, query, sql, auto, route, oracle.get(), replay), report);
      if (!problem.isEmpty()) {
        System.out.println(report + problem);
        mismatches.add(report + problem);
      }
    }
  }

  /**
   * Returns the route of each of a query's cases. Salting needs several reducers. The large table's
   * load is compared, so it keeps the usual salt counts.
   */
  private static List<String> chooseRoutes(Query query, List<String> settings) {
    List<String> routes = new ArrayList<>(Collections.nCopies(CASES_PER_QUERY, "DEFAULT"));
    if (settings.contains(SEVERAL_REDUCERS)) {
      Collections.addAll(
          routes, query.readsLargeTable() ? "PREFER_SALTING" : "SALT_EVERY_KEY", "MIX_ROUTES");
    }
    return routes;
  }

  private static <T> T withinDeadline(ThrowingSupplier<T> step, String report) {
    return assertTimeoutPreemptively(
        DEADLINE,
        step,
        () -> {
          // Now, since closing the session waits for the statement.
          System.out.println(report + "hangs");
          return report;
        });
  }

  /** Returns what is wrong, or nothing. */
  private String runCase(
      Session session,
      Query query,
      String sql,
      boolean auto,
      String route,
      Oracle oracle,
      String replay)
      throws SQLException {
    Result returned;
    Result rows;
    try {
      returned = session.run(sql);
      rows = query.rows(session, returned);
    } catch (SQLException e) {
      outcomes.addFailedCase();
      return "failed: " + e.getMessage();
    }
    outcomes.addCase(returned, query.getScenario(), auto, !route.equals("DEFAULT"), replay);
    // Those routes salt on purpose where the plug-in would skip the join for the load.
    boolean isForcedToSalt = route.matches("SALT_EVERY_KEY|MIX_ROUTES");
    if (!auto && returned.notices().isEmpty()) {
      return "the hint was ignored without a notice";
    }
    String difference = oracle.differenceOf(rows);
    if (difference.isEmpty()) {
      return RowOrder.describeFileViolation(session, sql)
          + (isForcedToSalt ? "" : new TaskLoad(returned).describeRegression(oracle.getLoad()));
    }
    if (Rewrites.ON_HIVE_3 && oracle.isResultOfOneReducer(rows)) {
      outcomes.excuse("with one reducer", replay + ": " + sql);
      return "";
    }
    boolean isRowModes = oracle.isResultOfRowMode(rows);
    // Hive 3 vectorizes some windows wrongly. On Hive 4 the rewrite has changed a task's mode.
    if (isRowModes && Rewrites.ON_HIVE_3) {
      outcomes.excuse("in row mode", replay + ": " + sql);
      return "";
    }
    return difference + (isRowModes ? "; these are row mode's rows" : "");
  }
}
