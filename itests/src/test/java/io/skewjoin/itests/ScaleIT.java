package io.skewjoin.itests;

import static java.util.Collections.singletonList;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Many tiny tasks on each side, with 8 KB build rows. {@code -Dtasks} sets their number, and {@code
 * -DcolumnarMemory=0} selects Hive's merge join.
 */
class ScaleIT {
  private static final int TASK_COUNT = Integer.getInteger("tasks", 100);
  private static final int MIN_PROBE_ROW_COUNT = 4000;

  @Test
  void theHotKeyLeavesItsReducerOnEitherRoute(
      @TempDir Path probeDirectory, @TempDir Path buildDirectory) throws Exception {
    String text = String.join("", Collections.nCopies(8192, "x"));
    int rowsPerTask = Math.max(5, MIN_PROBE_ROW_COUNT / TASK_COUNT);
    for (int task = 0; task < TASK_COUNT; task++) {
      List<String> rows = new ArrayList<>();
      for (int row = 0; row < rowsPerTask; row++) {
        rows.add((row % 5 == 0 ? task : 7) + "," + row);
      }
      Files.write(probeDirectory.resolve("part" + task), rows);
      Files.write(buildDirectory.resolve("part" + task), singletonList(task + "," + text));
    }
    try (Session session = SharedServer.newDatabase()) {
      String format = " ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '";
      session.execute(
          "CREATE EXTERNAL TABLE a(k int, n int)" + format + probeDirectory.toUri() + "'",
          "CREATE EXTERNAL TABLE b(k int, text string)" + format + buildDirectory.toUri() + "'",
          "SET hive.auto.convert.join=false",
          Rewrites.selectColumnarPath(Long.getLong("columnarMemory", 1 << 20)),
          "SET hive.auto.convert.join.noconditionaltask.size=100000",
          "SET mapreduce.job.reduces=8",
          "SET tez.runtime.io.sort.mb=4",
          "SET skewjoin.topk=1");
      String query =
          "SELECT /*+ skewjoin(a) */ count(*), sum(n + length(substr(text, n))) FROM a JOIN b ON a.k = b.k";
      // The reducers get the same rows from any number of tasks.
      Result stock = Rewrites.runOnStockHive(session, query);
      session.execute("SET tez.grouping.min-size=1", "SET tez.grouping.max-size=2");

      Result broadcast = Rewrites.assertSameRows(session, query, stock);
      Rewrites.assertBroadcast(broadcast);
      assertThat(broadcast.notices()).noneMatch(line -> line.contains("hot rows were"));
      session.execute("SET io.skewjoin.test.route=SALT_EVERY_KEY");
      Result salted = Rewrites.assertSameRows(session, query, stock);
      assertThat(Rewrites.getSaltings(salted)).hasSize(1);
      for (Result result : Arrays.asList(broadcast, salted)) {
        assertThat(result.tasks()).hasSizeGreaterThan(2 * TASK_COUNT);
        new TaskLoad(result).assertStragglerIsGone(new TaskLoad(stock));
      }
    }
  }
}
