package io.skewjoin.itests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.skewjoin.itests.probes.ReportedVersion;
import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.jar.Manifest;
import java.util.stream.IntStream;
import org.apache.hive.common.util.HiveVersionInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the hook does to statements, sessions and servers that are none of its business. */
class HookIT {
  private static final String JOIN = " a.k, count(*) FROM a JOIN b ON a.k = b.k GROUP BY a.k";

  /** Only a vectorized scan, which keeps all 64 bits of the product, lets key 1 pass the filter. */
  private static final String MODE_DEPENDENT_JOIN =
      "SELECT a.k FROM a JOIN b ON a.k = b.k WHERE a.k * 2147483647 + 2147483647 > 0";

  private static Session session;
  private static Session stock;

  @BeforeAll
  static void createTables() throws SQLException {
    session = SharedServer.newDatabase();
    session.execute(
        "CREATE TABLE a STORED AS ORC AS SELECT stack(4, 1, 1, 2, 9) AS (k)",
        "CREATE TABLE b STORED AS ORC AS SELECT stack(2, 1, 2) AS (k)",
        "SET hive.auto.convert.join=false");
    stock = connect();
  }

  @AfterAll
  static void close() throws SQLException {
    session.close();
    stock.close();
  }

  @Test
  void aStatementWithoutTheHintGetsTheStockPlan() throws SQLException {
    String expected = plan(stock, "SELECT" + JOIN);
    Rewrites.assertBroadcast(session.run("SELECT /*+ skewjoin(a) */" + JOIN));
    assertThatThrownBy(() -> session.run("SELECT /*+ skewjoin(a) */ nothing," + JOIN))
        .hasMessageContaining("nothing");
    assertThat(plan(session, "SELECT" + JOIN)).isEqualTo(expected).contains("vectorized");
    assertThat(session.run("SET").text()).doesNotContain("io.skewjoin.saved", "HintedJoinSelector");
    try (Session auto = connect()) {
      auto.installPlugin(HiveServer.pluginJar());
      auto.execute("SET skewjoin.auto=true");
      assertThat(plan(auto, "SELECT" + JOIN)).isEqualTo(expected);
    }
  }

  @Test
  void aJoinThatTheHintDoesNotMeanKeepsItsAlgorithm() throws SQLException {
    session.execute(
        "CREATE TABLE sorted(k int) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC",
        "INSERT INTO sorted SELECT k FROM a",
        "SET hive.disable.unsafe.external.table.operations=false");
    String query =
        "SELECT /*+ skewjoin(a) */"
            + JOIN
            + " UNION ALL SELECT s.k, 1 FROM sorted s JOIN sorted t ON s.k = t.k";
    assertThat(plan(session, query))
        .contains("Skew Router Operator")
        .containsPattern("(?s)Map Operator Tree:(?:(?!Reduce).)*Merge Join Operator");
  }

  @Test
  void aRewrittenQuerysRowsAreCachedUntilItsTableChanges() throws SQLException {
    try (Session caching = connect()) {
      caching.installPlugin(HiveServer.pluginJar());
      caching.enableTransactions();
      caching.execute(
          "SET hive.query.results.cache.enabled=true",
          "CREATE TABLE t STORED AS ORC TBLPROPERTIES ('transactional'='true') AS SELECT * FROM a");
      String query = "SELECT /*+ skewjoin(p(k)((1))) */ p.k FROM t p JOIN t q ON p.k = q.k";
      Rewrites.assertBroadcast(caching.run(query));
      Result cached = caching.run(query);
      assertThat(cached.notices()).singleElement().asString().contains("cached result");
      assertThat(cached.sortedRows()).containsExactly("1", "1", "1", "1", "2", "9");
      caching.execute("INSERT INTO t VALUES (7)");
      Result fresh = caching.run(query);
      Rewrites.assertBroadcast(fresh);
      assertThat(fresh.sortedRows()).containsExactly("1", "1", "1", "1", "2", "7", "9");
    }
  }

  @Test
  void hintedSqlFailsWithoutThePlugIn() {
    assertThatThrownBy(() -> stock.run("SELECT /*+ skewjoin(a) */" + JOIN))
        .hasMessageContaining("failed to parse query hint");
  }

