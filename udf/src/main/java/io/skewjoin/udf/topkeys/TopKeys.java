package io.skewjoin.udf.topkeys;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.PlanClasses;
import io.skewjoin.udf.counting.KeyCounter;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/**
 * Turns the result of {@link TopKeysSummary} into rows: {@code top_keys(summary)}.
 *
 * <p>A UDTF sees the rows of one task only, so this one never counts. The hook turns the short form
 * {@code top_keys(n, key, ...)} into a call on the aggregate; a short form that gets here is
 * refused.
 */
@Description(
    name = TopKeys.NAME,
    value =
        "_FUNC_(n, key, ...) - The n most frequent keys of the whole input, most frequent first",
    extended =
        "n is an integer literal from 1 to "
            + KeyCounter.MAX_N
            + ". Keys have primitive types, and NULL counts as a value.\n"
            + "The columns are the keys, then:\n"
            + "  frequency  the rows counted for the key\n"
            + "  share      frequency divided by all rows\n"
            + "  max_error  how many more rows the key may have; 0 when frequency is exact\n"
            + "  hint       the key as text for a skewjoin hint\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(2, customer, region) FROM orders;\n"
            + "  7   east  600  0.6  0  (7, 'east')\n"
            + "  42  west  200  0.2  0  (42, 'west')\n"
            + "The long form needs no hook:\n"
            + "  > SELECT _FUNC_(top_keys_summary(2, customer, region)) FROM orders;")
@SuppressWarnings("NullAway.Init") // Hive calls initialize() first.
public final class TopKeys extends GenericUDTF {
  public static final String NAME = "top_keys";

  static {
    PlanClasses.preload();
  }

  private transient ListObjectInspector summaryInspector;
  private transient StructObjectInspector rowInspector;

  @Override
  @SuppressWarnings("deprecation") // The cost-based optimizer calls only this overload.
  public StructObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    if (arguments.length != 1 || !isSummary(arguments[0])) {
      throw new UDFArgumentException(
          "top_keys: cannot take ("
              + Arrays.stream(arguments).map(ObjectInspector::getTypeName).collect(joining(", "))
              + ") here. The short form, SELECT top_keys(20, key) FROM t, needs a constant n and"
              + " the skewjoin hook; on a masked or row-filtered table, a key with a window or a"
              + " subquery must move to a subquery in FROM. The long form needs no hook:"
              + " SELECT top_keys(top_keys_summary(20, key)) FROM t");
    }
    summaryInspector = (ListObjectInspector) arguments[0];
    rowInspector = (StructObjectInspector) summaryInspector.getListElementObjectInspector();
    // Always key1, key2 and so on. Hive would match the branches of a UNION by these names, so the
    // keys get their own names as aliases.
    return rowInspector;
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    for (int rank = 0; rank < summaryInspector.getListLength(arguments[0]); rank++) {
      Object row = summaryInspector.getListElement(arguments[0], rank);
      if (row != null) {
        forward(rowInspector.getStructFieldsDataAsList(row).toArray());
      }
    }
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return NAME;
  }

  private static boolean isSummary(ObjectInspector argument) {
    if (!(argument instanceof ListObjectInspector)) {
      return false;
    }
    ObjectInspector element = ((ListObjectInspector) argument).getListElementObjectInspector();
    if (!(element instanceof StructObjectInspector)) {
      return false;
    }
    List<String> names =
        ((StructObjectInspector) element)
            .getAllStructFieldRefs().stream().map(StructField::getFieldName).collect(toList());
    int keys = names.size() - TopKeysColumns.MEASURES.size();
    return keys > 0 && names.subList(keys, names.size()).equals(TopKeysColumns.MEASURES);
  }
}
