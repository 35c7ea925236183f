package io.skewjoin.optimizer.plan;

import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.udf.counting.KeyCounter;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;

/** The {@code skewjoin.*} settings of one statement. */
public final class Settings {
  private static final String ENABLED = "skewjoin.enabled";
  private static final String AUTO = "skewjoin.auto";
  private static final String TOP_K = "skewjoin.topk";
  private static final String TIMEOUT = "skewjoin.discovery.timeout";

  public final boolean auto;
  public final int topK;
  public final Duration discoveryTimeout;
  public final long bytesPerReducer;

  public Settings(Configuration conf) throws HintException {

    auto = isAuto(conf);
    topK = NumberUtils.toInt(conf.getTrimmed(TOP_K, "100"));
    if (topK < 1 || topK > KeyCounter.MAX_N) {
      throw wrong(conf, TOP_K, "a whole number from 1 to " + KeyCounter.MAX_N);
    }
    discoveryTimeout = timeout(conf);
    bytesPerReducer = getBytesPerReducer(conf);
  }

  public static void validate(Configuration conf) throws HintException {
    Settings unused = new Settings(conf);
  }

  public static boolean isEnabled(Configuration conf) throws HintException {
    return flag(conf, ENABLED, true);
  }

  public static boolean isAuto(Configuration conf) throws HintException {
    return flag(conf, AUTO, false);
  }

  /** Hive's measure of a reducer's fair load. */
  public static long getBytesPerReducer(Configuration conf) {
    return conf.getLong("hive.exec.reducers.bytes.per.reducer", 0);
  }

  /** The bytes that Hive allows a task's MapJoin hash tables. */
  public static long getMapJoinBytes(Configuration conf) {
    return conf.getLong("hive.auto.convert.join.noconditionaltask.size", 0);
  }

  /** Tez groups smaller splits together. */
  public static long getMinSplitBytes(Configuration conf) {
    return conf.getLong("tez.grouping.min-size", 50 << 20);
  }

  private static boolean flag(Configuration conf, String name, boolean fallback)
      throws HintException {
    String value = conf.getTrimmed(name, String.valueOf(fallback));
    if (!value.matches("(?i)true|false")) {
      throw wrong(conf, name, "true or false");
    }
    return Boolean.parseBoolean(value);
  }

  private static Duration timeout(Configuration conf) throws HintException {
    long millis;
    try {
      String value = conf.getTrimmed(TIMEOUT, "10s");
      millis = HiveConf.toTime(value, TimeUnit.SECONDS, TimeUnit.MILLISECONDS);
    } catch (IllegalArgumentException e) {
      millis = 0;
    }
    if (millis < 1 || millis > TimeUnit.HOURS.toMillis(1)) {
      throw wrong(conf, TIMEOUT, "a time from 1ms to 1h, such as 10s");
    }
    return Duration.ofMillis(millis);
  }

  private static HintException wrong(Configuration conf, String name, String expected) {
    return new HintException(
        name + " is '" + HintException.shorten(conf.get(name)) + "'; set it to " + expected);
  }
}
