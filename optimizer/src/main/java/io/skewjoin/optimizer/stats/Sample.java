package io.skewjoin.optimizer.stats;

import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.udf.counting.KeyCounter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.io.HiveBaseCharWritable;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BooleanWritable;

/** The keys of the rows sampled from one split of a table. */
final class Sample {
  static final int MAX_ROWS = 8192;

  /** Longer keys stay cold, so that a sample never takes more than 32 MB. */
  private static final int MAX_KEY_BYTES = 4000;

  private static final int BYTES_PER_VALUE = 36;

  /** Counts are whole numbers, and a sampled row stands for a fraction of rows. */
  static final int COUNTS_PER_ROW = 64;

  private static final BooleanWritable TRUE = new BooleanWritable(true);

  final Map<String, ExprNodeDesc> columns;
  private final Evaluator filters;
  private final Evaluator keys;
  private final List<Object[]> slots = new ArrayList<>();

  Sample(List<ExprNodeDesc> keys, List<ExprNodeDesc> filters) throws HiveException {
    List<ExprNodeDesc> all = new ArrayList<>(keys);
    all.addAll(filters);
    columns = Expressions.columnsOf(all);
    this.filters = new Evaluator(filters, columns);
    this.keys = new Evaluator(keys, columns);
  }

  int size() {
    return slots.size();
  }

  /** Replaces a row, or adds one if the slot is {@link #size}. */
  void put(int slot, Object[] row) throws HiveException {
    if (slot == slots.size()) {
      slots.add(keyOf(row));
    } else {
      slots.set(slot, keyOf(row));
    }
  }

  /** Whether the rows so far, which must be in the file's order, are sorted by their keys. */
  boolean isSorted() {
    int rises = 0;
    int falls = 0;
    Object previous = null;
    for (Object[] key : slots) {
      if (key != null && key[0] != null) {
        int order = previous == null ? 0 : compare(previous, key[0]);
        rises += order < 0 ? 1 : 0;
        falls += order > 0 ? 1 : 0;
        previous = key[0];
      }
    }
    return rises == 0 || falls == 0;
  }

  /** Counts the sample as that many rows of the table, and empties it. */
  void moveTo(KeyCounter counter, double rows) {
    long weight = Math.max(1, Math.round(COUNTS_PER_ROW * rows / Math.max(1, slots.size())));
    slots.stream().filter(Objects::nonNull).forEach(key -> counter.add(key, weight));
    slots.clear();
  }

  /** Null for a row that does not reach the join. */
  private @Nullable Object[] keyOf(Object[] row) throws HiveException {
    if (!Arrays.stream(filters.evaluate(row)).allMatch(TRUE::equals)) {
      return null;
    }
    Object[] key = keys.evaluate(row);
    return Arrays.stream(key).mapToLong(Sample::estimateBytes).sum() > MAX_KEY_BYTES ? null : key;
  }

  private static long estimateBytes(@Nullable Object writable) {
    Object value =
        writable instanceof HiveBaseCharWritable
            ? ((HiveBaseCharWritable) writable).getTextValue()
            : writable;
    return BYTES_PER_VALUE
        + (value instanceof BinaryComparable ? ((BinaryComparable) value).getLength() : 0L);
  }

  @SuppressWarnings("unchecked") // Writables of one primitive type compare with each other.
  private static int compare(Object first, Object second) {
    return ((Comparable<Object>) first).compareTo(second);
  }
}
