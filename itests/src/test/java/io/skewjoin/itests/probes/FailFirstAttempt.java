package io.skewjoin.itests.probes;

import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.IntWritable;

/**
 * Returns its argument, and fails each task's first attempt when the function is closed: after the
 * attempt has committed its files. Tez then runs the task again.
 */
@UDFType(deterministic = false)
public class FailFirstAttempt extends GenericUDF {
  public static final String CREATE =
      "CREATE TEMPORARY FUNCTION fail_first_attempt AS '" + FailFirstAttempt.class.getName() + "'";

  private transient boolean isFirstAttempt;

  /** With two arguments, the first attempt returns the first, and later attempts the second. */
  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return PrimitiveObjectInspectorFactory.writableIntObjectInspector;
  }

  @Override
  public void configure(MapredContext task) {
    isFirstAttempt = task.getJobConf().get("mapred.task.id", "").endsWith("_0");
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object value = arguments[isFirstAttempt ? 0 : arguments.length - 1].get();
    return value == null ? null : new IntWritable(Integer.parseInt(value.toString()));
  }

  @Override
  public void close() {
    if (isFirstAttempt) {
      isFirstAttempt = false;
      throw new IllegalStateException("the first attempt fails");
    }
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString("fail_first_attempt", arguments);
  }
}
