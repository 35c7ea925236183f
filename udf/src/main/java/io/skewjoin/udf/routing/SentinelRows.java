package io.skewjoin.udf.routing;

import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.block.StructSerDe;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.io.BytesWritable;

/**
 * Picks the sentinel rows of a full outer join: one hot probe row for each distinct value of the
 * columns that ON reads. They match exactly the build rows that all hot probe rows match.
 */
final class SentinelRows {
  private static final long MAX_BYTES = 8 << 20;
  private static final int BYTES_PER_ENTRY = 100;

  private final StructSerDe serDe;
  private final int[] columns;
  private final List<ObjectInspector> fieldInspectors;
  private final Set<BytesWritable> seen = new HashSet<>();
  private final BytesWritable candidate = new BytesWritable();
  private long seenBytes;

  SentinelRows(TableDesc valueSchema, int[] columns) throws HiveException {
    serDe = new StructSerDe(valueSchema);
    this.columns = columns;
    fieldInspectors = Arrays.stream(columns).mapToObj(serDe::getInspector).collect(toList());
  }

  /** Returns whether the row must be sent as a sentinel. */
  boolean add(HiveKey key, BytesWritable value) {
    candidate.set(key);
    if (columns.length > 0) {
      List<Object> fields = serDe.deserialize(value);
      byte[] encoded =
          KeyEncoding.encode(
              Arrays.stream(columns).mapToObj(fields::get).toArray(), fieldInspectors);
      candidate.set(
          ArrayUtils.addAll(key.copyBytes(), encoded), 0, key.getLength() + encoded.length);
    }
    if (seen.contains(candidate)) {
      return false;
    }
    if (seenBytes > MAX_BYTES) {
      // A sentinel that is sent twice changes no result.
      seen.clear();
      seenBytes = 0;
    }
    seenBytes += BYTES_PER_ENTRY + candidate.getLength();
    return seen.add(new BytesWritable(candidate.copyBytes()));
  }
}
