package io.skewjoin.itests.probes;

import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;

/**
 * A storage handler whose one-column table has no files. Its rows are the numbers below 1,000, with
 * the table property {@code hot} in place of the upper half. Like Iceberg's, its input format finds
 * the data through what the handler has put in the job.
 */
public class NumbersHandler extends DefaultStorageHandler {
  private static final String HOT_IN_JOB = "numbers.hot";
  private static final int HALF = 500;

  @Override
  public Class<Numbers> getInputFormatClass() {
    return Numbers.class;
  }

  @Override
  public void configureInputJobProperties(TableDesc table, Map<String, String> job) {
    job.put(HOT_IN_JOB, table.getProperties().getProperty("hot"));
  }

  /** One split for each half. */
  public static class Numbers implements InputFormat<LongWritable, Text> {
    @Override
    public InputSplit[] getSplits(JobConf job, int splitCount) {
      Path table = FileInputFormat.getInputPaths(job)[0];
      return new InputSplit[] {
        new FileSplit(table, 0, HALF, new String[0]),
        new FileSplit(table, HALF, HALF, new String[0])
      };
    }

    @Override
    public RecordReader<LongWritable, Text> getRecordReader(
        InputSplit split, JobConf job, Reporter reporter) {
      return new Half(((FileSplit) split).getStart(), job.get(HOT_IN_JOB));
    }
  }

  private static final class Half implements RecordReader<LongWritable, Text> {
    private final long start;
    private final String hot;
    private long read;

    Half(long start, String hot) {
      this.start = start;
      this.hot = hot;
    }

    @Override
    public boolean next(LongWritable key, Text row) {
      row.set(start == 0 ? Long.toString(read) : hot);
      return read++ < HALF;
    }

    @Override
    public LongWritable createKey() {
      return new LongWritable();
    }

    @Override
    public Text createValue() {
      return new Text();
    }

    @Override
    public long getPos() {
      return read;
    }

    @Override
    public float getProgress() {
      return read / (float) HALF;
    }

    @Override
    public void close() {}
  }
}
