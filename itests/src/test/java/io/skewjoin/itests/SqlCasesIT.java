package io.skewjoin.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the files in {@code src/test/resources/cases}, each in a database of its own. {@code
 * -Dfile=name} picks one. docs/contributing.md lists the comments that state what is expected.
 */
class SqlCasesIT {
  @TestFactory
  List<DynamicNode> cases() throws IOException {
    File[] files =
        new File("src/test/resources/cases")
            .listFiles(
                (directory, name) -> name.matches("(" + System.getProperty("file", "") + ").*"));
    Arrays.sort(files);
    List<DynamicNode> all = new ArrayList<>();
    for (File file : files) {
      List<Script> statements =
          Script.statementsOf(new String(Files.readAllBytes(file.toPath()), UTF_8));
      List<String> engines = statements.get(0).expected("engines");
      for (String engine :
          engines.isEmpty() ? new String[] {"tez"} : engines.get(0).split(" ", -1)) {
        all.add(dynamicContainer(file.getName() + " on " + engine, tests(statements, engine)));
      }
    }
    return all;
  }

  private static List<DynamicNode> tests(List<Script> statements, String engine) {
    Session[] session = new Session[1];
    List<DynamicNode> tests = new ArrayList<>();
    List<Script> setUp = new ArrayList<>();
    for (Script statement : statements) {
      List<String> only = statement.expected("only");
      if (!Arrays.asList(engine, Rewrites.ON_HIVE_3 ? "hive3" : "hive4").containsAll(only)) {
        continue;
      }
      if (!statement.sql.contains("/*+")
          && !statement.comments.matches("(?s).*-- (?!engines|only)[a-z ]+: .*")) {
        setUp.add(statement);
        continue;
      }
      List<Script> before = new ArrayList<>(setUp);
      setUp.clear();
      tests.add(
          dynamicTest(
              statement.sql.replaceAll("\\s+", " "),
              () -> {
                if (session[0] == null) {
                  session[0] = SharedServer.newDatabase();
                  session[0].execute(
                      "SET hive.execution.engine=" + engine, "SET hive.auto.convert.join=false");
                }
                for (Script step : before) {
                  session[0].execute(step.sql);
                }
                try {
                  session[0].execute(Rewrites.selectColumnarPath(isColumnar(statement) ? 1000 : 0));
                  checkOnRoute(session[0], statement);
                } finally {
                  if (statement.equals(statements.get(statements.size() - 1))) {
                    session[0].close();
                  }
                }
              }));
    }
    return tests;
  }

  /**
   * Each statement takes the columnar path on one of the two Hive versions, unless it states its
   * plan.
   */
  private static boolean isColumnar(Script statement) {
    boolean isThisVersions = (statement.sql.hashCode() % 2 == 0) == Rewrites.ON_HIVE_3;
    return statement.expected("plan").isEmpty()
        && statement.expected("not in plan").isEmpty()
        && isThisVersions != Boolean.getBoolean("otherPath");
  }

  /** A forced route needs several reducers, which a tiny table does not get. */
  private static void checkOnRoute(Session session, Script statement) throws SQLException {
    if (statement.expected("route").isEmpty()) {
      check(session, statement);
      return;
    }
    String reducerCount = session.run("SET mapreduce.job.reduces").text();
    session.execute(
        "SET mapreduce.job.reduces=3",
        "SET io.skewjoin.test.route=" + statement.expected("route").get(0));
    try {
      check(session, statement);
    } finally {
      session.execute("SET " + reducerCount, "SET io.skewjoin.test.route=DEFAULT");
    }
  }

  private static void check(Session session, Script statement) throws SQLException {
    String sql = statement.sql;
    if (!statement.expected("error").isEmpty()) {
      assertThatThrownBy(() -> session.run(sql))
          .as(sql)
          .hasMessageContaining("skewjoin")
          .hasMessageContainingAll(statement.expected("error").toArray(new String[0]));
      return;
    }
    boolean isQuery = sql.matches("(?is)(SELECT|WITH) .*");
    Result result = isQuery ? compareWithStockHive(session, statement) : session.run(sql);
    String notices = String.join("\n", result.notices());
    statement
        .expected("rows")
        .forEach(count -> assertThat(result.rows()).as(sql).hasSize(Integer.parseInt(count)));
    statement.expected("output").forEach(text -> assertThat(result.text()).as(sql).contains(text));
    statement.expected("notice").forEach(text -> assertThat(notices).as(sql).contains(text));
    statement
        .expected("no notice")
        .forEach(text -> assertThat(notices).as(sql).doesNotContain(text));

    List<String> skipped = statement.expected("skipped");
    skipped.forEach(
        reason -> assertThat(notices).as(sql).containsPattern("did not rewrite .*" + reason));
    List<String> salted = statement.expected("salted");
    assertThat(Rewrites.getSaltings(result)).as("%s\n%s", sql, notices).hasSameSizeAs(salted);
    salted.forEach(
        reason -> assertThat(notices).as(sql).containsPattern("with salting.*" + reason));
    List<String> counts = statement.expected("broadcasts");
    int broadcasts =
        counts.isEmpty()
            ? (skipped.isEmpty() && salted.isEmpty() ? 1 : 0)
            : Integer.parseInt(counts.get(0));
    assertThat(Rewrites.getBroadcasts(result)).as("%s\n%s", sql, notices).hasSize(broadcasts);
    if (isQuery) {
      String plan = Rewrites.explain(session, sql);
      if (broadcasts > 0) {
        Rewrites.assertPlanHasBroadcast(plan);
      }
      statement
          .expected("plan")
          .forEach(pattern -> assertThat(plan).as(sql).containsPattern(pattern));
      statement
          .expected("not in plan")
          .forEach(pattern -> assertThat(plan).as(sql).doesNotContainPattern(pattern));
    }
  }

  private static Result compareWithStockHive(Session session, Script statement)
      throws SQLException {
    Result stock = Rewrites.runOnStockHive(session, statement.sql);
    Result result = Rewrites.assertSameRows(session, statement.sql, stock);
    // MapReduce reports no tasks.
    if (statement.expected("straggler").contains("gone") && isTez(session)) {
      new TaskLoad(result).assertStragglerIsGone(new TaskLoad(stock));
    }

    return result;
  }

  private static boolean isTez(Session session) throws SQLException {
    return session.run("SET hive.execution.engine").text().endsWith("tez");
  }
}
