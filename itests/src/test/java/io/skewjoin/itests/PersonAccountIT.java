package io.skewjoin.itests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The classic table of which predicates an inner, left or full join pushes down to which scan. */
class PersonAccountIT {
  private static final String[] HINTS = {
    "",
    "skewjoin(person)",
    "skewjoin(person(id))",
    "skewjoin(person(id)((4)))",
    "skewjoin(person(id)((3)))"
  };

  private static Session withCbo;
  private static Session documented;
  private static Session shuffling;

  @BeforeAll
  static void createTables() throws SQLException {
    withCbo = SharedServer.newDatabase();
    withCbo.execute(
        "CREATE TABLE person(id int, name string, age int)",
        "INSERT INTO person VALUES (3, 'mili', 21), (4, 'tom', 19), (5, 'mike', 18), (8, 'nul', 20)",
        "CREATE TABLE account(id int, account int)",
        "INSERT INTO account VALUES (1, 2222), (2, 2323), (3, 1111), (4, 1212), (5, 5555), (6, 6666)");
    String use = "USE " + withCbo.run("SELECT current_database()").text();
    documented = SharedServer.get().connectWithPlugin();
    documented.execute(use, "SET hive.execution.engine=mr", "SET hive.cbo.enable=false");
    shuffling = SharedServer.get().connectWithPlugin();
    shuffling.execute(
        use,
        "SET hive.cbo.enable=false",
        "SET hive.optimize.constant.propagation=false",
        "SET hive.auto.convert.join=false");
  }

  @AfterAll
  static void close() throws SQLException {
    withCbo.close();
    documented.close();
    shuffling.close();
  }

  /** P is {@code person.id = 4} and A is {@code account.id = 4}. Then the scans that have it. */
  @ParameterizedTest
  @CsvSource({
    "INNER, AND P,         one,    account person, account person",
    "INNER, AND A,         one,    account person, account person",
    "INNER, WHERE P,       one,    account person, account person",
    "INNER, WHERE A,       one,    account person, account person",
    "INNER, AND P AND A,   one,    account person, account person",
    "INNER, WHERE P AND A, one,    account person, account person",
    "LEFT,  AND P,         left,   '',             ''",
    "LEFT,  AND A,         left,   account,        account",
    "LEFT,  AND P AND A,   left,   account,        account",
    "LEFT,  WHERE P,       one,    account person, account person",
    "LEFT,  WHERE A,       one,    '',             account person",
    "LEFT,  WHERE P AND A, one,    account person, account person",
    "FULL,  '',            full,   '',             ''",
    "FULL,  AND P,         full-4, '',             ''",
    "FULL,  AND A,         full-4, '',             ''",
    "FULL,  WHERE P,       one,    '',             account person",
    "FULL,  WHERE A,       one,    '',             account person",
    "FULL,  WHERE P AND A, one,    '',             account person",
  })
  void keepsRowsAndPredicates(
      String join, String tail, String rows, String documentedScans, String cboScans)
      throws SQLException {
    String from =
        " * FROM person "
            + join
            + " JOIN account ON person.id = account.id "
            + tail.replaceAll("\\bP\\b", "person.id = 4").replaceAll("\\bA\\b", "account.id = 4");
    String shufflingScans = filteredScans(Rewrites.explain(shuffling, "SELECT" + from));
    // On Tez, stock Hive 3 loses a row here.
    boolean unreliable = Rewrites.ON_HIVE_3 && join.equals("FULL") && tail.startsWith("AND");
    String expected = expectedPairs(rows);
    String withCboRows = unreliable ? idPairs(withCbo.runWithoutHook("SELECT" + from)) : expected;
    String shufflingRows =
        unreliable ? idPairs(shuffling.runWithoutHook("SELECT" + from)) : expected;
    for (String hint : HINTS) {
      String sql = "SELECT" + (hint.isEmpty() ? "" : " /*+ " + hint + " */") + from;
      // Key 4 as a cold key matters only where the join is rewritten.
      if (!hint.contains("3")) {
        check(withCbo, sql, withCboRows, cboScans);
        check(documented, sql, expected, documentedScans);
      }
      String plan = check(shuffling, sql, shufflingRows, shufflingScans);
      if (unreliable) {
        assertThat(plan.contains("shuffle join is unreliable")).isEqualTo(!hint.isEmpty());
      } else if (!hint.isEmpty()) {
        Rewrites.assertPlanHasBroadcast(plan);
        if (rows.startsWith("full")) {
          Rewrites.assertBroadcast(withCbo.run(sql));
        }
      }
    }
  }

  private static String check(Session session, String sql, String rows, String scans)
      throws SQLException {
    Result result = session.run(sql);
    assertThat(idPairs(result)).as(sql).isEqualTo(rows);
    assertThat(result.notices().isEmpty())
        .as("silence on %s", sql)
        .isEqualTo(!sql.contains("skewjoin"));
    String plan = Rewrites.explain(session, sql);
    assertThat(filteredScans(plan)).as(plan).isEqualTo(scans);
    return plan;
  }

  private static String idPairs(Result result) {
    return result.rows().stream()
        .map(row -> row.replace("NULL", "-").split("\\|", -1))
        .map(row -> row[0] + row[3])
        .sorted()
        .collect(joining(" "));
  }

  private static String expectedPairs(String name) {
    switch (name) {
      case "one":
        return "44";
      case "left":
        return "3- 44 5- 8-";
      case "full":
        return "-1 -2 -6 33 44 55 8-";
      default:
        return "-1 -2 -3 -5 -6 3- 44 5- 8-";
    }
  }

  private static String filteredScans(String plan) {
    Set<String> scans = new TreeSet<>();
    Arrays.stream(plan.split("alias: ", -1))
        .filter(
            scan ->
                scan.matches(
                    "(?s)(person|account)\\s(?:(?!Join Operator).)*predicate: [^\\n]*\\(id = 4\\).*"))
        .forEach(scan -> scans.add(scan.split("\\s", 2)[0]));
    return String.join(" ", scans);
  }
}
