package io.skewjoin.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import javax.annotation.Nullable;
import org.apache.hive.jdbc.HiveStatement;

/** One JDBC connection to HiveServer2. Every call has a time limit. */
public final class Session implements AutoCloseable {
  public static final String HOOK = "io.skewjoin.hooks.SkewJoinHook";

  private static final String HOOK_SETTING = "hive.semantic.analyzer.hook";
  private static final int TIME_LIMIT_SECONDS = 600;

  private final Connection connection;
  private @Nullable Path taskLog;

  public Session(String url, String user) throws SQLException {
    // Hive's driver makes this the socket's timeout, which also covers a compiler that hangs.
    DriverManager.setLoginTimeout(TIME_LIMIT_SECONDS);
    connection = DriverManager.getConnection(url, user, "");
  }

  public void installPlugin(Path jar) throws SQLException {
    execute("ADD JAR " + jar, "SET " + HOOK_SETTING + "=" + HOOK);
  }

  void recordTasksIn(Path file) throws SQLException {
    execute("SET " + TaskLog.FILE_SETTING + "=" + file);
    taskLog = file;
  }

  /**
   * Runs the statements on stock Hive: with this session's settings and other hooks, but without
   * the plug-in's hook. Returns the last one's result.
   */
  public Result runWithoutHook(String... statements) throws SQLException {
    String assignment = run("SET " + HOOK_SETTING).text();
    execute("SET " + assignment.replaceAll(",?" + Pattern.quote(HOOK), ""));
    try {
      execute(Arrays.copyOf(statements, statements.length - 1));
      return run(statements[statements.length - 1]);
    } finally {
      execute("SET " + assignment);
    }
  }

  /** Lets this session create, write and read ACID tables. */
  public void enableTransactions() throws SQLException {
    execute(
        "SET hive.support.concurrency=true",
        "SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager");
  }

  public void execute(String... statements) throws SQLException {
    for (String statement : statements) {
      run(statement);
    }
  }

  public Result run(String sql) throws SQLException {
    try (HiveStatement statement = newStatement()) {
      // A statement that failed may have left some.
      drainTaskLog();
      List<String> columns = new ArrayList<>();
      List<String> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        read(statement.getResultSet(), columns, rows);
      }
      return new Result(columns, rows, statement.getQueryLog(false, 10_000), drainTaskLog());
    }
  }

  public HiveStatement newStatement() throws SQLException {
    HiveStatement statement = (HiveStatement) connection.createStatement();
    statement.setQueryTimeout(TIME_LIMIT_SECONDS);
    return statement;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private List<TaskAttempt> drainTaskLog() {
    try {
      return taskLog == null ? Collections.emptyList() : TaskLog.drain(taskLog);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void read(ResultSet results, List<String> columns, List<String> rows)
      throws SQLException {
    ResultSetMetaData metadata = results.getMetaData();
    for (int column = 1; column <= metadata.getColumnCount(); column++) {
      columns.add(metadata.getColumnName(column) + " " + metadata.getColumnTypeName(column));
    }
    while (results.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int column = 1; column <= columns.size(); column++) {
        String value = results.getString(column);
        row.add(value == null ? "NULL" : value);
      }
      rows.add(row.toString());
    }
  }
}
