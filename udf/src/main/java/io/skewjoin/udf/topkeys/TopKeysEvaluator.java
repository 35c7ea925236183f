package io.skewjoin.udf.topkeys;

import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.PlanClasses;
import io.skewjoin.udf.counting.FrequentKey;
import io.skewjoin.udf.counting.KeyCounter;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;

/** Counts keys in each task, ships the counters as binary values, and merges them. */
@SuppressWarnings({"deprecation", "NullAway.Init"}) // Hive's API: AggregationBuffer, and init().
public final class TopKeysEvaluator extends GenericUDAFEvaluator implements Serializable {
  private static final long serialVersionUID = 1;

  static {
    PlanClasses.preload();
  }

  // The merging side sees only binary values, so these two must travel in the plan. Hive ships an
  // evaluator's fields only if it is Serializable.
  private final int n;
  private final List<PrimitiveTypeInfo> keyTypes;

  private transient List<PrimitiveObjectInspector> keyInspectors;
  private transient BinaryObjectInspector partialInspector;
  private transient Object[] key;

  TopKeysEvaluator(int n, List<PrimitiveTypeInfo> keyTypes) {
    this.n = n;
    this.keyTypes = keyTypes;
  }

  @Override
  public ObjectInspector init(Mode mode, ObjectInspector[] arguments) throws HiveException {
    super.init(mode, arguments);
    List<PrimitiveObjectInspector> writables = new ArrayList<>();
    for (PrimitiveTypeInfo type : keyTypes) {
      writables.add(PrimitiveObjectInspectorFactory.getPrimitiveWritableObjectInspector(type));
    }
    if (mode == Mode.PARTIAL1 || mode == Mode.COMPLETE) {
      key = new Object[keyTypes.size()];
      keyInspectors = new ArrayList<>();
      for (int index = 1; index < arguments.length; index++) {
        keyInspectors.add((PrimitiveObjectInspector) arguments[index]);
      }
    } else {
      keyInspectors = writables;
      partialInspector = (BinaryObjectInspector) arguments[0];
    }
    return mode == Mode.PARTIAL1 || mode == Mode.PARTIAL2
        ? PrimitiveObjectInspectorFactory.writableBinaryObjectInspector
        : ObjectInspectorFactory.getStandardListObjectInspector(
            TopKeysColumns.inspector(writables));
  }

  @Override
  public AggregationBuffer getNewAggregationBuffer() {
    return new Counts(new KeyCounter(keyInspectors, n));
  }

  @Override
  public void reset(AggregationBuffer buffer) {
    ((Counts) buffer).counter = new KeyCounter(keyInspectors, n);
  }

  @Override
  public void iterate(AggregationBuffer buffer, @Nullable Object[] arguments) throws HiveException {
    // This is how Hive tells an aggregate that its input was empty.
    if (arguments == null) {
      return;
    }
    KeyCounter counter = ((Counts) buffer).counter;
    System.arraycopy(arguments, 1, key, 0, key.length);
    counter.add(key);
    if (counter.oversized() > 0) {
      throw new HiveException(
          "top_keys: a key is longer than "
              + KeyCounter.MAX_KEY_BYTES
              + " bytes; count a prefix or a hash of it, as in top_keys(20, md5(key))");
    }
  }

  @Override
  public Object terminatePartial(AggregationBuffer buffer) throws HiveException {
    try (DataOutputBuffer output = new DataOutputBuffer()) {
      ((Counts) buffer).counter.write(output);
      return new BytesWritable(output.getData(), output.getLength());
    } catch (IOException e) {
      throw new HiveException("top_keys: cannot write a task's counts", e);
    }
  }

  @Override
  public void merge(AggregationBuffer buffer, @Nullable Object partial) throws HiveException {
    if (partial == null) {
      return;
    }
    BytesWritable bytes = partialInspector.getPrimitiveWritableObject(partial);
    try (DataInputBuffer input = new DataInputBuffer()) {
      input.reset(bytes.getBytes(), bytes.getLength());
      ((Counts) buffer).counter.merge(input);
    } catch (IOException e) {
      throw new HiveException("top_keys: cannot read a task's counts", e);
    }
  }

  @Override
  public Object terminate(AggregationBuffer buffer) throws HiveException {
    KeyCounter counter = ((Counts) buffer).counter;
    List<FrequentKey> keys = counter.top();
    if (keys.size() < n && counter.hasEvictedKeys()) {
      throw new HiveException(
          String.format(
              Locale.ROOT,
              "top_keys: cannot return n = %d keys, since they take more than %d MiB together; lower"
                  + " n, or count a prefix or a hash of the key, as in top_keys(%1$d, md5(key))",
              n,
              (KeyCounter.MAX_BYTES / 2) >> 20));
    }
    return keys.stream().map(top -> TopKeysColumns.row(top, counter.total())).collect(toList());
  }

  /**
   * Reports the largest size that it can reach, not its current one. {@code
   * GroupByOperator.shouldBeFlushed} sizes its hash table by the first group after one row, and
   * does not ask again before the 1,000th group.
   */
  @AggregationType(estimable = true)
  private static final class Counts extends AbstractAggregationBuffer {
    private static final int OBJECT_OVERHEAD_BYTES = 512;

    private KeyCounter counter;

    Counts(KeyCounter counter) {
      this.counter = counter;
    }

    @Override
    public int estimate() {
      // Stays below 1,000 groups, at which Hive's sum of the estimates would overflow an int.
      long minBytes = Runtime.getRuntime().maxMemory() / 1_000;
      return (int) Math.max(minBytes, OBJECT_OVERHEAD_BYTES + counter.getMaxMemory());
    }
  }
}
