package io.skewjoin.itests;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.itests.probes.Census;
import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plug-in on a shared server with little memory. In local mode the tasks share its heap. */
class ServerHealthIT {
  private static final int SESSIONS = 20;

  private static HiveServer server;
  private static Session session;

  @BeforeAll
  static void start() throws Exception {
    server =
        HiveServer.start(
            new ServerOptions()
                .jvmOption("-Xmx768m")
                // Hive pools its serializers softly; this shows what is held for good.
                .jvmOption("-XX:SoftRefLRUPolicyMSPerMB=0")
                // In local mode, Hadoop's cache keeps every session's loader, through its Tez
                // master.
                .set("fs.file.impl.disable.cache", "true")
                .set("hive.tez.container.size", "256")
                .set("hive.auto.convert.join", "false"));
    session = server.connectWithPlugin();
    session.execute(
        Census.CREATE,
        // Key k has k + 1 rows.
        "CREATE TABLE a STORED AS ORC AS SELECT n, CAST((sqrt(8 * n + 1) - 1) / 2 AS int) k FROM (SELECT posexplode(split(space(209), ' ')) AS (n, unused)) t",
        "CREATE TABLE b STORED AS ORC AS SELECT DISTINCT k FROM a");
  }

  @AfterAll
  static void stop() throws SQLException {
    session.close();
    server.close();
  }

  @Test
  void theHashJoinSpillsAKeyThatIsLargerThanTheHeap() throws SQLException {
    // 200,000 rows of 5,000 bytes with key 1.
    session.execute(
        "CREATE TABLE wide STORED AS ORC AS SELECT if(n = 0 AND copy < 10, 2, 1) k, repeat('x', 5000) pad FROM"
            + " (SELECT posexplode(split(space(199), ' ')) AS (n, unused)) t LATERAL VIEW posexplode(split(space(999), ' ')) copies AS copy, blank");
    try (Session own = server.connectWithPlugin()) {
      // Both sides are too large for a MapJoin, so the join has the default memory limit.
      own.execute(
          "SET hive.auto.convert.join=true",
          "SET hive.auto.convert.join.noconditionaltask.size=1",
          "SET mapreduce.job.reduces=2",
          "SET io.skewjoin.test.route=SALT_EVERY_KEY",
          "SET tez.runtime.io.sort.mb=64");
      String query =
          "SELECT /*+ skewjoin(a(k)((2))) */ count(*), max(length(concat(pad, n))) FROM a JOIN wide ON a.k = wide.k WHERE n IN (0, 1, 3)";
      assertThat(Rewrites.explain(own, query)).contains("Shuffle Hash Join Operator");
      Result result = own.run(query);
      assertThat(result.text()).isEqualTo("200000|5001");
      assertThat(Rewrites.getSaltings(result)).hasSize(1);
    }
  }

  /** A batch of the joined values would take 1 GB. */
  @Test
  void theHotBranchHoldsOneWideValueAtATime() throws SQLException {
    session.execute(
        "CREATE TABLE documents STORED AS ORC AS SELECT 7 k, repeat('x', 1000000) text",
        "CREATE TABLE hits STORED AS ORC AS SELECT 7 k, n FROM (SELECT posexplode(split(space(1099), ' ')) AS (n, unused)) t");
    String query =
        "SELECT /*+ skewjoin(h) */ length(max(concat(n, text))) FROM hits h JOIN documents d ON h.k = d.k";
    Result stock = Rewrites.runOnStockHive(session, query);
    Rewrites.assertBroadcast(Rewrites.assertSameRows(session, query, stock));
    Rewrites.assertBroadcast(Rewrites.assertSameRowsOnColumnarPath(session, query, stock));
  }

  /** The groups' counters would take 800 MB together. */
  @Test
  void topKeysOfManyGroupsStayWithinTheHeap() throws SQLException {
    Result result =
        session.run(
            "SELECT size(top_keys_summary(3, concat(repeat('x', 100000), n))) FROM (SELECT posexplode(split(space(99), ' ')) AS (g, unused)) t"
                + " LATERAL VIEW posexplode(split(space(42), ' ')) numbers AS n, blank GROUP BY g");
    assertThat(result.rows()).hasSize(100).containsOnly("3");
  }

