package io.skewjoin.itests;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import org.junit.jupiter.api.Test;

/** Java 8 under LANG=C, where parts of Hive's vectorized code turn letters into question marks. */
class CharsetIT {
  @Test
  void hotRowsKeepTheirLetters() throws Exception {
    try (HiveServer server =
            HiveServer.start(new ServerOptions().jvmOption("-Dfile.encoding=US-ASCII"));
        Session session = server.connectWithPlugin()) {
      session.execute(
          "SET hive.auto.convert.join=false",
          "SET hive.cbo.enable=false",
          "SET hive.vectorized.execution.enabled=false",
          "CREATE TABLE a STORED AS ORC AS SELECT 1 k, 'ö' s, CAST('ö' AS varchar(9)) w",
          "CREATE TABLE b STORED AS ORC AS SELECT stack(2, 1, 5, 2, 6) AS (k, v)",
          "SET hive.vectorized.execution.enabled=true");
      for (String rest :
          new String[] {
            "'ö', v FROM a JOIN b ON a.k = b.k",
            "CAST('ö' AS char(1)), v FROM a JOIN b ON a.k = b.k",
            "CAST(concat(s, v) AS varchar(9)) FROM a JOIN b ON a.k = b.k",
            "w, v FROM a JOIN b ON a.k = b.k",
            "w, v FROM a JOIN b ON a.k <=> b.k"
          }) {
        Result result =
            Rewrites.assertSameRows(session, "SELECT /*+ skewjoin(a(k)((1))) */ " + rest);
        Rewrites.assertBroadcast(result);
        assertThat(result.text()).as(rest).startsWith("ö");
      }
    }
  }
}
