package io.skewjoin.itests.install;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.skewjoin.itests.Rewrites;
import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import io.skewjoin.server.TaskAttempt;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Tez on real YARN containers, which get the plug-in's classes only if Hive ships the jar. */
@Tag("yarn")
class YarnIT {
  private HiveServer server;

  @BeforeAll
  static void containersDoNotInheritThePlugin() {
    assertThatThrownBy(() -> Class.forName(Session.HOOK))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @AfterEach
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @TestFactory
  List<DynamicTest> addJar() throws Exception {
    server = HiveServer.start(new ServerOptions().onYarn());
    Session session = server.connectWithPlugin();
    List<DynamicTest> cases = cases(session, CoreCases.DISCOVERY);
    cases.add(dynamicTest("dynamic pruning", () -> checkPruning(session)));
    for (String route : new String[] {"DEFAULT", "SALT_EVERY_KEY"}) {
      for (boolean isAutoParallel : new boolean[] {false, true}) {
        // Each route and each kind of parallelism meets both paths.
        boolean isColumnar = isAutoParallel == route.equals("SALT_EVERY_KEY");
        cases.add(
            dynamicTest(
                "lost map output, route "
                    + route
                    + ", auto-parallelism "
                    + isAutoParallel
                    + ", columnar "
                    + isColumnar,
                () -> checkLostMapOutput(session, route, isAutoParallel, isColumnar)));
      }
    }
    return cases;
  }

  @TestFactory
  List<DynamicTest> auxiliaryJar() throws Exception {
    server =
        HiveServer.start(
            new ServerOptions()
                .onYarn()
                .set("hive.aux.jars.path", HiveServer.pluginJar().toUri().toString())
                .set("hive.semantic.analyzer.hook", Session.HOOK));
    return cases(server.connect(), CoreCases.LISTED);
  }

  private List<DynamicTest> cases(Session session, String hint) throws Exception {
    // One retry, for the killed container. More would only slow a failing case down.
    session.execute("SET tez.am.task.max.failed.attempts=2");
    CoreCases core = new CoreCases(sql -> session.run(sql).rows());
    List<DynamicTest> cases = core.joins(hint);
    cases.add(core.topKeys());
    cases.add(dynamicTest("reused container", () -> checkReusedContainer(session, core, hint)));
    cases.add(dynamicTest("killed container", () -> checkKilledContainer(session, core, hint)));
    return cases;
  }

  /** Local mode plans dynamic pruning, but reads every partition. */
  private static void checkPruning(Session session) throws Exception {
    session.execute(
        "CREATE TABLE a AS SELECT stack(3, 1, 1, 2) AS (k)",
        "CREATE TABLE b AS SELECT stack(2, 1, 11, 2, 12) AS (k, v)",
        "CREATE TABLE parts(n int) PARTITIONED BY (k int)",
        "INSERT INTO parts PARTITION (k=9) VALUES (9)",
        // Reading this partition now fails.
        "ALTER TABLE parts PARTITION (k=9) SET FILEFORMAT ORC",
        "INSERT INTO parts PARTITION (k=1) VALUES (1)",
        "INSERT INTO parts PARTITION (k=2) VALUES (2)");
    assertThatThrownBy(() -> session.run("SELECT * FROM parts")).hasMessageContaining("ORC");
    // A join that prunes or waits for its other side is salted.
    session.execute("SET mapreduce.job.reduces=2", "SET io.skewjoin.test.route=MIX_ROUTES");
    for (String query :
        new String[] {
          "SELECT /*+ skewjoin(p(k)((1))) */ * FROM parts p JOIN b ON p.k = b.k WHERE v > 0",
          "SELECT /*+ skewjoin(b(k)((1))) */ * FROM parts p JOIN b ON p.k = b.k WHERE v > 0",
          // Each reducer names a partition that the other does not.
          "SELECT /*+ skewjoin(a(k)((1))) */ * FROM a LEFT JOIN b ON a.k = b.k"
              + " LEFT JOIN parts p ON b.v - 10 = p.k WHERE a.k > 0"
        }) {
      assertThat(Rewrites.assertSameRows(session, query).notices())
          .anyMatch(line -> line.startsWith("skewjoin: rewrote "));
    }
    session.execute("SET mapreduce.job.reduces=-1", "SET io.skewjoin.test.route=DEFAULT");
  }

  /** Hive keeps a vertex's plan for the container's next task, but closes its functions. */
  private static void checkReusedContainer(Session session, CoreCases core, String hint)
      throws Exception {
    session.execute(
        "CREATE TEMPORARY FUNCTION is_open AS '" + IsOpen.class.getName() + "'",
        "CREATE TABLE pieces STORED AS TEXTFILE AS SELECT id, k FROM fact",
        "SET mapreduce.input.fileinputformat.split.minsize=2",
        "SET tez.grouping.split-waves=4",
        "SET tez.grouping.split-count=6");
    String hinted =
        "SELECT " + hint + " DISTINCT is_open(f.id, d.name) FROM pieces f JOIN dim d ON f.k = d.k";
    core.assertBroadcast(hinted);
    assertThat(session.run(hinted).rows()).containsExactly("true");
    session.execute("SET tez.grouping.split-count=0");
  }

  private void checkKilledContainer(Session session, CoreCases core, String hint) throws Exception {
    Path link = server.home().resolve("stalled");
    String from = ", d.name FROM fact f JOIN dim d ON f.k = d.k";
    // Reading both sides keeps the function above the join.
    String value = "f.id + length(d.name)";
    String hinted = "SELECT " + hint + " stall_once(" + value + ", '" + link + "')" + from;
    session.execute("CREATE TEMPORARY FUNCTION stall_once AS '" + StallOnce.class.getName() + "'");
    core.assertBroadcast(hinted);

    assertThat(runAndKillStalledContainer(session, hinted, link, false).sortedRows())
        .isNotEmpty()
        .isEqualTo(session.runWithoutHook("SELECT " + value + from).sortedRows());
  }

  /** Some reducers join the first attempts' rows, and the others those of the re-run map tasks. */
  private void checkLostMapOutput(
      Session session, String route, boolean isAutoParallel, boolean isColumnar) throws Exception {
    Path link = server.home().resolve("stalled-" + route + "-" + isAutoParallel);
    session.execute(
        isColumnar ? Rewrites.COLUMNAR : Rewrites.selectColumnarPath(0),
        "CREATE TEMPORARY FUNCTION stall_later_reducer AS '"
            + StallLaterReducer.class.getName()
            + "'",
        "SET hive.cbo.enable=false",
        "SET skewjoin.topk=3",
        "SET tez.grouping.min-size=1",
        "SET hive.exec.reducers.bytes.per.reducer=1000",
        "SET hive.exec.reducers.max=8",
        "SET hive.tez.min.partition.factor=0.5",
        "SET hive.tez.auto.reducer.parallelism=" + isAutoParallel,
        "SET io.skewjoin.test.route=" + route);
    String value = "f.id + length(nvl(d.name, ''))";
    String from =
        ", d.name, noise < 1 FROM (SELECT id, k, rand() noise FROM fact) f LEFT JOIN dim d ON f.k = d.k";
    Result result =
        runAndKillStalledContainer(
            session,
            "SELECT /*+ skewjoin(f) */ stall_later_reducer(" + value + ", '" + link + "')" + from,
            link,
            true);

    assertThat(
            route.equals("DEFAULT") ? Rewrites.getBroadcasts(result) : Rewrites.getSaltings(result))
        .hasSize(1);
    List<TaskAttempt> tasks = result.tasks();
    int lastRerun =
        IntStream.range(0, tasks.size())
            .filter(
                index -> tasks.get(index).vertex.startsWith("Map") && tasks.get(index).attempt > 0)
            .max()
            .orElse(-1);
    assertThat(lastRerun).as("index of the last re-run map task").isPositive();
    assertThat(tasks.subList(0, lastRerun)).anyMatch(task -> task.shuffledRows > 0);
    assertThat(tasks.subList(lastRerun, tasks.size())).anyMatch(task -> task.shuffledRows > 0);
    assertThat(result.sortedRows())
        .isEqualTo(session.runWithoutHook("SELECT " + value + from).sortedRows());
  }

  private Result runAndKillStalledContainer(
      Session session, String sql, Path link, boolean deletesMapOutput) throws Exception {
    FutureTask<Result> query = new FutureTask<>(() -> session.run(sql));
    new Thread(query).start();
    while (!Files.isSymbolicLink(link) && !query.isDone()) {
      Thread.sleep(100);
    }
    if (query.isDone()) {
      throw new AssertionError("No task stalled: " + query.get().log());
    }
    if (deletesMapOutput) {
      server.containers().deleteShuffleOutput();
    }
    String container = Files.readSymbolicLink(link).toString();
    assertThat(server.containers().kill(server.containers().running().get(container))).isTrue();
    return query.get(5, MINUTES);
  }
}
