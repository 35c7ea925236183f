package io.skewjoin.server;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.ProxyLocalFileSystem;

/**
 * Hive's local file system, without the copies of hive-exec that local mode makes for every Tez
 * task and MapReduce job. They take half of a tiny query's time, and nothing loads them.
 */
public final class LocalModeFileSystem extends ProxyLocalFileSystem {
  public LocalModeFileSystem() {
    fs = new ForklessFileSystem();
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    boolean stagedForTez = isHiveExec(path) && path.getParent().getName().equals(".hiveJars");
    return stagedForTez ? fs.open(new Path("/dev/null")) : super.open(path, bufferSize);
  }

  @Override
  public void copyFromLocalFile(boolean deleteSource, Path source, Path target) throws IOException {
    if (isHiveExec(source) && target.getName().equals("job.jar")) {
      createNewFile(target);
    } else {
      super.copyFromLocalFile(deleteSource, source, target);
    }
  }

  private static boolean isHiveExec(Path path) {
    return path.getName().startsWith("hive-exec-");
  }
}
