package io.skewjoin.itests.install;

import java.io.File;
import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.UDF;

/**
 * Returns its number. The third reducer to call it makes a link to its container's id, and then
 * waits to be killed. With two containers, an earlier reducer has finished by then.
 */
@SuppressWarnings("deprecation")
public final class StallLaterReducer extends UDF {
  public int evaluate(int number, String link) throws IOException, InterruptedException {
    MapredContext task = MapredContext.get();
    if (!task.isMap()) {
      // Tez does not start reducers in the order of their indexes.
      File startedReducers = new File(link + ".reducers");
      startedReducers.mkdirs();
      new File(startedReducers, task.getJobConf().get("mapred.task.partition")).createNewFile();
      if (startedReducers.list().length >= 3) {
        StallOnce.stallUnlessLinked(link);
      }
    }
    return number;
  }
}