  @Test
  void sessionsWithTheirOwnHintsAndJarsDoNotAffectEachOther(@TempDir Path jars) throws Exception {
    CyclicBarrier together = new CyclicBarrier(SESSIONS);
    List<Callable<Result>> sessions = new ArrayList<>();
    for (int i = 0; i < SESSIONS; i++) {
      int key = i;
      sessions.add(
          () -> {
            try (Session own = server.connect()) {
              own.installPlugin(Files.copy(HiveServer.pluginJar(), jars.resolve(key + ".jar")));
              own.execute(
                  // In local mode all tasks share Hive's pool for MapJoins, and each one shuts it
                  // down.
                  "SET tez.am.task.max.failed.attempts=100",
                  "SET tez.am.node-blacklisting.enabled=false",
                  "SET tez.runtime.io.sort.mb=4",
                  // Plans of both paths pass through the same pooled serializers.
                  Rewrites.selectColumnarPath(key % 4 < 2 ? 1 << 20 : 0),
                  "SET skewjoin.topk=1",
                  "SET skewjoin.discovery.timeout=100s");
              together.await(5, TimeUnit.MINUTES);
              // Half of them list their key, and half find it.
              return own.run(
                  String.format(
                      key % 2 == 0
                          ? "SELECT /*+ skewjoin(t%d(k)((%<d))) */ count(*) FROM a t%<d JOIN b ON t%<d.k = b.k"
                          : "SELECT /*+ skewjoin(t%d) */ count(*) FROM a t%<d JOIN b ON t%<d.k = b.k WHERE t%<d.k <= %<d",
                      key));
            }
          });
    }
    ExecutorService clients = Executors.newFixedThreadPool(SESSIONS);
    try {
      int key = 0;
      for (Future<Result> result : clients.invokeAll(sessions)) {
        int rows = key % 2 == 0 ? 210 : (key + 1) * (key + 2) / 2;
        assertThat(result.get().text()).isEqualTo(String.valueOf(rows));
        assertThat(result.get().notices()).hasSize(key % 2 == 0 ? 2 : 4);
        assertThat(result.get().notices().get(1))
            .contains("of t" + key + " in", ", " + ++key + " rows took the MapJoin");
      }
    } finally {
      clients.shutdownNow();
    }
  }

  /** Users name the classes of {@code top_keys}, so those stay where they are. */
  @Test
  void aRewritesPlanClassesAreNamedAfterTheirVersion() throws IOException {
    try (JarFile jar = new JarFile(HiveServer.pluginJar().toFile())) {
      assertThat(jar.stream().map(JarEntry::getName))
          .filteredOn(name -> name.matches("io/skewjoin/udf/\\w+/.*class"))
          .isNotEmpty()
          .allMatch(name -> name.matches("io/skewjoin/udf/(v[0-9a-f]{8}|topkeys|counting)/.*"));
    }
  }

  /** One statement in ten runs and the rest are explained; {@code -DrunEvery=1} runs them all. */
  @Test
  void aThousandStatementsLeaveNothingBehind() throws Exception {
    runInNewSession(20);
    long threads = count("threads");
    long loaders = count("UDFClassLoader");
    for (int batch = 0; batch < 25; batch++) {
      runInNewSession(40);
    }
    assertThat(count("RewriteTask") + count("SamplingExecutor") + count("SkewHint")).isZero();
    // Hive's pools and caches keep some threads and loaders, but far from one for each session.
    assertThat(count("threads")).isLessThanOrEqualTo(threads + 15);
    assertThat(count("UDFClassLoader")).as("class loaders").isLessThanOrEqualTo(loaders + 15);
    assertThat(count("threads of the plug-in")).isZero();
  }

  private static void runInNewSession(int statements) throws SQLException, IOException {
    try (Session own = server.connectWithPlugin()) {
      // Hive 4's CBO caches each session's configuration, and with it the session's loader.
      own.execute("SET hive.cbo.enable=false", Rewrites.COLUMNAR);
      for (int i = 0; i < statements; i++) {
        String explain = i % Integer.getInteger("runEvery", 10) == 0 ? "" : "EXPLAIN ";
        Rewrites.assertBroadcast(
            own.run(explain + "SELECT /*+ skewjoin(a) */ count(*) FROM a JOIN b ON a.k = b.k"));
      }
      assertThat(own.run("SELECT top_keys(1, k) FROM a").text()).startsWith("19|20|");
    }
  }

  private static long count(String what) throws SQLException {
    return Long.parseLong(session.run("SELECT census('" + what + "')").text());
  }
}
