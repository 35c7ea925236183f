package io.skewjoin.itests.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.skewjoin.itests.Rewrites;
import io.skewjoin.server.Session;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;

/** What must work on every kind of install: the join is rewritten, and gives the unhinted rows. */
final class CoreCases {
  static final String DISCOVERY = "/*+ skewjoin(f) */";
  static final String LISTED = "/*+ skewjoin(f(k)((7), (42))) */";

  /** Runs a statement and returns its rows, with a bar between columns. */
  interface Hive {
    List<String> run(String sql) throws Exception;
  }

  private final Hive hive;

  /** Key 7 has 600 of fact's 1,000 rows, 42 has 200 and NULL has 100. Either side has strays. */
  CoreCases(Hive hive) throws Exception {
    this.hive = hive;
    String ids = " FROM (SELECT posexplode(split(space(999), ' ')) AS (id, blank)) ids";
    hive.run("SET hive.query.results.cache.enabled=false");
    hive.run(
        "CREATE TABLE fact STORED AS ORC AS SELECT id, CASE WHEN id % 10 < 6 THEN 7"
            + " WHEN id % 10 < 8 THEN 42 WHEN id % 10 = 8 THEN id END AS k"
            + ids);
    hive.run(
        "CREATE TABLE dim STORED AS ORC AS SELECT id % 300 AS k, concat('n', id) AS name"
            + ids
            + " WHERE id < 500 AND id % 300 <> 42");
    hive.run("SET hive.auto.convert.join=false");
    hive.run(Rewrites.COLUMNAR);
  }

  List<DynamicTest> joins(String hint) {
    List<DynamicTest> cases = new ArrayList<>();
    for (String join : new String[] {"INNER", "LEFT", "FULL"}) {
      cases.add(join(hint, "f.id, d.name FROM fact f " + join + " JOIN dim d ON f.k = d.k"));
    }
    cases.add(join(hint, "f.id FROM fact f LEFT SEMI JOIN dim d ON f.k = d.k"));
    cases.add(
        join(hint, "f.id FROM fact f WHERE NOT EXISTS (SELECT 1 FROM dim d WHERE f.k = d.k)"));
    cases.add(dynamicTest("salted " + hint, () -> checkSaltedJoin(hint)));
    cases.add(dynamicTest("merge join " + hint, () -> checkMergeJoin(hint)));
    cases.add(dynamicTest("INSERT " + hint, () -> checkInsert(hint)));
    return cases;
  }

  private DynamicTest join(String hint, String query) {
    String hinted = "SELECT " + hint + " " + query;
    return dynamicTest(
        hinted,
        () -> {
          assertBroadcast(hinted);
          assertSameRows(hinted, "SELECT " + query);
        });
  }

  DynamicTest topKeys() {
    return dynamicTest(
        "top_keys",
        () ->
            assertThat(hive.run("SELECT top_keys(3, k) FROM fact"))
                .satisfiesExactly(
                    row -> assertThat(row).startsWith("7|600|"),
                    row -> assertThat(row).startsWith("42|200|"),
                    row -> assertThat(row).startsWith("NULL|100|")));
  }

  void assertBroadcast(String sql) throws Exception {
    // The plan's default form on Tez leaves out some operators' names.
    hive.run("SET hive.explain.user=false");
    assertThat(String.join("\n", hive.run("EXPLAIN " + sql)))
        .contains("Map Join Operator", "Union")
        .containsPattern("(Shuffle Hash|Merge) Join Operator");
  }

  private void checkSaltedJoin(String hint) throws Exception {
    String query = "f.id, d.name FROM fact f LEFT JOIN dim d ON f.k = d.k";
    forceSalting(true);
    try {
      assertThat(String.join("\n", hive.run("EXPLAIN SELECT " + hint + " " + query)))
          .contains("Skew Router Operator", "salt: 3", "Shuffle Hash Join Operator");
      assertSameRows("SELECT " + hint + " " + query, "SELECT " + query);
    } finally {
      forceSalting(false);
    }
  }

  private void checkMergeJoin(String hint) throws Exception {
    String query = "f.id, d.name FROM fact f FULL JOIN dim d ON f.k = d.k";
    hive.run(Rewrites.selectColumnarPath(0));
    try {
      assertThat(String.join("\n", hive.run("EXPLAIN SELECT " + hint + " " + query)))
          .contains("Map Join Operator", "Merge Join Operator");
      assertSameRows("SELECT " + hint + " " + query, "SELECT " + query);
    } finally {
      hive.run(Rewrites.COLUMNAR);
    }
  }

  private void forceSalting(boolean isForced) throws Exception {
    hive.run("SET io.skewjoin.test.route=" + (isForced ? "SALT_EVERY_KEY" : "DEFAULT"));
    hive.run("SET mapreduce.job.reduces=" + (isForced ? 3 : -1));
  }

  private void checkInsert(String hint) throws Exception {
    String query = "f.id, d.name FROM fact f JOIN dim d ON f.k = d.k";
    String insert = "INSERT INTO written SELECT " + hint + " " + query;
    hive.run("DROP TABLE IF EXISTS written PURGE");
    hive.run("CREATE TABLE written (id int, name string) STORED AS ORC");
    assertBroadcast(insert);
    hive.run(insert);
    assertSameRows("SELECT * FROM written", "SELECT " + query);
  }

  private void assertSameRows(String actual, String expected) throws Exception {
    hive.run("SET hive.semantic.analyzer.hook=");
    List<String> expectedRows = hive.run(expected);
    hive.run("SET hive.semantic.analyzer.hook=" + Session.HOOK);
    assertThat(hive.run(actual)).isNotEmpty().containsExactlyInAnyOrderElementsOf(expectedRows);
  }
}
