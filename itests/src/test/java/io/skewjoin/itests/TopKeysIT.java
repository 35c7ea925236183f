package io.skewjoin.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.conf.HiveConf;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** top_keys on a real server, over a table that several tasks read. */
final class TopKeysIT {
  private static final int FILES = 4;
  private static final String SEVEN = "7|600|0.6|0|(7)";
  private static final String FORTY_TWO = "42|200|0.2|0|(42)";
  private static final String UPPER = "'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'";

  private static Session session;

  /** Of 1,000 orders, 600 are customer 7's, 200 are 42's, 100 have none and 100 one each. */
  @BeforeAll
  static void createOrders(@TempDir Path directory) throws IOException, SQLException {
    for (int file = 0; file < FILES; file++) {
      List<String> lines = new ArrayList<>();
      // Sorted by customer, so that no task's own list is the right one.
      for (int id = file * 1000 / FILES; id < (file + 1) * 1000 / FILES; id++) {
        String customer = id < 600 ? "7" : id < 800 ? "42" : id < 900 ? "\\N" : "" + id;
        lines.add(id + "," + customer + "," + (id < 600 ? "east" : "west") + "," + id % 10);
      }
      Files.write(directory.resolve("part" + file), lines);
    }
    try (Session plain = SharedServer.get().connect()) {
      plain.execute(
          "CREATE DATABASE top_keys_test",
          "CREATE EXTERNAL TABLE top_keys_test.orders (id bigint, customer bigint, region string,"
              + " amount int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '"
              + directory.toUri()
              + "'");
    }
    session = connect();
  }

