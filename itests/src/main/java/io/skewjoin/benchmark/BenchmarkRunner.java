package io.skewjoin.benchmark;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Runs one workload's contenders in turn, round after round, and checks that they agree. */
final class BenchmarkRunner {
  final Map<String, List<Run>> runs = new LinkedHashMap<>();
  final List<String> problems = new ArrayList<>();

  private final List<String> contenders;
  private final Session session;

  private final Workload workload;
  @Nullable private List<String> expectedRows;

  BenchmarkRunner(Session session, Workload workload, List<String> contenders) {
    this.session = session;

    this.workload = workload;
    this.contenders = new ArrayList<>(contenders);
  }

  void run(int rounds) throws IOException, SQLException {
    int repeats = Integer.parseInt(workload.text("repeats"));
    for (int turn = 0; turn < rounds * repeats; turn++) {
      for (String contender : new ArrayList<>(contenders)) {
        String label =
            workload.name() + " " + (turn / repeats + 1) + "/" + rounds + " " + contender;
        try {
          runOnce(contender, turn % repeats == 0 ? label : null, turn == 0);
        } catch (SQLException failure) {
          drop(contender, "failed: " + ExceptionUtils.getRootCauseMessage(failure));
        }
      }
    }
  }

  /** The plan of each contender that ran. */
  String plans() throws IOException, SQLException {
    StringBuilder plans = new StringBuilder();
    for (String contender : contenders) {
      String query = prepare(contender);
      String explain = query.startsWith("EXPLAIN") ? query : "EXPLAIN " + query;
      plans.append("==== " + contender + "\n" + query + "\n\n");
      plans.append(session.run(explain).text() + "\n\n");
    }
    return plans.toString();
  }

  private void runOnce(String contender, @Nullable String label, boolean showNotices)
      throws IOException, SQLException {
    String query = prepare(contender);
    long start = System.nanoTime();
    Result result = session.run(query);
    Run run = new Run((System.nanoTime() - start) / 1e9, result.tasks());
    runs.computeIfAbsent(contender, key -> new ArrayList<>()).add(run);
    if (label != null) {
      System.out.printf("%-40s %8.2f s%n", label, run.seconds);
    }
    if (showNotices) {
      result.notices().forEach(notice -> System.out.println("    " + notice));
    }
    // The bare scans are the floor for the time, and join nothing.
    if (!contender.equals("scans")) {
      compare(contender, result);
    }
  }

  /** Runs the untimed statements and returns the timed one. */
  private String prepare(String contender) throws IOException, SQLException {
    session.execute(workload.preparation(contender));
    return workload.query(contender);
  }

  private void compare(String contender, Result result) throws IOException, SQLException {
    String check = workload.text("check");
    int columns = Integer.parseInt(workload.text("compared_columns"));
    List<String> rows =
        (check.isEmpty() ? result : session.run(check))
            .sortedRows().stream()
                .map(
                    row -> Arrays.stream(row.split("\\|", -1)).limit(columns).collect(joining("|")))
                .collect(toList());
    if (expectedRows == null) {
      expectedRows = rows;
    } else if (!rows.equals(expectedRows)) {
      drop(contender, "returned " + rows + " instead of " + expectedRows);
    }
  }

  private void drop(String contender, String reason) {
    System.out.println(contender + " " + reason);
    problems.add(contender + " " + reason);
    contenders.remove(contender);
    runs.remove(contender);
  }
}