  @Test
  void takesWindowsLineEnds() throws SQLException {
    Rewrites.assertBroadcast(
        session.run("SELECT /*+\r\n\tskewjoin(\r\n a\u00a0(k)\r\n((1),\r\n(2)))\r\n*/" + JOIN));
  }

  @Test
  void takesTenThousandKeysAndRefusesFarMore() throws SQLException {
    Result result = Rewrites.assertSameRows(session, listing(10_000));
    assertThat(result.notices().get(0)).contains("10000 hot keys");
    assertThatThrownBy(() -> session.run(listing(100_001)))
        .hasMessageContaining("skewjoin: the hint lists more than 100000 keys");
  }

  @Test
  void theOtherLinesJarFailsHintedStatementsOnly(@TempDir Path directory) throws Exception {
    try (Session wrong = connect()) {
      wrong.installPlugin(
          relabel(directory.resolve("wrong.jar"), Rewrites.ON_HIVE_3 ? "4.0.1" : "3.1.3"));
      wrong.execute("SET skewjoin.auto=true");
      assertThat(wrong.run("SELECT" + JOIN).sortedRows()).containsExactly("1|2", "2|1");
      assertThatThrownBy(() -> wrong.run("SELECT /*+ skewjoin(a) */" + JOIN))
          .hasMessageContaining(
              "skewjoin: this is hive-skewjoin-hive"
                  + (Rewrites.ON_HIVE_3 ? 4 : 3)
                  + ".jar, but the server runs Hive");
    }
  }

  /**
   * A build that lacks a class which the plug-in needs stands for any Hive that it does not know.
   * These are first needed while the join is chosen, for the decision, halfway through the rewrite,
   * and at its end.
   */
  @ParameterizedTest
  @CsvSource({
    "tez, plan/KeyLineage",
    "tez, rule/SaltCounts",
    "tez, rewrite/BroadcastRewriter",
    "tez, rewrite/SaltingRewriter",
    "mr, rewrite/BroadcastRewriter",
    "mr, rewrite/SaltingRewriter"
  })
  void aRewriteThatFailsHalfwayLeavesThePlanUntouched(
      String engine, String missing, @TempDir Path directory) throws Exception {
    try (Session broken = connect()) {
      broken.installPlugin(copyJarWithout("optimizer/" + missing, directory));
      broken.execute("SET hive.execution.engine=" + engine, "SET hive.auto.convert.join=false");
      String hinted = "SELECT /*+ skewjoin(a) */" + JOIN;
      assertThat(Rewrites.assertSameRows(broken, hinted).notices())
          .singleElement()
          .asString()
          .contains("does not understand this plan or this build of Hive");
      // EXPLAIN counts no salts.
      if (!missing.endsWith("SaltCounts")) {
        assertThat(stages(plan(broken, hinted)))
            .isEqualTo(stages(normalize(broken.runWithoutHook("EXPLAIN SELECT" + JOIN).text())));
      }
    }
  }

  /** One class from each step, from the hook's first call to the end of the rewrite. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "hooks/hint/StatementHints",
        "hooks/topkeys/SessionFunctions",
        "optimizer/plan/Catalog",
        "optimizer/plan/Dag",
        "optimizer/rewrite/TopKeysVectorizer",
        "optimizer/RewriteTask",
        "optimizer/SkewJoinTransform",
        "optimizer/rewrite/Checkpoint",
        "optimizer/rewrite/SaltingRewriter"
      })
  void anInternalErrorLeavesAnUnhintedStatementToHive(String missing, @TempDir Path directory)
      throws Exception {
    try (Session broken = connect()) {
      broken.installPlugin(copyJarWithout(missing, directory));
      broken.execute(
          "SET skewjoin.auto=true",
          "SET hive.exec.reducers.bytes.per.reducer=1",
          "SET hive.exec.reducers.max=2");
      Result result = broken.run(MODE_DEPENDENT_JOIN);
      assertThat(result.sortedRows()).containsExactly("1", "1", "2");
      assertThat(result.notices())
          .singleElement()
          .asString()
          .contains("does not understand this plan");
    }
  }

  /** Some vendors' builds report 3.1 and have Hive 4's internals. */
  @Test
  void leavesABuildAloneWhoseVersionContradictsItsInternals(@TempDir Path directory)
      throws Exception {
    String version = Rewrites.ON_HIVE_3 ? "4.0.1" : "3.1.3000";
    try (Session vendor = connect()) {
      vendor.execute(ReportedVersion.CREATE, "SELECT set_reported_version('" + version + "')");
      try {
        vendor.installPlugin(relabel(directory.resolve("vendor.jar"), version));
        vendor.execute("SET skewjoin.auto=true");
        assertThat(vendor.run(MODE_DEPENDENT_JOIN).sortedRows()).containsExactly("1", "1", "2");
        assertThat(vendor.run("SELECT /*+ skewjoin(a) */" + JOIN).notices())
            .singleElement()
            .asString()
            .contains("has the internals of another major version");
      } finally {
        vendor.runWithoutHook(
            "SELECT set_reported_version('" + HiveVersionInfo.getVersion() + "')");
      }
    }
  }

