package io.skewjoin.udf.join;

import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.FetchOperator;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.tez.TezContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.InspectableObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.tez.runtime.api.LogicalInput;
import org.apache.tez.runtime.library.api.KeyValueReader;

/** Reads the records of one build side's broadcast. */
public final class BroadcastReader {
  /** The arguments are valid only during the call. */
  public interface RecordConsumer {
    void accept(BytesWritable key, BytesWritable value) throws HiveException, SerDeException;
  }

  private BroadcastReader() {}

  public static void readTezInput(String inputName, RecordConsumer consumer) throws Exception {
    TezContext task = (TezContext) MapredContext.get();
    LogicalInput input = task.getInput(inputName);
    input.start();
    task.getTezProcessorContext().waitForAnyInputReady(Collections.singletonList(input));
    KeyValueReader reader = (KeyValueReader) input.getReader();
    while (reader.next()) {
      consumer.accept(
          (BytesWritable) reader.getCurrentKey(), (BytesWritable) reader.getCurrentValue());
    }
  }

  /** Reads what a {@link BroadcastFileSink} has written. */
  static void readFiles(FetchWork files, Configuration job, RecordConsumer consumer)
      throws Exception {
    FetchOperator fetch = new FetchOperator(files, new JobConf(job));
    try {
      for (InspectableObject row = fetch.getNextRow(); row != null; row = fetch.getNextRow()) {
        List<?> record =
            (List<?>)
                ObjectInspectorUtils.copyToStandardObject(
                    row.o, row.oi, ObjectInspectorUtils.ObjectInspectorCopyOption.WRITABLE);
        consumer.accept((BytesWritable) record.get(0), (BytesWritable) record.get(1));
      }
    } finally {
      fetch.clearFetchContext();
    }
  }
}
