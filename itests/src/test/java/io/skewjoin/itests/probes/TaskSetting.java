package io.skewjoin.itests.probes;

import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;

/** A function that returns a setting of the task that evaluates it. */
@UDFType(deterministic = false)
@SuppressWarnings("deprecation") // The short way to write a function, in both Hive lines.
public class TaskSetting extends UDF {
  public static final String CREATE =
      "CREATE TEMPORARY FUNCTION task_setting AS '" + TaskSetting.class.getName() + "'";

  public String evaluate(String name) {
    return MapredContext.get().getJobConf().get(name, "unset");
  }
}
