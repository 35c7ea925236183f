package io.skewjoin.itests.probes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A function for a join's key that returns its first argument, and lets a test see or disturb
 * whoever evaluates it. It reports by creating files in the directory that is its last argument.
 */
@SuppressWarnings("deprecation") // The short way to write a function, in both Hive lines.
public class Probe extends UDF {
  public static final String CREATE =
      "CREATE TEMPORARY FUNCTION probe AS '" + Probe.class.getName() + "'";

  /** No test table holds this value, so only a hint's literal brings it here. */
  public static final int LITERAL_ONLY_KEY = 31337;

  public Integer evaluate(Integer key, String action, String directory)
      throws IOException, InterruptedException {
    if (Thread.currentThread().getName().equals("skewjoin-discovery")) {
      isFirst(directory, "sampled");
      if (action.equals("fail in sampling")) {
        throw new IllegalStateException("secret " + key);
      }
      if (action.equals("name the user")) {
        isFirst(directory, UserGroupInformation.getCurrentUser().getShortUserName());
      }
      while (action.equals("wait in sampling") && !Files.exists(Paths.get(directory, "go"))) {
        Thread.sleep(50);
      }
      if (action.equals("hang in sampling")) {
        hang(directory);
      }
    } else if (key != null && key == LITERAL_ONLY_KEY) {
      isFirst(directory, "literal evaluated");
      if (action.equals("hang on the literal")) {
        hang(directory);
      }
    } else if (action.startsWith("fail attempts ") && key != null && key == 9) {
      for (int attempt = Integer.parseInt(action.substring("fail attempts ".length()));
          attempt > 0;
          attempt--) {
        if (isFirst(directory, "failed" + attempt)) {
          throw new IllegalStateException("attempt fails");
        }
      }
    }
    return key;
  }

  private static void hang(String directory) {
    try {
      Thread.sleep(120_000);
    } catch (InterruptedException e) {
      isFirst(directory, "interrupted");
      throw new IllegalStateException(e);
    }
  }

  private static boolean isFirst(String directory, String event) {
    Path file = Paths.get(directory, event);
    try {
      return !Files.exists(file) && file.toFile().createNewFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