  @AfterAll
  static void disconnect() throws SQLException {
    session.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hive.execution.engine=tez",
        "hive.execution.engine=mr",
        "hive.cbo.enable=false",
        "hive.map.aggr=false",
        "hive.groupby.skewindata=true"
      })
  void countsAcrossTasks(String setting) throws SQLException {
    try (Session own = connect()) {
      own.execute("SET " + setting);
      Result result = own.run("SELECT top_keys(4, customer, o.region) FROM orders o");
      assertThat(result.columns())
          .containsExactly(
              "customer bigint",
              "region string",
              "frequency bigint",
              "share double",
              "max_error bigint",
              "hint string");
      assertThat(result.rows())
          .containsExactly(
              "7|east|600|0.6|0|(7, 'east')",
              "42|west|200|0.2|0|(42, 'west')",
              "NULL|west|100|0.1|0|(NULL, 'west')",
              "900|west|1|0.001|0|(900, 'west')");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tez", "mr"})
  void eachFileHasItsOwnTask(String engine) throws SQLException {
    try (Session own = connect()) {
      own.execute("SET hive.execution.engine=" + engine);
      // Every task draws the same seeded numbers.
      assertThat(own.run("SELECT top_keys(1, r) FROM (SELECT rand(1) r FROM orders) t").text())
          .contains("|" + FILES + "|");
    }
  }

  @Test
  void vectorizesTheScan() throws SQLException {
    assertThat(Rewrites.explain(session, "SELECT top_keys(1, customer) FROM orders"))
        .containsPattern("(?s)Map Operator Tree:(?:(?!Reducer).)*Execution mode: vectorized");
  }

  @Test
  void boundsTheErrorWhenKeysDoNotFit() throws SQLException {
    // Every file has some of the smallest keys, so the order of the merge does not matter.
    List<String> rows =
        rows(
            "SELECT top_keys(10000, if(n < 100, 0, n * 1000 + id)) FROM orders"
                + " LATERAL VIEW posexplode(split(space(399), ' ')) e AS n, blank");
    assertThat(rows).hasSize(10_000);
    assertThat(rows.get(0)).isEqualTo("0|100000|0.25|0|(0)");
    assertThat(rows.subList(1, rows.size()))
        .allMatch(row -> row.matches("\\d+\\|1\\|2.5E-6\\|[0-5]\\|.*"))
        .anyMatch(row -> !row.contains("|0|"));
  }

  @Test
  void takesEveryPrimitiveType() throws SQLException {
    String keys =
        "true, 1Y, 2S, -3, 4L, cast(0.1 AS float), cast('NaN' AS double), 1.50BD, 'a*/;',"
            + " cast('c' AS char(3)), cast('v ' AS varchar(3)), unhex('0aff'), DATE '2020-02-29',"
            + " TIMESTAMP '2020-02-29 01:02:03.5', INTERVAL '1-2' YEAR TO MONTH,"
            + " INTERVAL '1 2:3:4' DAY TO SECOND, NULL,"
            + " cast('2020-02-29 01:02:03 UTC' AS timestamp with local time zone)";
    assertThat(rows("SELECT frequency, hint FROM (SELECT top_keys(5, " + keys + ") FROM orders) t"))
        .singleElement()
        .asString()
        .startsWith(
            "1000|(TRUE, 1, 2, -3, 4, 0.1, 'NaN', 1.5, 'a\\u002a/\\u003b', 'c', 'v ', X'0aff',"
                + " '2020-02-29', '2020-02-29 01:02:03.5', '1-2', '1 02:03:04.000000000', NULL,"
                + " '2020-02-2");
  }

  @Test
  void namesKeysByPositionWhereItMust() throws SQLException {
    Result result =
        session.run(
            "SELECT TOP_KEYS(1, key2, key2, frequency, key2 + 1)"
                + " FROM (SELECT customer key2, region frequency FROM orders) t");
    assertThat(result.columns())
        .startsWith("key2 bigint", "key2_ bigint", "key3 string", "key4 bigint");
    assertThat(result.rows()).containsExactly("7|7|east|8|600|0.6|0|(7, 7, 'east', 8)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '"',
      value = {
        "SELECT top_keys(2, customer) FROM orders WHERE id >= 600 => 42|200|0.5|0|(42) NULL|100|0.25|0|(NULL)",
        "SELECT top_keys(3, customer) FROM orders LIMIT 1 => 7|600|0.6|0|(7)",
        "SELECT top_keys(2, customer) FROM orders ORDER BY frequency LIMIT 1 => 42|200|0.2|0|(42)",
        "SELECT top_keys(2, count(*)) FROM orders GROUP BY customer HAVING count(*) > 100 => 200|1|0.5|0|(200) 600|1|0.5|0|(600)",
        "SELECT top_keys(1, rank() OVER w) FROM orders WINDOW w AS (ORDER BY region) => 1|600|0.6|0|(1)",
        "SELECT /*+ MAPJOIN(b) */ top_keys(1, a.customer) FROM orders a JOIN orders b ON a.id = b.id => 7|600|0.6|0|(7)",
        "WITH t AS (SELECT top_keys(2, customer) AS (c, f, s, e, h) FROM orders) SELECT sum(f) FROM t => 800",
        "WITH o AS (SELECT * FROM orders) SELECT top_keys(1, region) FROM o GROUP BY region => east|1|0.5|0|('east')",
        "SELECT count(*) FROM orders WHERE customer IN (SELECT customer FROM (SELECT top_keys(2, customer) FROM orders) t) => 800",
        "SELECT top_keys(1, customer) FROM orders UNION ALL SELECT top_keys(1, id) FROM orders ORDER BY frequency => 0|1|0.001|0|(0) 7|600|0.6|0|(7)",
        "SELECT top_keys(1, frequency) FROM (SELECT top_keys(5, customer) FROM orders) t => 1|2|0.4|0|(1)"
      })
  void worksInLargerQueries(String query, String expected) throws SQLException {
    assertThat(String.join(" ", rows(query))).isEqualTo(expected);
  }

  @Test
  void findsNothingInAnEmptyInput() throws SQLException {
    session.execute("CREATE TABLE no_rows (k int)");
    assertThat(rows("SELECT top_keys(3, k) FROM no_rows")).isEmpty();
    assertThat(rows("SELECT top_keys(3, customer) FROM orders WHERE id < 0")).isEmpty();
  }

  @Test
  void feedsTables() throws SQLException {
    session.execute(
        "CREATE TABLE hot STORED AS ORC AS SELECT top_keys(1, customer) FROM orders",
        "INSERT INTO hot SELECT top_keys(1, customer) FROM orders WHERE id >= 600",
        "CREATE TABLE hot_too LIKE hot",
        "FROM orders INSERT INTO hot SELECT top_keys(1, customer) WHERE id >= 800"
            + " INSERT INTO hot_too SELECT top_keys(2, customer)");
    assertThat(rows("SELECT customer, frequency FROM hot"))
        .containsExactlyInAnyOrder("7|600", "42|200", "NULL|100");
    assertThat(rows("SELECT * FROM hot_too")).containsExactly(SEVEN, FORTY_TWO);
  }

  @ParameterizedTest
  @ValueSource(strings = {"EXPLAIN", "EXPLAIN ANALYZE"})
  void explainsBothPhases(String explain) throws SQLException {
    assertThat(session.run(explain + " SELECT top_keys(2, customer) FROM orders").text())
        .contains("top_keys_summary(2, ", "top_keys_summary(VALUE._col0)", "UDTF Operator");
  }

  @Test
  void viewStoresTheLongForm() throws SQLException {
    session.execute(
        "CREATE VIEW hot_view AS SELECT top_keys(2, -- the keys :)\n"
            + " `o`.`customer`, CASE WHEN region <> ')' THEN cast(1 AS int) END)FROM orders o");
    try (Session other = connect()) {
      other.execute("USE default");
      assertThat(other.run("SELECT customer, key2, frequency FROM top_keys_test.hot_view").rows())
          .containsExactly("7|1|600", "42|1|200");
    }
  }

  /** The parser drops these tokens from the tree, but the view's text is built from all tokens. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "status",
        "t.key, day",
        "url IS NOT NULL",
        "tag NOT IN (1, NULL)",
        "CAST(day AS decimal(5, 2))",
        "DATE '2020-02-29' + INTERVAL '1' DAY",
        "extract(year FROM current_date)",
        "array(tag)[0] /* ) */ BETWEEN 1\nAND 2"
      })
  void viewKeepsAnyKey(String keys) throws SQLException {
    String query = "SELECT top_keys(3, " + keys + ") FROM tickets t";
    session.execute(
        "CREATE TABLE IF NOT EXISTS tickets AS SELECT 1 status, 2 key, 3 AS day, 4 url, 5 tag",
        "CREATE OR REPLACE VIEW common_keys AS " + query);
    assertThat(rows("SELECT * FROM common_keys")).hasSize(1).isEqualTo(rows(query));
  }

  @Test
  void viewRefusesALineBreakInsideQuotes() {
    assertThatThrownBy(() -> session.run("CREATE VIEW v AS SELECT top_keys(2, 'a\nb') FROM orders"))
        .hasMessageContaining("has a line break inside quotes");
  }

  /** The text that format version 1 stored for {@code SELECT top_keys(2, customer) FROM orders}. */
  @Test
  void opensAViewOfFormatVersion1() throws SQLException {
    session.execute(
        "CREATE VIEW version_1 AS SELECT top_keys(top_keys_summary(2, customer)) AS (`customer`, `frequency`, `share`, `max_error`, `hint`)     FROM `top_keys_test`.`orders`");
    assertThat(rows("SELECT * FROM version_1")).containsExactly(SEVEN, FORTY_TWO);
  }

  @Test
  void returnsNRowsOfLongKeysOrSaysWhyNot() throws SQLException {
    String query =
        "SELECT count(*) FROM (SELECT top_keys(%d, concat(repeat('x', 3200), n)) FROM (SELECT posexplode(split(space(11999), ' ')) AS (n, blank)) numbers) t";
    assertThat(rows(String.format(query, 2_500))).containsExactly("2500");
    assertThatThrownBy(() -> rows(String.format(query, 10_000)))
        .hasMessageContaining(
            "top_keys: cannot return n = 10000 keys, since they take more than 8 MiB");
  }

  @Test
  void readsTextInTheTablesEncoding() throws SQLException {
    session.execute(
        "CREATE TABLE latin1(city string) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('serialization.encoding'='ISO-8859-1')",
        "INSERT INTO latin1 VALUES ('Zürich')");
    assertThat(rows("SELECT top_keys(1, city) FROM latin1"))
        .singleElement()
        .asString()
        .startsWith("Zürich|1|");
  }

  @ParameterizedTest
  @ValueSource(strings = {"skewjoin.enabled=false", "skewjoin.enabled=no", "skewjoin.topk=0"})
  void worksWhateverTheJoinSettingsAre(String setting) throws SQLException {
    try (Session own = connect()) {
      own.execute("SET " + setting);
      assertThat(own.run("SELECT top_keys(1, customer) FROM orders").rows()).containsExactly(SEVEN);
    }
  }

  @Test
  void longFormNeedsNoHook() throws SQLException {
    try (Session plain = SharedServer.get().connect()) {
      plain.execute(
          "USE top_keys_test",
          "ADD JAR " + HiveServer.pluginJar(),
          "CREATE TEMPORARY FUNCTION top_keys AS 'io.skewjoin.udf.topkeys.TopKeys'",
          "CREATE TEMPORARY FUNCTION top_keys_summary AS 'io.skewjoin.udf.topkeys.TopKeysSummary'");
      assertThat(plain.run("SELECT top_keys(top_keys_summary(2, customer)) FROM orders").rows())
          .containsExactly(SEVEN, FORTY_TWO);
      assertThatThrownBy(() -> plain.run("SELECT top_keys(2, customer) FROM orders"))
          .hasMessageContaining("top_keys: cannot take (int, bigint) here");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '"',
      value = {
        "SELECT top_keys(0, id) FROM orders => from 1 to 10000, not the int '0'",
        "SELECT top_keys(10001, id) FROM orders => from 1 to 10000, not the int '10001'",
        "SELECT top_keys('2', id) FROM orders => not the string '2'",
        "SELECT top_keys(NULL, id) FROM orders => not NULL",
        "SELECT top_keys(amount, id) FROM orders => needs a constant n",
        "SELECT top_keys(top_keys_summary(amount, id)) FROM orders => that is not constant",
        "SELECT top_keys() FROM orders => 'top_keys()' needs n and then each key",
        "SELECT top_keys(2) FROM orders => 'top_keys(2)' needs n and then each key",
        "SELECT top_keys(*) FROM orders => 'top_keys(*)' needs n and then each key",
        "SELECT top_keys(2, array(id)) FROM orders => key 1 has type 'array<bigint>'",
        "SELECT top_keys(DISTINCT 2, id) FROM orders => remove DISTINCT",
        "SELECT DISTINCT top_keys(2, id) FROM orders => remove DISTINCT",
        "SELECT top_keys(2, id) OVER () FROM orders => takes no OVER clause",
        "SELECT region, top_keys(2, id) FROM orders => must be the only item",
        "SELECT size(top_keys(2, id)) FROM orders => cannot be part of an expression",
        "SELECT top_keys(2, id) AS (a, b) FROM orders => (id, frequency, share, max_error, hint)",
        "SELECT * FROM orders LATERAL VIEW top_keys(2, id) t => 'top_keys(2, id)' in a LATERAL VIEW",
        "CREATE VIEW v AS SELECT top_keys(2, id) FROM orders GROUP BY id => needs a plain SELECT of its own",
        "CREATE VIEW v AS SELECT top_keys(2, id) FROM orders UNION ALL SELECT top_keys(2, id) FROM orders => write a branch of a UNION as",
        "SELECT top_keys(2, space(2000000 + amount)) FROM orders => longer than 1048576 bytes"
      })
  void refusesAndSaysWhy(String statement, String message) {
    assertThatThrownBy(() -> session.run(statement)).hasMessageContainingAll("top_keys: ", message);
  }

  @Test
  void describesItself() throws SQLException {
    try (Session fresh = connect()) {
      assertThat(fresh.run("DESCRIBE FUNCTION EXTENDED top_keys").text())
          .contains("> SELECT top_keys(2, customer, region) FROM orders;", "TEMPORARY");
    }
    try (Session plain = SharedServer.get().connect()) {
      assertThat(plain.run("DESCRIBE FUNCTION top_keys").text()).contains("does not exist");
    }
  }

  @Test
  void leavesTheUsersOwnFunctionsAlone() throws SQLException {
    try (Session own = connect()) {
      own.execute("CREATE TEMPORARY FUNCTION top_keys AS " + UPPER);
      assertThat(own.run("SELECT top_keys('a')").rows()).containsExactly("A");
      own.execute(
          "DROP TEMPORARY FUNCTION top_keys",
          "CREATE DATABASE top_keys_own",
          "CREATE FUNCTION top_keys_own.top_keys AS " + UPPER,
          "USE top_keys_own");
      assertThat(own.run("SELECT top_keys('b')").rows()).containsExactly("B");
      own.execute("USE top_keys_test");
      assertThat(own.run("SELECT top_keys(1, customer) FROM orders").rows()).containsExactly(SEVEN);
    }
  }

  @Test
  void classesOutliveTheirSessionsLoader() throws IOException, ClassNotFoundException {
    URL[] jar = {HiveServer.pluginJar().toUri().toURL()};
    URLClassLoader loader = new URLClassLoader(jar, getClass().getClassLoader());
    try {
      Class.forName("io.skewjoin.udf.topkeys.TopKeysEvaluator", true, loader);
    } finally {
      loader.close();
    }
    assertThat(loader.loadClass("io.skewjoin.udf.counting.ItemTable").getClassLoader())
        .isSameAs(loader);
  }

  @Test
  void manualsExamplesRun() throws IOException, SQLException {
    String manual = new String(Files.readAllBytes(Paths.get("../docs/top_keys.md")), UTF_8);
    Matcher example = Pattern.compile("```sql\n(SELECT[^`]+)```").matcher(manual);
    int examples = 0;
    try (Session asInstalled = SharedServer.get().connectWithPlugin()) {
      asInstalled.execute("USE top_keys_test");
      for (; example.find(); examples++) {
        assertThat(asInstalled.run(example.group(1)).rows()).as(example.group(1)).isNotEmpty();
      }
    }
    assertThat(examples).isGreaterThan(5);
  }

  private static List<String> rows(String query) throws SQLException {
    return session.run(query).rows();
  }

  private static Session connect() throws SQLException {
    Session connected = SharedServer.get().connectWithPlugin();
    connected.execute(
        "USE top_keys_test",
        "SET hive.query.results.cache.enabled=false",
        "SET tez.grouping.min-size=1",
        "SET tez.grouping.max-size=1",
        "SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat");
    if (HiveConf.getConfVars("hive.cbo.fallback.strategy") != null) {
      // Or Hive 4 would hide a failure of its cost-based optimizer.
      connected.execute("SET hive.cbo.fallback.strategy=NEVER");
    }
    return connected;
  }
}
