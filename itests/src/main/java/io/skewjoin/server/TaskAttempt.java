package io.skewjoin.server;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** One finished attempt of a Tez task. */
public final class TaskAttempt {
  public static final String HEADER =
      "dag,vertex,attempt,start_ms,finish_ms,shuffled_rows,shuffled_bytes,joined_rows";

  public final int dag;
  public final String vertex;

  /** 0 for a task's first attempt. */
  public final int attempt;

  /** A reducer's input. 0 for a mapper. */
  public final long shuffledRows;

  public final long shuffledBytes;

  /** The output rows of the task's largest join. */
  public final long joinedRows;

  private final long start;
  private final long finish;

  /** Parses a line with the columns of {@link #HEADER}. */
  TaskAttempt(String line) {
    String[] fields = line.split(",", -1);
    dag = Integer.parseInt(fields[0]);
    vertex = fields[1];
    attempt = Integer.parseInt(fields[2]);
    start = Long.parseLong(fields[3]);
    finish = Long.parseLong(fields[4]);
    shuffledRows = Long.parseLong(fields[5]);
    shuffledBytes = Long.parseLong(fields[6]);
    joinedRows = Long.parseLong(fields[7]);
  }

  static String formatCsv(Object... fields) {
    return Arrays.stream(fields).map(String::valueOf).collect(joining(","));
  }

  public String toCsv() {
    return formatCsv(dag, vertex, attempt, start, finish, shuffledRows, shuffledBytes, joinedRows);
  }

  public double seconds() {
    return (finish - start) / 1e3;
  }
}
