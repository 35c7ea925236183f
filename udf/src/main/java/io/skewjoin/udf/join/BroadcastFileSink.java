package io.skewjoin.udf.join;

import io.skewjoin.udf.PlanClasses;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.TopNHash.BinaryCollector;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Writes a MapReduce join's broadcast records, as rows of two binary columns. */
public final class BroadcastFileSink extends FileSinkOperator implements BinaryCollector {
  private static final long serialVersionUID = 1L;

  static {
    PlanClasses.preload();
  }

  /** For Kryo, which would otherwise skip the initializers of Hive's transient fields. */
  BroadcastFileSink() {
    super(new CompilationOpContext());
  }

  public BroadcastFileSink(CompilationOpContext context, FileSinkDesc descriptor) {
    super(context);
    setConf(descriptor);
  }

  @Override
  protected void initializeOp(Configuration job) throws HiveException {
    inputObjInspectors[0] =
        ObjectInspectorFactory.getStandardStructObjectInspector(
            Arrays.asList("key", "value"),
            Collections.nCopies(2, PrimitiveObjectInspectorFactory.javaByteArrayObjectInspector));
    super.initializeOp(job);
  }

  @Override
  public void collect(byte[] key, byte[] value, int unusedHashCode) throws IOException {
    try {
      process(new Object[] {key, value}, 0);
    } catch (HiveException e) {
      throw new IOException(e);
    }
  }

  /** Every probe task opens every file, so a task without hot rows leaves none. */
  @Override
  public void closeOp(boolean abort) throws HiveException {
    filesCreated = true;
    super.closeOp(abort);
  }
}
