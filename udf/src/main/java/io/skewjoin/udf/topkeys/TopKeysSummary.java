package io.skewjoin.udf.topkeys;

import io.skewjoin.udf.counting.KeyCounter;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/** The aggregate behind {@link TopKeys}. This class checks a call; the evaluator counts. */
@Description(
    name = TopKeysSummary.NAME,
    value = "_FUNC_(n, key, ...) - The n most frequent keys of a group, as an array for top_keys",
    extended =
        "Example, the 3 most frequent customers of each region:\n"
            + "  > SELECT s.region, t.*\n"
            + "    FROM (SELECT region, _FUNC_(3, customer) AS summary FROM orders GROUP BY region) s\n"
            + "    LATERAL VIEW top_keys(s.summary) t;")
public final class TopKeysSummary extends AbstractGenericUDAFResolver {
  public static final String NAME = "top_keys_summary";

  @Override
  public GenericUDAFEvaluator getEvaluator(GenericUDAFParameterInfo call) throws SemanticException {
    ObjectInspector[] arguments = call.getParameterObjectInspectors();
    if (call.isDistinct()) {
      throw new UDFArgumentException("top_keys: 'DISTINCT' would count each key once; remove it");
    }
    if (call.isAllColumns() || arguments.length < 2) {
      throw new UDFArgumentException(
          "top_keys: needs n and at least one key, as in top_keys(20, customer)");
    }
    List<PrimitiveTypeInfo> keyTypes = new ArrayList<>();
    for (int index = 1; index < arguments.length; index++) {
      if (!(arguments[index] instanceof PrimitiveObjectInspector)) {
        throw new UDFArgumentException(
            String.format(
                "top_keys: key %d has type '%s'; a key must have a primitive type, so pass its"
                    + " fields or elements",
                index, arguments[index].getTypeName()));
      }
      keyTypes.add(((PrimitiveObjectInspector) arguments[index]).getTypeInfo());
    }
    return new TopKeysEvaluator(readN(arguments[0]), keyTypes);
  }

  private static int readN(ObjectInspector argument) throws UDFArgumentException {
    String found = "a value of type '" + argument.getTypeName() + "' that is not constant";
    if (argument instanceof ConstantObjectInspector) {
      Object value = ((ConstantObjectInspector) argument).getWritableConstantValue();
      if (value != null && argument.getTypeName().matches("(tiny|small|big)?int")) {
        long n = Long.parseLong(value.toString());
        if (n >= 1 && n <= KeyCounter.MAX_N) {
          return (int) n;
        }
      }
      found = value == null ? "NULL" : "the " + argument.getTypeName() + " '" + value + "'";
    }
    throw new UDFArgumentException(
        "top_keys: n must be an integer literal from 1 to " + KeyCounter.MAX_N + ", not " + found);
  }
}
