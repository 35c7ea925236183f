package io.skewjoin.optimizer.stats;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;

/** A hint's literal values, with the expressions that turn a tuple of them into a join key. */
public final class LiteralKeys {
  private final List<ExprNodeDesc> keys;
  private final Map<String, ExprNodeDesc> columns;
  private final List<Object[]> rows;

  /** A row holds a writable for each of {@code columns}, which {@code keys} read. */
  public LiteralKeys(
      List<ExprNodeDesc> keys, Map<String, ExprNodeDesc> columns, List<Object[]> rows) {
    this.keys = keys;
    this.columns = columns;
    this.rows = rows;
  }

  public int getTupleCount() {
    return rows.size();
  }

  /** Calls the query's functions, so it must not run under the compile lock. */
  KeySample evaluate() throws HiveException, InterruptedException {
    List<PrimitiveObjectInspector> inspectors = Evaluator.primitiveInspectorsOf(keys);
    Evaluator evaluator = new Evaluator(keys, columns);
    Map<ByteBuffer, HotKey> keyById = new LinkedHashMap<>();
    for (Object[] row : rows) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      HotKey key = new HotKey(Arrays.asList(evaluator.evaluate(row)), inspectors, "", Double.NaN);
      keyById.put(key.getId(), key);
    }
    return new KeySample(new ArrayList<>(keyById.values()), 0, null);
  }
}
