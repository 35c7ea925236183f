package io.skewjoin.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewjoin.itests.probes.AuditHook;
import io.skewjoin.itests.probes.PolicyAuthorizerFactory;
import io.skewjoin.itests.probes.Probe;
import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.hive.jdbc.HiveStatement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A cluster-wide install as docs/deployment.md tells it, beside another hook, with authorization.
 */
class AuthorizationIT {
  private static final String SECRET = "987654";

  private static HiveServer server;
  private static Session user;

  @BeforeAll
  static void start() throws Exception {
    server =
        HiveServer.start(
            new ServerOptions()
                // Hive's start script puts the auxiliary jars on the server's class path.
                .addToClassPath(HiveServer.pluginJar())
                // As a stock server logs. Hive prints the counters only at this level.
                .jvmOption("-Dserver.log.level=INFO")
                .set("hive.aux.jars.path", HiveServer.pluginJar().toUri().toString())
                .set("hive.semantic.analyzer.hook", AuditHook.class.getName() + "," + Session.HOOK)
                // The second pattern lets the oracle take the hook out.
                .set(
                    "hive.security.authorization.sqlstd.confwhitelist.append",
                    "(io\\.)?skewjoin\\..*|hive\\.semantic\\.analyzer\\.hook")
                .set(
                    "hive.exec.post.hooks",
                    AuditHook.class.getName() + ",org.apache.hadoop.hive.ql.hooks.LineageLogger")
                .set("hive.security.authorization.enabled", "true")
                .set("hive.security.authorization.manager", PolicyAuthorizerFactory.class.getName())
                .set(
                    "hive.security.authenticator.manager",
                    "org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator")
                .set("hive.users.in.admin.role", "owner")
                .set("hive.auto.convert.join", "false"));
    try (Session owner = new Session(server.url(), "owner")) {
      String rows =
          " AS SELECT stack(4, 1, 1, 2, "
              + SECRET
              + ", 3, "
              + SECRET
              + ", 4, "
              + SECRET
              + ") AS (id, k)";
      owner.execute(
          "SET ROLE admin",
          Probe.CREATE.replace("TEMPORARY ", ""),
          "CREATE TABLE hidden" + rows,
          "CREATE TABLE masked" + rows,
          "CREATE TABLE filtered" + rows,
          "CREATE TABLE allowed AS SELECT 1 id",
          "CREATE TABLE open AS SELECT stack(3, 1, 1, 4) AS (k)",
          "CREATE TABLE target(k int, n bigint)",
          "CREATE VIEW visible AS SELECT hidden.* FROM hidden JOIN allowed ON hidden.id = allowed.id");
      for (String table :
          new String[] {"masked", "filtered", "allowed", "open", "visible", "target"}) {
        owner.execute("GRANT ALL ON " + table + " TO USER analyst");
      }
    }
    user = new Session(server.url(), "analyst");
  }

  @AfterAll
  static void stop() throws SQLException {
    user.close();
    server.close();
  }

  @Test
  void splitsBesideAnotherHookAndShowsKeysThatTheUserMaySelect() throws SQLException {
    user.execute("SET skewjoin.topk=5");
    Result result =
        Rewrites.assertSameRows(
            user, "SELECT /*+ skewjoin(o) */ * FROM open o JOIN allowed ON o.k = allowed.id");
    assertThat(result.notices()).anyMatch(line -> line.contains("hot keys of o: (1) 66.7%"));
    assertThat(result.log()).anyMatch(line -> line.endsWith("audit: analyzing"));
    assertThat(user.run("SELECT top_keys(1, k) FROM open").text()).startsWith("1|2|");
  }

  @Test
  void keepsHintedQueriesRunningWhenSwitchedOff() throws SQLException {
    try (Session other = new Session(server.url(), "analyst")) {
      other.execute("SET skewjoin.enabled=false");
      Result result =
          Rewrites.assertSameRows(
              other, "SELECT /*+ skewjoin(o) */ * FROM open o JOIN allowed ON o.k = allowed.id");
      assertThat(result.notices())
          .containsExactly("skewjoin: dropped the hint: skewjoin.enabled is false");
    }
  }

