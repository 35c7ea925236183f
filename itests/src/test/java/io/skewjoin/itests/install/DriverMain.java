package io.skewjoin.itests.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.processors.CommandProcessor;
import org.apache.hadoop.hive.ql.processors.CommandProcessorFactory;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hive.common.util.HiveVersionInfo;

/**
 * Gives each line of its input to Hive's Driver. It answers with serialized objects: first Hive's
 * version, then for each line an array of rows or a stack trace.
 */
final class DriverMain {
  private DriverMain() {}

  public static void main(String[] arguments) throws Exception {
    ObjectOutputStream answers = new ObjectOutputStream(System.out);
    System.setOut(System.err);
    HiveConf conf = new HiveConf();
    conf.set("hive.metastore.uris", arguments[0]);
    conf.set("hive.metastore.connect.retries", "120");
    SessionState.start(conf);
    answers.writeObject(HiveVersionInfo.getVersion());
    answers.flush();

    BufferedReader statements = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String sql = statements.readLine(); sql != null; sql = statements.readLine()) {
      try {
        answers.writeObject(run(sql, conf).toArray(new String[0]));
      } catch (Exception | LinkageError failure) {
        answers.writeObject(ExceptionUtils.getStackTrace(failure));
      }
      answers.flush();
    }
    Runtime.getRuntime().halt(0);
  }

  private static List<String> run(String sql, HiveConf conf) throws Exception {
    List<String> rows = new ArrayList<>();
    try (CommandProcessor processor = CommandProcessorFactory.get(sql.split(" ", -1), conf)) {
      if (processor instanceof IDriver) {
        processor.run(sql);
        List<String> batch = new ArrayList<>();
        while (((IDriver) processor).getResults(batch)) {
          batch.forEach(row -> rows.add(row.replace('\t', '|')));
          batch.clear();
        }
      } else {
        processor.run(sql.substring(sql.indexOf(' ') + 1));
      }
    }
    return rows;
  }
}
