package io.skewjoin.itests;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A hinted write leaves what the unhinted one does: rows, directories, file names and statistics.
 */
class WritesIT {
  private static final String JOIN = " id, v, a.x FROM a LEFT JOIN b ON a.k = b.k";
  private static final String ACID = "STORED AS ORC TBLPROPERTIES ('transactional'='true')";

  private static Session session;
  private static int tables;

  @BeforeAll
  static void createInputs() throws SQLException {
    session = SharedServer.newDatabase();
    session.enableTransactions();
    session.execute(
        "CREATE TABLE a(id int, k int, x int)",
        "INSERT INTO a VALUES (1,1,10),(2,1,20),(3,1,30),(4,2,10),(5,NULL,10),(6,NULL,20),(7,9,40)",
        "CREATE TABLE b(k int, v int)",
        "INSERT INTO b VALUES (1,15),(1,25),(2,5),(3,5),(NULL,5)",
        "SET hive.auto.convert.join=false",
        Rewrites.COLUMNAR,
        "SET hive.exec.dynamic.partition.mode=nonstrict");
  }

  @AfterAll
  static void close() throws SQLException {
    session.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "tez | 1  | (id int, v int, x int)                                            | OVERWRITE TABLE t",
        "tez | 1  | (id int, v int, x int) STORED AS ORC                              | INTO t",
        "tez | 1  | (id int, v int) PARTITIONED BY (x int)                            | OVERWRITE TABLE t PARTITION (x)",
        "tez | 1  | (id int, v int, x int) PARTITIONED BY (p int) STORED AS PARQUET   | INTO t PARTITION (p=1)",
        "tez | 1  | (id int, v int, x int) CLUSTERED BY (v) SORTED BY (id) INTO 3 BUCKETS | OVERWRITE TABLE t",
        "tez | 1  | (id int, v int, x int) " + ACID + "                               | INTO t",
        "tez | 1  | (id int, v int, x int) "
            + ACID
            + "                               | OVERWRITE TABLE t",
        "tez | 1  | (id int, v int) PARTITIONED BY (x int) "
            + ACID
            + "               | INTO t PARTITION (x)",
        "tez | 1  | (id int, v int, x int) CLUSTERED BY (v) INTO 2 BUCKETS " + ACID + " | INTO t",
        "tez | 1  | (id int, v int, x int) TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only') | INTO t",
        "tez | 77 | (id int, v int) PARTITIONED BY (x int)                            | OVERWRITE TABLE t PARTITION (x)",
        "tez | 77 | (id int, v int, x int)                                            | OVERWRITE TABLE t",
        "mr  | 77 | (id int, v int, x int)                                            | OVERWRITE TABLE t",
        "mr  | 1  | (id int, v int, x int)                                            | OVERWRITE TABLE t",
        "mr  | 1  | (id int, v int) PARTITIONED BY (x int) STORED AS ORC              | OVERWRITE TABLE t PARTITION (x)",
        "mr  | 1  | (id int, v int, x int) " + ACID + "                               | INTO t",
      })
  void insert(String engine, int hotKey, String definition, String target) throws Exception {
    session.execute("SET hive.execution.engine=" + engine);
    compare("CREATE TABLE t " + definition, "INSERT " + target + " " + selectWithHotKey(hotKey));
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {"1, STORED AS TEXTFILE", "1, " + ACID, "77, STORED AS TEXTFILE"})
  void createTableAsSelect(int hotKey, String storage) throws Exception {
    session.execute("SET hive.execution.engine=tez");
    compare("CREATE TABLE t " + storage + " AS " + selectWithHotKey(hotKey));
  }

  @Test
  void createTableAsSelectWithSampledKeys() throws Exception {
    session.execute("SET hive.execution.engine=tez");
    compare("CREATE TABLE t AS SELECT /*+ skewjoin(a) */" + JOIN);
  }

  /** The settings would number the hot branch's tasks from 4,096, which no bucket id can hold. */
  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void overwritesAnAcidTableFromThousandsOfReducers(String directInsert) throws Exception {
    try (Session own = SharedServer.newDatabase()) {
      own.enableTransactions();
      own.execute(
          "CREATE TABLE a AS SELECT stack(4, 1, 1, 2, 1, 3, 1, 4, 2) AS (id, k)",
          "ALTER TABLE a UPDATE STATISTICS SET ('numRows'='200000000000', 'rawDataSize'='4000000000000')",
          "CREATE TABLE b AS SELECT stack(2, 1, 2) AS (k)",
          "CREATE TABLE t(id int) " + ACID,
          "SET hive.auto.convert.join=false",
          Rewrites.COLUMNAR,
          "SET hive.tez.auto.reducer.parallelism=true",
          "SET hive.exec.reducers.max=4096",
          "SET hive.tez.min.partition.factor=0.0005");
      if (!Rewrites.ON_HIVE_3) {
        own.execute("SET hive.acid.direct.insert.enabled=" + directInsert);
      }
      own.execute(
          "INSERT OVERWRITE TABLE t SELECT /*+ skewjoin(a(k)(1)) */ id FROM a JOIN b ON a.k = b.k");
      assertThat(own.run("SELECT id FROM t").sortedRows()).containsExactly("1", "2", "3", "4");
    }
  }

  /** The hot key's rows are spread over the reducers, each of which writes its own bucket. */
  @ParameterizedTest
  @CsvSource({"tez, INTO", "tez, OVERWRITE", "mr, INTO"})
  void saltsAJoinThatWritesAnAcidTable(String engine, String mode) throws SQLException {
    try (Session own = SharedServer.newDatabase()) {
      own.enableTransactions();
      own.execute(
          "CREATE TABLE a AS SELECT id, if(id % 10 < 9, 7, id % 100) k FROM (SELECT posexplode(split(space(3999), ' ')) AS (id, unused)) numbered",
          "CREATE TABLE b AS SELECT id k, -id v FROM a WHERE id < 100",
          "CREATE TABLE stock(id int, v int) " + ACID,
          "CREATE TABLE hinted(id int, v int) " + ACID,
          "SET hive.auto.convert.join=false",
          Rewrites.COLUMNAR,
          "SET hive.execution.engine=" + engine,
          "SET mapreduce.job.reduces=4");
      String insert =
          "INSERT " + mode + " TABLE %s SELECT /*+ skewjoin(a) */ id, v FROM a JOIN b ON a.k = b.k";
      Result stock = Rewrites.runOnStockHive(own, insert.replace("%s", "stock"));
      Result hinted = own.run(insert.replace("%s", "hinted"));
      assertThat(Rewrites.getSaltings(hinted))
          .singleElement()
          .asString()
          .contains("over up to 4 reducers", "full ACID table");
      if (engine.equals("tez")) {
        new TaskLoad(hinted).assertStragglerIsGone(new TaskLoad(stock));
      }
      assertThat(own.run("SELECT * FROM hinted").sortedRows())
          .isEqualTo(own.run("SELECT * FROM stock").sortedRows());
      assertThat(own.run("SELECT DISTINCT ROW__ID FROM hinted").rows()).hasSize(4000);
    }
  }

  /** With key 77, which no row has, the hot branch is empty. */
  private static String selectWithHotKey(int key) {
    return "SELECT /*+ skewjoin(a(k)(("
        + key
        + "))) */"
        + JOIN
        + (key == 1 ? "" : " WHERE a.k > 0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, x, k FROM a",
        "SELECT /*+ skewjoin(c(k)((1))) */ id, v, x FROM a c JOIN b d ON c.k = d.k AND x > 0"
      })
  void insertOfAUnion(String otherBranch) throws Exception {

    session.execute("SET hive.execution.engine=tez", "SET hive.optimize.shared.work=false");
    try {
      compare(
          "CREATE TABLE t(id int, v int, x int) STORED AS ORC",
          "INSERT INTO t SELECT /*+ skewjoin(a(k)((1))) */" + JOIN + " UNION ALL " + otherBranch);
    } finally {
      session.execute("SET hive.optimize.shared.work=true");
    }
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {"STORED AS ORC", ACID})
  void sortedDynamicPartitionsWithBuckets(String storage) throws Exception {
    String sorting =
        "SET hive.optimize.sort.dynamic.partition" + (Rewrites.ON_HIVE_3 ? "=" : ".threshold=");
    session.execute("SET hive.execution.engine=tez", sorting + (Rewrites.ON_HIVE_3 ? "true" : "1"));
    try {
      String create =
          "CREATE TABLE t(id int, v int) PARTITIONED BY (x int) CLUSTERED BY (id) INTO 2 BUCKETS "
              + storage;
      String insert = "INSERT INTO t PARTITION (x) SELECT /*+ skewjoin(a(k)((1))) */" + JOIN;
      compare(create, insert);
      // Stock Hive 3 leaves some of the rows that this deletes.
      if (storage.equals(ACID) && !Rewrites.ON_HIVE_3) {
        compare(
            create,
            insert,
            "MERGE INTO t USING (SELECT /*+ skewjoin(a(id)((1))) */ id FROM a WHERE x = 10) s"
                + " ON t.id = s.id WHEN MATCHED THEN DELETE");
      }
    } finally {
      session.execute(sorting + (Rewrites.ON_HIVE_3 ? "false" : "0"));
    }
  }

  /** With a third target, the probe vertex would have too many outputs for a broadcast. */
  @ParameterizedTest
  @ValueSource(strings = {"id, count(*) GROUP BY id", "1, 1 LIMIT 2"})
  void multiInsert(String secondQuery) throws Exception {
    session.execute("SET hive.execution.engine=tez");
    compare(
        "CREATE TABLE t(id int, v int) PARTITIONED BY (p int)",
        "FROM a LEFT JOIN b ON a.k = b.k"
            + " INSERT OVERWRITE TABLE t PARTITION (p=1) SELECT /*+ skewjoin(a(k)((1))) */ id, v WHERE x > 10"
            + " INSERT OVERWRITE TABLE t PARTITION (p=2) SELECT "
            + secondQuery);
  }

  @Test
  void merge() throws Exception {
    session.execute("SET hive.execution.engine=tez");
    // Hive 3 allows a hint only inside the source.
    String source =
        Rewrites.ON_HIVE_3
            ? "INTO t USING (SELECT /*+ skewjoin(a(k)((1), (9))) */ id, k FROM a) s"
            : "/*+ skewjoin(s(k)((1), (9))) */ INTO t USING a s";
    compare(
        "CREATE TABLE t(k int, v int) " + ACID,
        "INSERT INTO t VALUES (2, 0), (9, 0), (5, 0)",
        "MERGE "
            + source
            + " ON t.k = s.k WHEN MATCHED AND s.k = 9 THEN DELETE WHEN MATCHED THEN UPDATE SET v = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.id)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tez", "mr"})
  void rowsOfBothBranchesCanBeUpdatedLater(String engine) throws Exception {
    // More than an ACID table may have writers.
    session.execute("SET hive.execution.engine=" + engine, "SET hive.exec.reducers.max=5000");
    String table =
        compare(
            "CREATE TABLE t(id int, v int, x int) " + ACID,
            "INSERT INTO t SELECT /*+ skewjoin(a(k)((1))) */" + JOIN + " DISTRIBUTE BY id");
    assertThat(session.run("SELECT DISTINCT ROW__ID FROM " + table).rows()).hasSize(10);
    session.execute("DELETE FROM " + table + " WHERE x = 10");
    assertThat(session.run("SELECT id FROM " + table).sortedRows())
        .containsExactly("2", "2", "3", "3", "6", "7");
  }

  @Test
  void surrogateKeysStayUnique() throws SQLException {
    assumeFalse(Rewrites.ON_HIVE_3, "Hive 3 has no surrogate_key");
    session.execute(
        "SET hive.execution.engine=tez",
        "CREATE TABLE numbered(number bigint DEFAULT surrogate_key(), id int) " + ACID);
    Result insert =
        session.run(
            "INSERT INTO numbered(id) SELECT /*+ skewjoin(a(k)((1))) */ id FROM a JOIN b ON a.k = b.k");
    assertThat(insert.notices()).singleElement().asString().contains("numbers each task's rows");
    assertThat(session.run("SELECT DISTINCT number FROM numbered").rows()).hasSize(7);
  }

  @Test
  void saltsADynamicPartitionWriteWithinTheLimitForEachTask() throws Exception {
    try (Session own = SharedServer.newDatabase()) {
      // Each key is a partition, and no reducer of the unhinted join gets more than 12 of the 40.
      own.execute(
          "CREATE TABLE d AS SELECT k FROM (SELECT posexplode(split(space(39), ' ')) AS (k, unused)) t",
          "CREATE TABLE f AS SELECT x.k id, if(x.k < 8, y.k, x.k % 2) k FROM d x CROSS JOIN d y CROSS JOIN (SELECT stack(2, 1, 2)) z",
          "CREATE TABLE t(id int) PARTITIONED BY (k int)",
          "SET hive.auto.convert.join=false",
          Rewrites.COLUMNAR,
          "SET hive.exec.dynamic.partition.mode=nonstrict",
          "SET hive.exec.max.dynamic.partitions.pernode=12",
          "SET hive.optimize.sort.dynamic.partition"
              + (Rewrites.ON_HIVE_3 ? "=false" : ".threshold=-1"),
          "SET hive.exec.reducers.bytes.per.reducer=100",
          "SET hive.exec.reducers.max=7");
      String insert =
          "INSERT INTO t PARTITION (k) SELECT /*+ skewjoin(f) */ id, f.k FROM f JOIN d ON f.k = d.k";
      Result stock = Rewrites.runOnStockHive(own, insert);
      Result hinted = own.run(insert);
      assertThat(Rewrites.getSaltings(hinted))
          .singleElement()
          .asString()
          .contains("2 hot keys", "dynamic partitions");
      new TaskLoad(hinted).assertStragglerIsGone(new TaskLoad(stock));
      assertThat(own.run("SELECT id FROM t").rows()).hasSize(2 * 2 * 40 * 40);
    }
  }

  /** Runs the statements on two new tables in place of {@code t}, and returns the hinted one. */
  private static String compare(String... statements) throws SQLException, IOException {
    String stock = "stock" + ++tables;
    String hinted = "hinted" + tables;
    Result last = null;
    if (mayNeedSalting(statements)) {
      // The tables are too small to get several reducers, or to gain from them.
      session.execute("SET mapreduce.job.reduces=3", "SET io.skewjoin.test.route=MIX_ROUTES");
    }
    try {
      for (String statement : statements) {
        Rewrites.runOnStockHive(session, statement.replaceAll("\\bt\\b", stock));
        last = session.run(statement.replaceAll("\\bt\\b", hinted));
      }
    } finally {
      session.execute("SET mapreduce.job.reduces=-1", "SET io.skewjoin.test.route=DEFAULT");
    }
    assertRoute(last, statements);
    assertThat(rows(hinted)).isNotEmpty().isEqualTo(rows(stock));
    if (statements[0].contains("BUCKETS")) {
      assertThat(buckets(hinted, statements[0])).isEqualTo(buckets(stock, statements[0]));
    }
    assertThat(layout(hinted)).isEqualTo(layout(stock));
    assertThat(statistics(hinted)).isEqualTo(statistics(stock));
    return hinted;
  }

  /**
   * Hive may write dynamic partitions from a later shuffle, and then the join keeps the broadcast.
   */
  private static void assertRoute(Result result, String[] statements) {
    boolean isSalted = !Rewrites.getSaltings(result).isEmpty();
    if (mayNeedSalting(statements) && (isSalted || statements[0].contains(ACID))) {
      assertThat(Rewrites.getSaltings(result))
          .singleElement()
          .asString()
          .containsPattern("full ACID table|dynamic partitions");
    } else {
      Rewrites.assertBroadcast(result);
    }
  }

  private static boolean mayNeedSalting(String[] statements) {
    String write = statements[statements.length - 1];
    return (statements[0].contains(ACID) || write.matches(".*PARTITION \\(\\w+\\).*"))
        && !statements[0].contains("BUCKETS")
        && !write.contains("DISTRIBUTE BY");
  }

  private static String rows(String table) throws SQLException {
    return String.join("\n", session.run("SELECT * FROM " + table).sortedRows());
  }

  /** Each file's ids: in the file's order if the table is sorted. */
  private static Map<String, List<String>> buckets(String table, String definition)
      throws SQLException {
    Result rows =
        session.run("SELECT regexp_extract(INPUT__FILE__NAME, '[^/]+$', 0), id FROM " + table);
    return (definition.contains("SORTED") ? rows.rows() : rows.sortedRows())
        .stream().collect(groupingBy(row -> row.substring(0, row.indexOf('|'))));
  }

  /** The files' paths. Which task wrote a file does not matter, unless that is its bucket. */
  private static Set<String> layout(String table) throws SQLException, IOException {
    String description = session.run("DESCRIBE FORMATTED " + table).text();
    Path directory =
        Paths.get(URI.create(description.replaceAll("(?s).*Location:\\s*\\|([^|\\s]+).*", "$1")));
    boolean bucketed = !description.matches("(?s).*Num Buckets:\\s*\\|-1.*");
    try (Stream<Path> files = Files.walk(directory)) {
      return files
          .map(file -> directory.relativize(file).toString())
          .filter(name -> !name.endsWith(".crc"))
          .map(
              name ->
                  bucketed ? name : name.replaceAll("\\d{6}(_\\d)$|(?<=bucket_)\\d{5}", "<task>$1"))
          .collect(toCollection(TreeSet::new));
    }
  }

  private static String statistics(String table) throws SQLException {
    StringBuilder statistics = new StringBuilder();
    for (String line : session.run("DESCRIBE FORMATTED " + table).rows()) {
      statistics.append(line.matches(".*\\|(numRows|COLUMN_STATS_ACCURATE)\\s*\\|.*") ? line : "");
    }
    String column = session.run("DESCRIBE FORMATTED " + table + " v").text();
    return statistics + column + session.run("SELECT count(*), max(v) FROM " + table).text();
  }
}
