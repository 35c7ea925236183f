package io.skewjoin.server;

import static java.util.stream.Collectors.toList;

import java.util.List;

/** What one statement gave. */
public final class Result {
  private final List<String> columns;
  private final List<String> rows;
  private final List<String> log;
  private final List<TaskAttempt> tasks;

  Result(List<String> columns, List<String> rows, List<String> log, List<TaskAttempt> tasks) {
    this.tasks = tasks;
    this.columns = columns;
    this.rows = rows;
    this.log = log;
  }

  /** Each column as "name type". */
  public List<String> columns() {
    return columns;
  }

  /** Each row as its values between bars, such as {@code 1|NULL|x}. */
  public List<String> rows() {
    return rows;
  }

  /** The rows as a multiset. */
  public List<String> sortedRows() {
    return rows.stream().sorted().collect(toList());
  }

  public String text() {
    return String.join("\n", rows);
  }

  /** The lines that beeline would show while the statement runs. */
  public List<String> log() {
    return log;
  }

  /** Empty on MapReduce, and in a session that {@link HiveServer} did not open. */
  public List<TaskAttempt> tasks() {
    return tasks;
  }

  /** The plug-in's lines of the log, without the log level. */
  public List<String> notices() {
    return log.stream()
        .filter(line -> line.matches("\\w+ *: skewjoin: .*"))
        .map(line -> line.substring(line.indexOf("skewjoin: ")))
        .collect(toList());
  }
}
