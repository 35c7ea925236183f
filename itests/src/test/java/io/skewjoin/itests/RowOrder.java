package io.skewjoin.itests;

import static java.util.stream.Collectors.toList;

import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The order that a query's last clauses promise. An ORDER BY in a test must be total. DISTRIBUTE
 * BY, SORT BY and CLUSTER BY are checked in the files that the query writes, and must name one of
 * its integer output columns.
 */
public final class RowOrder {
  private static final Pattern ORDER_BY = Pattern.compile("(?is)\\bORDER BY [^()]*$");
  private static final Pattern DISTRIBUTE_BY = compileClause("DISTRIBUTE");
  private static final Pattern SORT_BY = compileClause("SORT");

  private RowOrder() {}

  /** The rows in their own order if the query promises one, and otherwise as a multiset. */
  public static List<String> getComparableRows(String query, Result result) {
    return ORDER_BY.matcher(query).find() ? result.rows() : result.sortedRows();
  }

  /**
   * Writes the query's rows to a table, and returns which promise its files break, or an empty
   * string.
   */
  public static String describeFileViolation(Session session, String query) throws SQLException {
    Matcher distributeBy = DISTRIBUTE_BY.matcher(query);
    Matcher sortBy = SORT_BY.matcher(query);
    boolean isDistributed = distributeBy.find();
    boolean isSorted = sortBy.find();
    if (!isDistributed && !isSorted) {
      return "";
    }
    // Gathering column statistics would add a shuffle, and so change how the query is planned.
    String gathersStatistics = session.run("SET hive.stats.column.autogather").text();
    session.execute(
        "SET hive.stats.column.autogather=false",
        "DROP TABLE IF EXISTS ordered_files",
        "CREATE TABLE ordered_files STORED AS TEXTFILE AS " + query,
        "SET " + gathersStatistics);
    if (isDistributed) {
      Set<Long> seen = new HashSet<>();
      for (List<Long> file : readFiles(session, distributeBy.group(1))) {
        if (!Collections.disjoint(seen, file)) {
          return "a value of " + distributeBy.group(1) + " is in two files";
        }
        seen.addAll(file);
      }
    }
    if (isSorted) {
      for (List<Long> file : readFiles(session, sortBy.group(1))) {
        // Hive 4 puts NULL last for SORT BY, but first for CLUSTER BY.
        if (!isSorted(file, Comparator.nullsFirst(Long::compare))
            && !isSorted(file, Comparator.nullsLast(Long::compare))) {
          return "a file is not sorted by " + sortBy.group(1);
        }
      }
    }
    return "";
  }

  private static boolean isSorted(List<Long> values, Comparator<Long> order) {
    return values.equals(values.stream().sorted(order).collect(toList()));
  }

  /** Each file's values, in the file's order. */
  private static Collection<List<Long>> readFiles(Session session, String column)
      throws SQLException {
    Map<String, List<Long>> valuesByFile = new TreeMap<>();
    for (String row :
        session.run("SELECT INPUT__FILE__NAME, " + column + " FROM ordered_files").rows()) {
      String[] fields = row.split("\\|", -1);
      valuesByFile
          .computeIfAbsent(fields[0], file -> new ArrayList<>())
          .add(fields[1].equals("NULL") ? null : Long.valueOf(fields[1]));
    }
    return valuesByFile.values();
  }

  private static Pattern compileClause(String keyword) {
    return Pattern.compile("(?is)\\b(?:CLUSTER|" + keyword + ") BY (?:\\w+\\.)?(\\w+)(?=[^()]*$)");
  }
}
