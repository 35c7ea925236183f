package io.skewjoin.itests.differential;

/** A random statement that writes a query's rows to a new table. */
final class Write {
  static final String DROP = "DROP TABLE IF EXISTS target";
  static final String READ = "SELECT * FROM target";

  private static final String PLAIN = "(a int, b int, s string, x int) ";
  private static final String PARTITIONED = "(a int, b int, s string) PARTITIONED BY (x int) ";
  private static final String ACID = "STORED AS ORC TBLPROPERTIES ('transactional'='true')";

  final String create;
  final String sql;

  private Write(String table, String sql) {
    create = "CREATE TABLE target" + table;
    this.sql = sql;
  }

  /** The query's columns are a, b, s and x. */
  static Write of(RandomSource random, String query, boolean mayMerge) {
    String storage = random.oneOf("STORED AS TEXTFILE", "STORED AS ORC", ACID);
    String insert = "INSERT " + random.oneOf("INTO", "OVERWRITE") + " TABLE target ";
    switch (random.below(mayMerge ? 5 : 4)) {
      case 0:
        return new Write(PLAIN + storage, insert + query);
      case 1:
        return new Write(PARTITIONED + storage, insert + "PARTITION (x) " + query);
      case 2:
        return new Write(PLAIN + "CLUSTERED BY (b) INTO 2 BUCKETS " + storage, insert + query);
      case 3:
        return new Write(
            PARTITIONED + storage,
            String.format(
                "FROM (%s) r %sPARTITION (x=1) SELECT a, b, s WHERE x > 1"
                    + " %2$sPARTITION (x=2) SELECT a, count(b), max(s) GROUP BY a",
                query, insert));
      default:
        return new Write(
            PLAIN + ACID,
            "MERGE INTO target USING ("
                + query
                + ") r ON target.a = r.a WHEN NOT MATCHED THEN INSERT VALUES (r.a, r.b, r.s, r.x)");
    }
  }
}
