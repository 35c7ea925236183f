package io.skewjoin.itests.install;

import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** A function that tells whether it has been initialized since it was last closed. */
public class IsOpen extends GenericUDF {
  private transient boolean open;

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    open = true;
    return PrimitiveObjectInspectorFactory.javaBooleanObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) {
    return open;
  }

  @Override
  public void close() {
    open = false;
  }

  @Override
  public String getDisplayString(String[] arguments) {
    return getStandardDisplayString("is_open", arguments);
  }
}
