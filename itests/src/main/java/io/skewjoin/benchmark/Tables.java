package io.skewjoin.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewjoin.server.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;

/** Generates each distinct table once. A file with its definition marks a table as complete. */
public final class Tables {
  private static final int BLOCK = 10_000;

  private final Session session;
  private final Path definitions;

  public Tables(Session session, Path dataDirectory) throws IOException, SQLException {
    this.session = session;
    this.definitions = Files.createDirectories(dataDirectory.resolve("definitions"));
    session.execute("CREATE TEMPORARY FUNCTION tpch AS '" + TpchRows.class.getName() + "'");
  }

  /** Returns the table's name, which has a number if another definition has the plain one. */
  String create(String name, String query, String format, boolean statistics)
      throws IOException, SQLException {
    byte[] definition =
        ("-- " + format + ", statistics: " + statistics + "\n" + query).getBytes(UTF_8);
    for (int variant = 1; ; variant++) {
      String table = variant == 1 ? name : name + "_" + variant;
      Path file = definitions.resolve(table + ".sql");
      if (!Files.exists(file)) {
        generate(table, query, format, statistics);
        Files.write(file, definition);
      }
      if (Arrays.equals(definition, Files.readAllBytes(file))) {
        return table;
      }
    }
  }

  /**
   * A subquery of {@code id} from 0, and pseudo-random {@code r1} to {@code r4} below 2^31. They
   * are squares modulo a prime: vectorized, and the same however the rows are split into tasks.
   */
  String sequence(long rows) throws IOException, SQLException {
    String numbers =
        create(
            "numbers",
            "SELECT cast(n AS bigint) AS n"
                + " FROM (SELECT posexplode(split(space(99999), ' ')) AS (n, blank)) blanks",
            "ORC",
            true);
    StringBuilder columns = new StringBuilder("id");
    for (int column = 1; column <= 4; column++) {
      String root =
          "((id * 48271 + " + column * 271_828_183L + ") * " + (2 * column + 1) + " % 2147483647)";
      columns.append(", " + root + " * " + root + " % 2147483647 AS r" + column);
    }
    return String.format(
        "(SELECT %1$s FROM (SELECT high.n * %3$d + low.n AS id FROM %2$s high CROSS JOIN %2$s low"
            + " WHERE high.n <= %4$d AND low.n < %3$d) ids WHERE id < %5$d) generated",
        columns, numbers, BLOCK, rows / BLOCK, rows);
  }

  private void generate(String table, String query, String format, boolean statistics)
      throws SQLException {
    long start = System.nanoTime();
    System.out.print("Generating " + table + " ... ");
    session.execute(
        "DROP TABLE IF EXISTS " + table + " PURGE",
        "SET hive.stats.autogather=" + statistics,
        "SET hive.stats.column.autogather=false",
        "CREATE TABLE " + table + " STORED AS " + format + " AS " + query,
        "SET hive.stats.autogather=true",
        "SET hive.stats.column.autogather=true");
    if (statistics) {
      session.execute("ANALYZE TABLE " + table + " COMPUTE STATISTICS FOR COLUMNS");
    }
    System.out.printf("%.0f s%n", (System.nanoTime() - start) / 1e9);
  }
}
