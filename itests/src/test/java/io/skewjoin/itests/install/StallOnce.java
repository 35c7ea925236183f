package io.skewjoin.itests.install;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.hive.ql.exec.UDF;

/**
 * Returns its number. The first task to reach its 100th row makes a link to its container's id, and
 * then waits to be killed.
 */
@SuppressWarnings("deprecation")
public final class StallOnce extends UDF {
  private int rows;

  public int evaluate(int number, String link) throws IOException, InterruptedException {
    if (++rows == 100) {
      stallUnlessLinked(link);
    }
    return number;
  }

  static void stallUnlessLinked(String link) throws IOException, InterruptedException {
    try {
      Files.createSymbolicLink(Paths.get(link), Paths.get(System.getenv("CONTAINER_ID")));
    } catch (FileAlreadyExistsException stalledBefore) {
      return;
    }
    Thread.sleep(Long.MAX_VALUE);
  }
}
