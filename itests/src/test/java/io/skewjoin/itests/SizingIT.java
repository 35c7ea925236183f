package io.skewjoin.itests;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.itests.probes.TaskSetting;
import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How many tasks run the hot branch on Tez, when they start, and how much they may hold. */
class SizingIT {
  private static final String SLOW_START = "tez.root-input-vertex-manager.enable.slow-start";

  private Session session;

  @BeforeEach
  void createTables() throws SQLException {
    session = SharedServer.newDatabase();
    session.enableTransactions();
    session.execute("CREATE TABLE b STORED AS ORC AS SELECT stack(2, 1, 2) AS (k)");
  }

  @AfterEach
  void close() throws SQLException {
    session.close();
  }

  @Test
  void cutsTheSkewedTableIntoMoreTasks() throws SQLException {
    session.execute(
        "CREATE TABLE a STORED AS ORC TBLPROPERTIES ('orc.stripe.size'='1024') AS"
            + " SELECT 1 k, md5(CAST(n AS string)) text FROM"
            + " (SELECT posexplode(split(space(39999), ' ')) AS (n, unused)) numbered",
        "SET hive.auto.convert.join=false",
        "SET hive.exec.orc.split.strategy=ETL",
        "SET mapreduce.job.reduces=3",
        "SET tez.grouping.split-count=4");
    assertThat(tasksThatWrite("whole")).isEqualTo(1);
    session.execute("SET tez.grouping.min-size=1024");
    assertThat(tasksThatWrite("cut")).isGreaterThan(1);
    assertThat(
            tasksThatWrite(
                "insert_only TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')"))
        .isGreaterThan(1);
  }

  @Test
  void saltsIfTheMapJoinsAroundTheJoinDoNotFitTogether() throws SQLException {
    session.execute(
        "CREATE TABLE a STORED AS ORC AS SELECT 1 k, 1 x",
        "CREATE TABLE big STORED AS ORC AS SELECT 1 k, 1 x",
        "CREATE TABLE small STORED AS ORC AS SELECT 1 k",
        "SET hive.cbo.enable=false",
        "SET tez.grouping.min-size=1",
        "SET hive.exec.reducers.max=2",
        "SET hive.optimize.shared.work=false",
        "SET hive.tez.dynamic.semijoin.reduction=false",
        "SET hive.auto.convert.join.noconditionaltask.size=400000000");
    claimRows("a", 1_000_000_000);
    claimRows("big", 1_000_000_000);
    String query =
        "SELECT /*+ skewjoin(a(k)((1))) */ * FROM a JOIN small s ON a.x = s.k"
            + " JOIN big ON a.k = big.k JOIN small t ON big.x = t.k";
    Rewrites.assertPlanHasBroadcast(Rewrites.explain(session, query));
    claimRows("small", 12_000_000);
    assertThat(Rewrites.explain(session, query))
        .contains("with salting", "the MapJoins before and after the join do not fit in one task")
        .doesNotContain("Union");
  }

  @Test
  void asksForSlowStartOnlyWhereTheSettingEndsWithTheStatement() throws SQLException {
    String hint = "/*+ skewjoin(a(k)((1))) */";
    session.execute(TaskSetting.CREATE, "SET hive.auto.convert.join=false");
    assertThat(slowStart(hint)).isEqualTo("true");
    assertThat(slowStart("")).isEqualTo("unset");
    session.execute("SET tez.queue.name=another");
    assertThat(slowStart(hint)).as("in a statement that opens a Tez session").isEqualTo("unset");
    session.execute("SET " + SLOW_START + "=false");
    assertThat(slowStart(hint)).isEqualTo("false");
  }

  private String slowStart(String hint) throws SQLException {
    Result result =
        session.run(
            String.format(
                "SELECT %s task_setting('%s') FROM b a JOIN b ON a.k = b.k", hint, SLOW_START));
    if (!hint.isEmpty()) {
      Rewrites.assertBroadcast(result);
    }
    return result.rows().get(0);
  }

  private int tasksThatWrite(String definition) throws SQLException {
    String table = definition.split(" ", 2)[0];
    Rewrites.assertBroadcast(
        session.run(
            "CREATE TABLE "
                + definition
                + " AS SELECT /*+ skewjoin(a(k)((1))) */ text FROM a JOIN b ON a.k = b.k"));
    assertThat(session.run("SELECT count(DISTINCT text), count(*) FROM " + table).text())
        .isEqualTo("40000|40000");
    return session.run("SELECT DISTINCT INPUT__FILE__NAME FROM " + table).rows().size();
  }

  private void claimRows(String table, long rows) throws SQLException {
    session.execute(
        String.format(
            "ALTER TABLE %s UPDATE STATISTICS SET ('numRows'='%d', 'rawDataSize'='%d')",
            table, rows, 8 * rows));
  }
}