  /** Each lateral view reads all those before it. */
  @Test
  void resolvesAHintOnManyLateralViews() throws SQLException {
    String views =
        IntStream.range(0, 40)
            .mapToObj(index -> " LATERAL VIEW explode(array(k)) v" + index + " AS c" + index)
            .collect(joining());
    // The hint is resolved before Hive finds the unknown table.
    String query =
        "SELECT /*+ skewjoin(t(c39)) */ 1 FROM (SELECT c39 FROM a"
            + views
            + ") t JOIN absent ON t.c39 = absent.k";
    assertTimeoutPreemptively(
        Duration.ofMinutes(1),
        () -> assertThatThrownBy(() -> session.run(query)).hasMessageContaining("Table not found"));
  }

  /** Each CTE has twice the columns of the last, which Hive never gets to see. */
  @Test
  void givesUpOnAHintWhoseColumnsDoubleAtEachLevel() throws SQLException {
    String ctes =
        IntStream.range(0, 40)
            .mapToObj(
                index ->
                    ", c" + (index + 1) + " AS (SELECT * FROM c" + index + " p, c" + index + " q)")
            .collect(joining());
    Result result =
        session.run(
            "WITH c0 AS (SELECT k FROM a)"
                + ctes
                + ", unused AS (SELECT /*+ skewjoin(c40) */ 1 FROM c40) SELECT 1");
    assertThat(result.notices())
        .singleElement()
        .asString()
        .contains("dropped the hint: the statement is too large");
  }

  private static Path copyJarWithout(String className, Path directory) throws IOException {
    Path jar = Files.copy(HiveServer.pluginJar(), directory.resolve("broken.jar"));
    try (FileSystem entries = FileSystems.newFileSystem(jar, (ClassLoader) null)) {
      Files.delete(entries.getPath("io/skewjoin/" + className + ".class"));
    }
    return jar;
  }

  private static Session connect() throws SQLException {
    Session other = SharedServer.get().connect();
    other.execute(
        "USE " + session.run("SELECT current_database()").text(),
        "SET hive.auto.convert.join=false");
    return other;
  }

  private static String plan(Session on, String sql) throws SQLException {
    return normalize(Rewrites.explain(on, sql));
  }

  private static String normalize(String plan) {
    return plan.replaceAll("Dag(Id|Name): .*", "");
  }

  private static String stages(String plan) {
    return plan.replaceAll("(?s)^.*?STAGE PLANS:|  Stage: \\S+\n    Skew Join Operator.*?\n\n", "");
  }

  private static String listing(int keys) {
    return IntStream.range(0, keys)
        .mapToObj(key -> "(" + key + ")")
        .collect(joining(",", "SELECT /*+ skewjoin(a(k)(", ")) */" + JOIN));
  }

  private static Path relabel(Path jar, String hiveVersion) throws IOException {
    Files.copy(HiveServer.pluginJar(), jar);
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Specification-Version", hiveVersion);
    try (FileSystem entries = FileSystems.newFileSystem(jar, (ClassLoader) null);
        OutputStream file = Files.newOutputStream(entries.getPath("META-INF/MANIFEST.MF"))) {
      manifest.write(file);
    }
    return jar;
  }
}
