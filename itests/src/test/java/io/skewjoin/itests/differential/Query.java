package io.skewjoin.itests.differential;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import javax.annotation.Nullable;

/** A random join query, and random hints for it. */
final class Query {
  private static final String HINT = "<hint>";
  private static final String ALL_COLUMNS = "id, x, xs, " + Tables.keyColumns(KeyColumn::name);

  private final RandomSource random;
  private final Scenario scenario;
  private final List<String> ctes = new ArrayList<>();
  private final List<String> visible = new ArrayList<>();
  private final List<String> where = new ArrayList<>();

  /** For each alias that some join may be rewritten on, the key columns of one such join. */
  private final Map<String, List<KeyColumn>> hintable = new LinkedHashMap<>();

  private final Optional<Write> write;
  private final String sql;
  private @Nullable String repeatedInput;

  Query(RandomSource random, Scenario scenario) {
    this.random = random;
    this.scenario = scenario;
    boolean large =
        scenario == Scenario.TINY_TASKS
            || scenario == Scenario.LARGE_TABLE
            || (scenario == Scenario.WIDE_VALUES && random.percent(30));
    StringBuilder from = new StringBuilder(firstInput(large)).append(" t0");
    visible.add("t0");
    int joins =
        large || scenario == Scenario.ORDERED_FILES
            ? 1
            : 1
                + (random.percent(scenario.joinsSortedBuckets() ? 70 : 40) ? 1 : 0)
                + (random.percent(8) ? 1 : 0);
    for (int next = 1; next <= joins; next++) {
      from.append(join(next, joins == 1 && !large));
    }
    if (random.percent(20)) {
      where.add(
          random.among(visible) + random.oneOf(".x > 1", ".x IS NULL", ".ti = 1", ".s <> 'x'"));
    } else if (random.percent(12)) {
      where.add(new Terms(random, visible).condition());
    }
    String source = from + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where));
    write =
        !large && scenario != Scenario.ORDERED_FILES && random.percent(10)
            ? Optional.of(write(source))
            : Optional.empty();
    sql =
        (ctes.isEmpty() ? "" : "WITH " + String.join(", ", ctes) + " ")
            + (write.isPresent() ? write.get().sql : select(source, large));
  }

  boolean readsLargeTable() {
    return sql.contains(Tables.LARGE);
  }

  Scenario getScenario() {
    return scenario;
  }

  /** The statements that must run before the query, each time. */
  String[] setUp() {
    return write.map(target -> new String[] {Write.DROP, target.create}).orElse(new String[0]);
  }

  /** What the query has returned, or else written. */
  Result rows(Session session, Result returned) throws SQLException {
    return write.isPresent() ? session.run(Write.READ) : returned;
  }

  String unhinted() {
    return sql.replace(HINT, "");
  }

  String randomlyHinted() {
    List<String> aliases = new ArrayList<>(hintable.keySet());
    String first = random.among(aliases);
    String second = random.among(aliases);
    String hints =
        hint(first) + (!second.equals(first) && random.percent(40) ? ", " + hint(second) : "");
    return sql.replace(HINT, "/*+ " + hints + " */ ");
  }

  private String hint(String alias) {
    List<KeyColumn> columns = hintable.get(alias).stream().distinct().collect(toList());
    if (random.percent(50)) {
      Collections.reverse(columns);
    }
    List<KeyColumn> named = columns.subList(0, 1 + random.below(columns.size()));
    String names = named.stream().map(KeyColumn::name).collect(joining(", ", "(", ")"));
    StringJoiner tuples = new StringJoiner(", ", "(", ")");
    for (int count = random.below(4); count >= 0; count--) {
      tuples.add(
          named.stream().map(key -> key.randomValue(random, 40)).collect(joining(", ", "(", ")")));
    }
    return "skewjoin(" + alias + random.oneOf("", names, names + tuples, names + tuples) + ")";
  }

  private String firstInput(boolean large) {
    if (large) {
      return scenario == Scenario.TINY_TASKS ? Tables.MANY_FILES : Tables.LARGE;
    }
    if (scenario == Scenario.READ_TWICE && random.percent(60)) {
      String body = "SELECT " + ALL_COLUMNS + " FROM " + input() + " source";
      ctes.add("twice AS (" + body + ")");
      repeatedInput = "twice";
    } else if (scenario == Scenario.READ_TWICE) {
      repeatedInput = random.oneOf("t_view", "t_union_view");
    } else if (scenario == Scenario.TASK_RERUN) {
      return "(SELECT rand() noise, fail_first_attempt(id) "
          + ALL_COLUMNS
          + " FROM "
          + random.among(Tables.SMALL)
          + ")";
    }
    return scenarioInput(0);
  }

  private String scenarioInput(int index) {
    if (repeatedInput != null) {
      return repeatedInput;
    }
    if (scenario.joinsSortedBuckets() && index < 2) {
      return random.among(Tables.SORTED);
    }
    return scenario == Scenario.WIDE_VALUES && (index == 1 || random.percent(50))
        ? Tables.WIDE
        : input();
  }

  private String input() {
    String table = random.among(Tables.SMALL);
    String other = random.among(Tables.SMALL);
    String select = "SELECT " + ALL_COLUMNS + " FROM ";
    switch (random.below(20)) {
      case 0:
        return "(" + select + table + " WHERE x < 3)";
      case 1:
        ctes.add("c" + ctes.size() + " AS (" + select + table + " WHERE id % 5 > 0)");
        return "c" + (ctes.size() - 1);
      case 2:
      case 3:
        return "(" + select + table + " WHERE x < 2 UNION ALL " + select + other + " WHERE x > 2)";
      case 4:
        String keys = Tables.keyColumns(KeyColumn::name);
        return "(SELECT min(id) id, max(x) x, "
            + random.oneOf("array(1)", "sort_array(collect_set(x))")
            + " xs, "
            + keys
            + " FROM "
            + table
            + " GROUP BY "
            + keys
            + ")";
      case 5:
        return "("
            + select.replace(" I,", " e.i0 I,")
            + table
            + " LATERAL VIEW explode(xs) e AS i0 WHERE id % 2 = 0)";
      case 6:
        return "(SELECT p.* FROM "
            + other
            + " o "
            + random.oneOf("JOIN ", "LEFT JOIN ")
            + table
            + " p ON o.x = p.x AND o.i = p.i AND "
            + random.oneOf("o", "p")
            + ".id % 2 = 0)";
      case 7:
        return "(" + select.replace(" I,", " x % 2 + CAST(rand() AS int) I,") + table + ")";
      case 8:
        return "(" + select + table + " ORDER BY id LIMIT 15)";
      case 9:
        return "("
            + select
            + table
            + " WHERE "
            + random.oneOf("d > 0.5", "f <> 1.5", "d = d")
            + ")";
      case 10:
        String wide = random.oneOf("CAST(bi AS int)", "i + x * 1073741824 * 4");
        return "(" + select.replace(" I,", " " + wide + " I,") + table + ")";
      default:
        return table;
    }
  }

  private String join(int index, boolean alone) {
    String right = "t" + index;
    String left = random.among(visible);
    String input = scenarioInput(index) + " " + right;
    List<KeyColumn> leftKeys = new ArrayList<>();
    List<KeyColumn> rightKeys = new ArrayList<>();
    List<String> terms = new ArrayList<>();
    // One for each pair of columns: stock CBO may never finish a.i = b.i AND abs(a.i) = b.i.
    Map<String, String> equalities = new HashMap<>();
    boolean joinsOnSortColumn = index == 1 && scenario.joinsOnSortColumn();
    if (joinsOnSortColumn) {
      leftKeys.add(KeyColumn.I);
      rightKeys.add(KeyColumn.I);
      terms.add(left + ".i = " + right + ".i");
    }
    for (int count = joinsOnSortColumn ? 0 : random.percent(65) ? 1 : 2 + random.below(2);
        count > 0;
        count--) {
      // Often the same key again, so that Hive merges or chains the joins.
      KeyColumn key =
          random.percent(30) ? KeyColumn.I : random.among(Arrays.asList(KeyColumn.values()));
      KeyColumn rightKey = random.percent(65) ? key : random.among(key.comparable());
      leftKeys.add(key);
      rightKeys.add(rightKey);
      terms.add(
          equalities.computeIfAbsent(
              key + " " + rightKey,
              unused ->
                  expression(left, key)
                      + (random.percent(15) ? " <=> " : " = ")
                      + expression(right, rightKey)));
    }
    if (random.percent(30)) {
      terms.add(
          random.oneOf(
              left + ".x > 1",
              right + ".x < 3",
              left + ".x <= " + right + ".x",
              left + ".id <> " + right + ".id"));
    } else if (random.percent(15)) {
      terms.add(new Terms(random, Arrays.asList(left, right)).condition());
    }
    String on = String.join(" AND ", terms);
    String first = leftKeys.get(0).name();
    String type =
        random.oneOf(
            "", "", "", "LEFT", "LEFT", "LEFT", "RIGHT", "FULL", "FULL", "LEFT SEMI", "subquery");
    if (!type.equals("RIGHT")) {
      hintable.put(left, leftKeys);
    }
    if (type.equals("subquery") && where.isEmpty()) {
      String exists = "EXISTS (SELECT 1 FROM " + input + " WHERE " + on + ")";
      String in =
          left + "." + first + " IN (SELECT " + right + "." + first + " FROM " + input + ")";
      where.add(random.oneOf(exists, "NOT " + exists, in));
      hintable.put(left, leftKeys.subList(0, 1));
      return "";
    }
    if (type.equals("subquery") || type.equals("LEFT SEMI")) {
      return " LEFT SEMI JOIN " + input + " ON " + on;
    }
    visible.add(right);
    if (!type.equals("LEFT")) {
      hintable.put(right, rightKeys);
    }
    if (alone && random.percent(10)) {
      hintable.replaceAll((alias, keys) -> leftKeys.subList(0, 1));
      return " " + type + " JOIN " + input + " USING (" + first + ")";
    }
    if (alone && type.isEmpty() && random.percent(20)) {
      where.add(on);
      return ", " + input;
    }
    return " " + type + " JOIN " + input + " ON " + on;
  }

  private String expression(String alias, KeyColumn key) {
    String column = alias + "." + key;
    if (!random.percent(15)) {
      return column;
    }
    return key == KeyColumn.I
        ? random.oneOf(column + " + 1", "coalesce(" + column + ", 7)", "abs(" + column + ")")
        : key == KeyColumn.S
            ? random.oneOf("upper(" + column + ")", "trim(" + column + ")")
            : column;
  }

  private Write write(String from) {
    String last = visible.get(visible.size() - 1);
    String query =
        String.format("SELECT %st0.id a, %s.id b, %2$s.s, t0.x FROM %s", HINT, last, from);
    return Write.of(random, query, ctes.isEmpty());
  }

  private String select(String from, boolean large) {
    Terms terms = new Terms(random, visible);
    List<String> outputs = new ArrayList<>();
    for (String alias : visible) {
      outputs.add(alias + ".id");
      if (scenario.joinsSortedBuckets()) {
        outputs.add(alias + ".s");
      }
      for (int count = random.below(3); count > 0; count--) {
        outputs.add(
            alias
                + "."
                + random.oneOf("x", "i", random.among(Arrays.asList(KeyColumn.values())).name()));
      }
    }
    for (int count = random.percent(50) ? 1 + random.below(6) : 0; count > 0; count--) {
      outputs.add(terms.value());
    }
    StringJoiner named = new StringJoiner(", ");
    for (int i = 0; i < outputs.size(); i++) {
      named.add(outputs.get(i) + " o" + i);
    }
    String last = visible.get(visible.size() - 1);
    String rows = "SELECT " + HINT + named + " FROM " + from;
    if (scenario == Scenario.ORDERED_FILES) {
      return "SELECT "
          + HINT
          + "t0.i a, "
          + last
          + ".id b FROM "
          + from
          + random.oneOf(
              " CLUSTER BY a",
              " DISTRIBUTE BY a SORT BY a",
              " DISTRIBUTE BY a SORT BY b",
              " SORT BY b");
    }
    if (scenario == Scenario.WIDE_VALUES) {
      return "SELECT "
          + HINT
          + "count(*), max(concat(t0.n, "
          + last
          + ".s)), sum(length(t0.s)) FROM "
          + from;
    }
    if (scenario == Scenario.TASK_RERUN) {
      return "SELECT "
          + HINT
          + random.oneOf("t0.id, t0.noise < 1", "sum(t0.id), count(*), count(DISTINCT t0.noise)")
          + " FROM "
          + from;
    }
    if (random.percent(15)) {
      return terms.grouping("SELECT " + HINT, " FROM " + from);
    }
    switch (large ? random.below(2) : random.below(14)) {
      case 0:
        return "SELECT "
            + HINT
            + "t0.i, count(*), sum("
            + last
            + ".id), max("
            + last
            + ".s), count("
            + last
            + ".dt) FROM "
            + from
            + " GROUP BY t0.i";
      case 1:
        return "SELECT count(*), sum(hash(*)) FROM (" + rows + ") r";
      case 2:
        return "SELECT "
            + HINT
            + "count(*), count(DISTINCT t0.x), count(DISTINCT "
            + last
            + ".id) FROM "
            + from;
      case 3:
        return "SELECT " + HINT + "DISTINCT t0.x, " + last + ".s FROM " + from;
      case 4:
        return "SELECT "
            + HINT
            + "t0.id, count(*) OVER (PARTITION BY "
            + terms.key()
            + ") FROM "
            + from;
      case 5:
        return "SELECT "
            + HINT
            + "t0.id a, "
            + last
            + ".id b FROM "
            + from
            + " ORDER BY a, b LIMIT 20";
      case 6:
        return "SELECT count(*) FROM (" + rows + " LIMIT 9) r";
      case 7:
        return "SELECT o0 FROM (" + rows + ") r UNION ALL SELECT id FROM t_text";
      case 8:
        return "SELECT " + HINT + "t0.id, " + last + ".xs FROM " + from;
      case 9:
        return "SELECT * FROM (" + rows + ") r LATERAL VIEW explode(array(1, o0)) e AS item";
      case 10:
        return String.format(
            "SELECT * FROM (SELECT %st0.id a, %s.id b, rank() OVER (PARTITION BY %s ORDER BY t0.id) r"
                + " FROM %s) ranked WHERE r < 3",
            HINT, last, terms.keyWithoutNaN(), from);
      default:
        return rows;
    }
  }
}