  @Test
  void readsNothingForAUserWhoMayNot(@TempDir Path events) throws SQLException {
    String query =
        "SELECT /*+ skewjoin(t) */ * FROM hidden t JOIN open o ON probe(t.k, 'watch', '"
            + events
            + "') = o.k";
    assertThatThrownBy(() -> user.run(query))
        .hasMessageContaining("Permission denied")
        .hasMessageNotContaining(SECRET);
    assertThat(events.resolve("sampled")).doesNotExist();
    String literal = "skewjoin(t(k)(" + Probe.LITERAL_ONLY_KEY + "))";
    assertThatThrownBy(() -> user.run(query.replace("skewjoin(t)", literal)))
        .hasMessageContaining("Permission denied");
    assertThat(events.resolve("literal evaluated")).doesNotExist();
    user.run(query.replace("hidden", "masked"));
    assertThat(events.resolve("sampled")).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"masked", "filtered", "visible"})
  void showsNoKeyOrCountFromBehindAPolicyOrView(String table) throws SQLException {
    String query = "SELECT /*+ skewjoin(t) */ * FROM " + table + " t LEFT JOIN open o ON t.k = o.k";
    Result result = Rewrites.assertSameRows(user, query);
    Rewrites.assertBroadcast(result);
    assertThat(String.join("\n", result.log()))
        .contains("are not shown")
        .doesNotContain(SECRET, "rows took", "hot keys of")
        .doesNotContainPattern("\\d hot key");
    // Hive's own EXPLAIN needs privileges on the tables under a view.
    if (!table.equals("visible")) {
      assertThat(Rewrites.explain(user, query))
          .contains("Skew Router Operator")
          .doesNotContain(SECRET);
      // Unlike a plain EXPLAIN, this one samples.
      Result analyzed = user.run("EXPLAIN ANALYZE " + query);
      assertThat(analyzed.text() + analyzed.log())
          .contains("are not shown")
          .doesNotContain(SECRET, "rows took", "hot keys of");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "open, false, true",
    "visible, false, false",
    "masked, true, false",
    "filtered, true, false"
  })
  void countsNoLiteralKeyBehindAPolicyOrView(
      String table, boolean ignoresLiterals, boolean hasCounters) throws SQLException {
    try (Session other = new Session(server.url(), "analyst")) {
      // The row filter reads the build side's table, and a shared scan rules out a broadcast.
      other.execute("SET hive.tez.exec.print.summary=true", "SET hive.optimize.shared.work=false");
      Result result =
          Rewrites.assertSameRows(
              other,
              "SELECT /*+ skewjoin(t(k)("
                  + SECRET
                  + ")) */ * FROM "
                  + table
                  + " t LEFT JOIN allowed a ON t.k = a.id");
      Rewrites.assertBroadcast(result);
      String log = String.join("\n", result.log());
      assertThat(log.contains("ignored the literal values")).as(log).isEqualTo(ignoresLiterals);
      assertThat(log.contains("COLD_ROWS_")).as(log).isEqualTo(hasCounters);
    }
  }

  @Test
  void keepsKeyValuesOutOfTheServersLog(@TempDir Path events) throws Exception {
    try (Session owner = new Session(server.url(), "owner")) {
      String query =
          "SELECT /*+ skewjoin(t) */ count(*) FROM hidden t JOIN open o ON t.k + 1 = o.k";
      assertThat(owner.run(query).notices()).anyMatch(line -> line.contains("(987655) 75.0%"));
      String failing = query.replace("t.k + 1", "probe(t.k, 'fail in sampling', '" + events + "')");
      assertThat(owner.run(failing).notices())
          .anyMatch(line -> line.contains("finding hot keys failed"));
    }
    assertThat(new String(Files.readAllBytes(server.home().resolve("server.log")), UTF_8))
        .contains("skewjoin: rewrote the join of t", "IllegalStateException")
        .doesNotContain("987655", "secret ");
  }

  /** Hive 3 adds the row that a task is reading to the task's error. */
  @ParameterizedTest
  @ValueSource(longs = {0, 1 << 20})
  void showsNoMaskedValueInAnErrorOfTheHotBranch(long columnarMemoryBytes) throws SQLException {
    try (Session other = new Session(server.url(), "analyst")) {
      other.execute(
          "SET hive.vectorized.execution.enabled=false",
          Rewrites.selectColumnarPath(columnarMemoryBytes));
      String query =
          "SELECT /*+ skewjoin(t(id)((4))) */ assert_true(t.id + o.k < 8) FROM masked t JOIN open o ON t.id = o.k";
      Rewrites.assertPlanHasBroadcast(Rewrites.explain(other, query));
      try (HiveStatement statement = other.newStatement()) {
        assertThatThrownBy(() -> statement.execute(query))
            .hasMessageContaining("ASSERT_TRUE")
            .hasMessageNotContaining(SECRET);
        assertThat(String.join("\n", statement.getQueryLog(false, 10_000)))
            .contains("ASSERT_TRUE")
            .doesNotContain(SECRET);
      }
    }
  }

  @Test
  void leavesLineageInputsOutputsAndSettingsAsTheyAre() throws SQLException {
    String insert =
        "INSERT INTO target SELECT /*+ skewjoin(o) */ o.k, allowed.id + 1 FROM open o JOIN allowed ON o.k = allowed.id";
    List<String> unhinted = audit(Rewrites.runOnStockHive(user, insert));
    Result hinted = user.run(insert);
    Rewrites.assertBroadcast(hinted);
    assertThat(audit(hinted))
        .isEqualTo(unhinted)
        .anyMatch(line -> line.contains("n from [EXPRESSION]"));
  }

  private static List<String> audit(Result result) {
    return result.log().stream().filter(line -> line.contains("audit: ")).collect(toList());
  }
}
