package io.skewjoin.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewjoin.itests.probes.NumbersHandler;
import io.skewjoin.itests.probes.Probe;
import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.hive.jdbc.HiveStatement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding hot keys: where it looks, when it runs, and what happens when it goes wrong. */
class DiscoveryIT {
  private static Session session;
  private static int tables;

  @TempDir Path events;

  @BeforeAll
  static void createTables() throws SQLException {
    session = SharedServer.newDatabase();
    session.enableTransactions();
    session.execute(
        Probe.CREATE,
        "SET hive.auto.convert.join=false",
        "SET hive.exec.dynamic.partition.mode=nonstrict",
        // Sorted, the hot key's 40% of the rows come last.
        "CREATE TABLE source STORED AS ORC AS SELECT n, if(n % 10 < 4, 999999, n) k FROM"
            + " (SELECT posexplode(split(space(599999), ' ')) AS (n, unused)) numbered",
        "CREATE TABLE a STORED AS ORC AS SELECT stack(4, 1, 1, 2, 9) AS (k)",
        "CREATE TABLE b STORED AS ORC AS SELECT stack(3, 1, 2, 999999) AS (k)");
  }

  @AfterAll
  static void close() throws SQLException {
    session.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "STORED AS ORC",
        "STORED AS TEXTFILE",
        "STORED AS PARQUET",
        "STORED AS ORC TBLPROPERTIES ('transactional'='true')",
        "STORED AS ORC TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')",
        "CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS STORED AS ORC"
      })
  void findsTheKeyAtTheEndOfASortedTable(String storage) throws SQLException {
    String table = "sorted" + ++tables;
    session.execute(
        "CREATE TABLE " + table + "(n int, k int) " + storage,
        "INSERT INTO "
            + table
            + " SELECT n, k FROM source"
            + (storage.contains("BUCKETS") ? "" : " ORDER BY k"));
    Result result =
        session.run("SELECT /*+ skewjoin(t) */ count(*) FROM " + table + " t JOIN b ON t.k = b.k");
    assertThat(result.text()).isEqualTo("240000");
    assertThat(notices(result))
        .contains("1 hot key")
        .containsPattern("\\(999999\\) (3[5-9]|4[0-4])\\.");
  }

  @Test
  void weighsPartitionsByTheirRows() throws SQLException {
    session.execute(
        "CREATE TABLE parts(n int) PARTITIONED BY (k int) STORED AS ORC",
        "INSERT INTO parts PARTITION (k) SELECT n, if(n < 900, 1, n % 2 + 2) FROM source WHERE n < 1000");
    Result result =
        Rewrites.assertSameRows(
            session,
            "SELECT /*+ skewjoin(parts) */ count(b.k) FROM parts LEFT JOIN b ON parts.k = b.k");
    assertThat(notices(result)).contains("(1) 90.0%, (2) 5.0%, (3) 5.0%");
  }

  @Test
  void readsAStorageHandlersTableThroughTheHandler() throws SQLException {
    session.execute(
        "CREATE EXTERNAL TABLE handled(k int) STORED BY '"
            + NumbersHandler.class.getName()
            + "' TBLPROPERTIES ('hot'='999999')");
    Result result =
        Rewrites.assertSameRows(
            session, "SELECT /*+ skewjoin(h) */ * FROM handled h JOIN b ON h.k = b.k");
    // In 1,000 rows, the next 99 keys are hot with one row each.
    assertThat(notices(result)).contains("(999999) 50.0%", "599 rows took the MapJoin");
  }

  @Test
  void doesNotSeeDeletedRows() throws SQLException {
    session.execute(
        "CREATE TABLE acid(k int) STORED AS ORC TBLPROPERTIES ('transactional'='true')",
        "INSERT INTO acid VALUES (777), (777), (777), (2)",
        "DELETE FROM acid WHERE k = 777");
    Result result =
        Rewrites.assertSameRows(
            session, "SELECT /*+ skewjoin(acid) */ * FROM acid JOIN b ON acid.k = b.k");
    assertThat(notices(result)).contains("(2) 100.0%").doesNotContain("777");
  }

  @Test
  void doesNotSeeRowsCommittedAfterTheQueryStarted() throws Exception {
    session.execute(
        "CREATE TABLE growing(k int) STORED AS ORC TBLPROPERTIES ('transactional'='true')",
        "INSERT INTO growing VALUES (2), (2)",
        "SET skewjoin.discovery.timeout=100s");
    try (Session writer = SharedServer.get().connect()) {
      writer.enableTransactions();
      writer.execute("USE " + session.run("SELECT current_database()").text());
      String sql =
          probed("wait in sampling").replace("skewjoin(a)", "skewjoin(a), skewjoin(g)")
              + " FULL JOIN growing g ON b.k + 1 = g.k";
      FutureTask<Result> query = new FutureTask<>(() -> session.run(sql));
      new Thread(query).start();
      await("sampled");
      writer.execute("INSERT INTO growing VALUES (777), (777), (777)");
      Files.createFile(events.resolve("go"));
      assertThat(notices(query.get(2, TimeUnit.MINUTES)))
          .contains("hot keys of g: (2) 100.0%")
          .doesNotContain("777");
    } finally {
      session.execute("SET skewjoin.discovery.timeout=10s");
    }
  }

  @Test
  void readsAsTheQuerysUser() throws Exception {
    try (HiveServer server =
            HiveServer.start(new ServerOptions().set("hive.server2.enable.doAs", "true"));
        Session visitor = new Session(server.url(), "visitor")) {
      visitor.installPlugin(HiveServer.pluginJar());
      visitor.execute(
          Probe.CREATE,
          "SET hive.auto.convert.join=false",
          "CREATE TABLE a AS SELECT 1 k",
          "CREATE TABLE b AS SELECT 1 k");
      Rewrites.assertBroadcast(visitor.run(probed("name the user")));
      assertThat(events.toFile().list()).containsOnly("sampled", "visitor");
    }
  }

  @Test
  void takesOnlyTheNullsOfAnEarlierOuterJoinIfNoKeyIsHot() throws SQLException {
    Result result =
        Rewrites.assertSameRows(
            session,
            "SELECT /*+ skewjoin(s(n)) */ * FROM b LEFT JOIN source s ON b.k = -s.k"
                + " LEFT JOIN a ON s.n = a.k");
    assertThat(notices(result)).contains("only NULL keys are hot", "3 rows took the MapJoin");
  }

  @Test
  void leavesAJoinWithoutSkewAsHivePlannedIt() throws SQLException {
    Result result =
        session.run("SELECT /*+ skewjoin(source) */ count(*) FROM source JOIN b ON source.n = b.k");
    assertThat(result.text()).isEqualTo("2");
    assertThat(notices(result)).contains("did not rewrite", "no key holds 1.0% of the rows");
  }

  @Test
  void takesTheLongTailTooUnlessItWouldCrowdOutTheLargestKey() throws SQLException {
    session.execute(
        "CREATE TABLE tail STORED AS ORC AS SELECT if(n < 400, n % 80, -1) k FROM source WHERE n < 1000",
        "CREATE TABLE partners STORED AS ORC AS SELECT n - 1 k, n FROM source WHERE n < 100");
    String query = "SELECT /*+ skewjoin(t) */ sum(n) FROM tail t JOIN partners p ON t.k = p.k";
    assertThat(notices(Rewrites.assertSameRows(session, query)))
        .contains("81 hot keys", "1,000 rows took the MapJoin");
    session.execute("SET hive.auto.convert.join.noconditionaltask.size=1000");
    try {
      assertThat(notices(Rewrites.assertSameRows(session, query)))
          .contains("400 hot rows were shuffled", "600 rows took the MapJoin");
    } finally {
      session.execute("SET hive.auto.convert.join.noconditionaltask.size=10000000");
    }
  }

  @Test
  void readsNothingForExplain() throws SQLException {
    Rewrites.assertPlanHasBroadcast(Rewrites.explain(session, probed("watch")));
    Rewrites.assertPlanHasBroadcast(
        Rewrites.explain(session, probed("watch").replace("skewjoin(a)", "skewjoin(a(k)((1)))")));
    assertThat(events.resolve("sampled")).doesNotExist();
    Rewrites.assertBroadcast(session.run(probed("watch")));
    assertThat(events.resolve("sampled")).exists();
  }

  @Test
  void runsUnsplitIfSamplingFails() throws SQLException {
    Result result = Rewrites.assertSameRows(session, probed("fail in sampling"));
    assertThat(notices(result)).contains("finding hot keys failed (IllegalStateException)");
    assertThat(String.join("\n", result.log())).doesNotContain("secret");
  }

  @Test
  void runsUnsplitIfSamplingIsSlow() throws Exception {
    session.execute("SET skewjoin.discovery.timeout=2s");
    try {
      Result result = Rewrites.assertSameRows(session, probed("hang in sampling"));
      assertThat(notices(result)).contains("took longer than skewjoin.discovery.timeout");
      await("interrupted");
    } finally {
      session.execute("SET skewjoin.discovery.timeout=10s");
    }
  }

  @Test
  void holdsNoCompileLockAndStopsWhenTheQueryIsCancelled() throws Exception {
    assertHangsWithoutCompileLockUntilCancelled(probed("hang in sampling"), "sampled");
  }

  private void assertHangsWithoutCompileLockUntilCancelled(String sql, String startEvent)
      throws Exception {
    session.execute("SET skewjoin.discovery.timeout=100s");
    try (HiveStatement statement = session.newStatement();
        Session other = SharedServer.get().connect()) {
      FutureTask<Boolean> query = new FutureTask<>(() -> statement.execute(sql));
      new Thread(query).start();
      await(startEvent);
      assertThat(other.run("SELECT 1").text()).isEqualTo("1");
      assertThat(events.resolve("interrupted")).doesNotExist();
      statement.cancel();
      await("interrupted");
      assertThatThrownBy(() -> query.get(1, TimeUnit.MINUTES))
          .hasCauseInstanceOf(SQLException.class);
    } finally {
      session.execute("SET skewjoin.discovery.timeout=10s");
    }
  }

  @Test
  void evaluatesLiteralsOutsideTheCompileLockAndStopsWhenTheQueryIsCancelled() throws Exception {
    String query =
        probed("hang on the literal")
            .replace("skewjoin(a)", "skewjoin(a(k)(" + Probe.LITERAL_ONLY_KEY + "))");
    Rewrites.assertPlanHasBroadcast(Rewrites.explain(session, query));
    assertThat(events.resolve("literal evaluated")).doesNotExist();
    assertHangsWithoutCompileLockUntilCancelled(query, "literal evaluated");
  }

  /** Key 9 comes last, so the failing attempt has already sent rows down both branches. */
  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void givesTheSameRowsAfterARetryOrAReExecution(int failures) throws SQLException {
    session.execute(
        "SET hive.vectorized.execution.enabled=false", "SET reexec.overlay.hive.cbo.enable=false");
    try {
      Result result =
          session.run(
              probed("fail attempts " + failures).replace("skewjoin(a)", "skewjoin(a(k)((1)))"));
      assertThat(events.resolve("failed1")).exists();
      assertThat(result.sortedRows()).containsExactly("1|1", "1|1", "2|2", "9|NULL");
      // Tez gives a task four attempts. Then Hive compiles the query again.
      assertThat(Rewrites.getBroadcasts(result)).hasSize(failures == 4 ? 2 : 1);
    } finally {
      session.execute("SET hive.vectorized.execution.enabled=true");
    }
  }

  private String probed(String action) {
    return "SELECT /*+ skewjoin(a) */ * FROM a LEFT JOIN b ON probe(a.k, '"
        + action
        + "', '"
        + events
        + "') = b.k";
  }

  private void await(String event) throws InterruptedException {
    for (int wait = 0; wait < 600 && !Files.exists(events.resolve(event)); wait++) {
      Thread.sleep(50);
    }
    assertThat(events.resolve(event)).exists();
  }

  private static String notices(Result result) {
    return String.join("\n", result.notices());
  }
}
