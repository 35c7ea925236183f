package io.skewjoin.itests.differential;

import static java.util.stream.Collectors.joining;

import io.skewjoin.itests.probes.FailFirstAttempt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;

/** Random skewed tables with the same columns, one for each way to store them. */
final class Tables {
  static final List<String> SMALL =
      Arrays.asList(
          "t_orc",
          "t_text",
          "t_parquet",
          "t_parts",
          "t_buckets",
          "t_acid",
          "t_view",
          "t_latin1",
          "t_tiny",
          "t_flat");

  /** Bucketed and sorted by {@code i}. */
  static final List<String> SORTED = Arrays.asList("t_buckets", "t_latin1");

  /** A third of its rows have 20 KB in {@code s}. */
  static final String WIDE = "t_wide";

  /** Has about 200 files. */
  static final String MANY_FILES = "t_files";

  /** Spans several batches of vectors. */
  static final String LARGE = "t_large";

  private Tables() {}

  static String keyColumns(Function<KeyColumn, String> text) {
    return Arrays.stream(KeyColumn.values()).map(text).collect(joining(", "));
  }

  static List<String> statements(RandomSource random) {
    String columns = "id int, x int, xs array<int>, " + keyColumns(key -> key + " " + key.type);
    String casts =
        "id, x, array(x, x % 2, 1) xs, "
            + keyColumns(key -> "CAST(" + key + " AS " + key.type + ") " + key);
    StringJoiner rows = new StringJoiner(", ");
    for (int id = 0; id < 200; id++) {
      rows.add(
          "("
              + id
              + ", "
              + (random.percent(10) ? "NULL" : random.below(5))
              + ", "
              + keyColumns(key -> key.randomValue(random, 25))
              + ")");
    }
    List<String> sql = new ArrayList<>();
    sql.add("SET hive.strict.checks.type.safety=false");
    sql.add("SET tez.am.node-blacklisting.enabled=false");
    sql.add(FailFirstAttempt.CREATE);
    sql.add(
        "CREATE TABLE raw(id int, x int, "
            + keyColumns(key -> key + " string")
            + ") STORED AS ORC");
    sql.add("INSERT INTO raw VALUES " + rows);
    sql.add("CREATE TABLE pool STORED AS ORC AS SELECT " + casts + " FROM raw");

    String[][] layouts = {
      {"t_orc", "STORED AS ORC"},
      {"t_text", "STORED AS TEXTFILE"},
      {"t_parquet", "STORED AS PARQUET"},
      {"t_buckets", "CLUSTERED BY (i) SORTED BY (i) INTO 2 BUCKETS STORED AS ORC"},
      {
        "t_latin1",
        "CLUSTERED BY (i) SORTED BY (i) INTO 2 BUCKETS ROW FORMAT SERDE '"
            + LazySimpleSerDe.class.getName()
            + "' WITH SERDEPROPERTIES ('serialization.encoding'='ISO-8859-1')"
      },
      {"t_acid", "STORED AS ORC TBLPROPERTIES ('transactional'='true')"},
    };
    for (String[] layout : layouts) {
      sql.add("CREATE TABLE " + layout[0] + "(" + columns + ") " + layout[1]);
      for (int file = 0; file < (SORTED.contains(layout[0]) ? 1 : 2); file++) {
        sql.add(
            "INSERT INTO " + layout[0] + " SELECT * FROM pool WHERE id % 17 = " + random.below(17));
      }
    }
    // In each file every key has one value, so its vectors repeat.
    sql.add("CREATE TABLE t_flat(" + columns + ") STORED AS ORC");
    for (int file = 0; file < 3; file++) {
      sql.add(
          "INSERT INTO t_flat SELECT id + copy, x, xs, "
              + keyColumns(KeyColumn::name)
              + " FROM pool LATERAL VIEW explode(array(0, 200, 400, 600)) copies AS copy WHERE id = "
              + random.below(200));
    }
    sql.add("DELETE FROM t_acid WHERE x = 3");
    sql.add("CREATE TABLE t_tiny STORED AS ORC AS SELECT * FROM pool WHERE id < 4");
    sql.add("CREATE VIEW t_view AS SELECT * FROM pool WHERE id > 175");
    sql.add(
        "CREATE VIEW t_union_view AS SELECT * FROM t_tiny UNION ALL SELECT * FROM pool WHERE id > 190");
    sql.add(
        "CREATE TABLE "
            + WIDE
            + " STORED AS ORC AS SELECT id, x, xs, "
            + keyColumns(
                key -> key == KeyColumn.S ? "if(id % 3 = 0, rpad(s, 20000, 'w'), s) s" : key.name())
            + " FROM pool WHERE id < 18");
    // One reducer writes all the buckets.
    sql.add("SET hive.exec.reducers.max=1");
    sql.add("CREATE TABLE " + MANY_FILES + "(" + columns + ") CLUSTERED BY (id) INTO 300 BUCKETS");
    sql.add(
        "INSERT INTO "
            + MANY_FILES
            + " SELECT id + copy, x, xs, "
            + keyColumns(KeyColumn::name)
            + " FROM pool LATERAL VIEW explode(array(0, 200)) copies AS copy");
    sql.add("ALTER TABLE " + MANY_FILES + " NOT CLUSTERED");
    sql.add(
        "CREATE TABLE "
            + LARGE
            + " STORED AS ORC AS SELECT p.* FROM pool p"
            + " LATERAL VIEW explode(split(space(11), ' ')) copies AS copy");

    sql.add("SET hive.exec.dynamic.partition.mode=nonstrict");
    sql.add(
        "CREATE TABLE t_parts("
            + columns.replace(" TI tinyint,", "")
            + ") PARTITIONED BY (ti tinyint) STORED AS ORC");
    sql.add(
        "INSERT INTO t_parts PARTITION (ti) SELECT id, x, xs, "
            + keyColumns(KeyColumn::name).replace("TI, ", "")
            + ", ti FROM pool WHERE id % 9 = "
            + random.below(9));
    return sql;
  }
}
