package io.skewjoin.udf.routing;

import io.skewjoin.udf.block.ShuffleSchemas;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.WritableComparator;

/**
 * Looks up a shuffle key among the hot keys. It reads the bytes that the shuffle groups by, so its
 * equality is the shuffle's, in row mode and in vector mode.
 */
final class KeyMatcher {
  private static final int COLD = RouterInput.COLD;

  private final Map<BytesWritable, Integer> indexByKey = new HashMap<>();
  private final PrimitiveCategory[] categories;
  private final byte[] nullMarkers;
  private final boolean[] isHotColumn;
  private final boolean[] isNullSafe;
  private final BytesWritable hotColumns = new BytesWritable();
  private final KeyCache<Integer> matchableHotKeys = new KeyCache<>();
  private boolean canMatch;

  KeyMatcher(RouterDesc router) {
    for (byte[] key : router.routes.keys) {
      indexByKey.put(new BytesWritable(key), indexByKey.size());
    }
    categories =
        ShuffleSchemas.getTypes(router.keySchema).stream()
            .map(type -> ((PrimitiveTypeInfo) type).getPrimitiveCategory())
            .toArray(PrimitiveCategory[]::new);
    String nullOrder =
        router.keySchema.getProperties().getProperty(serdeConstants.SERIALIZATION_NULL_SORT_ORDER);
    nullMarkers = new byte[categories.length];
    for (int column = 0; column < categories.length; column++) {
      nullMarkers[column] = (byte) (nullOrder.charAt(column) == 'z' ? 1 : 0);
    }
    isHotColumn = router.isHotColumn;
    isNullSafe = router.isNullSafe;
  }

  /** Returns the key's index in the {@link RoutingTable}, or {@link RouterInput#COLD}. */
  int findHotKey(HiveKey key) {
    Integer cachedIndex = matchableHotKeys.get(key);
    if (cachedIndex != null) {
      canMatch = true;
      return cachedIndex;
    }
    int keyIndex = parseAndFind(key);
    if (keyIndex != COLD && canMatch) {
      matchableHotKeys.put(key, keyIndex);
    }
    return keyIndex;
  }

  private int parseAndFind(HiveKey key) {
    byte[] bytes = key.getBytes();
    // Any byte after the distribution key is the side's tag.
    int keyLength = key.getDistKeyLength();
    hotColumns.setSize(keyLength);
    byte[] copy = hotColumns.getBytes();
    int copyLength = 0;
    boolean hasExactEquality = true;
    canMatch = true;
    for (int column = 0, start = 0, end; column < categories.length; column++, start = end) {
      boolean isNull = bytes[start] == nullMarkers[column];
      if (isNull) {
        end = start + 1;
        canMatch &= isNullSafe[column];
      } else {
        end =
            column == categories.length - 1
                ? keyLength
                : findEnd(categories[column], bytes, start + 1);
        hasExactEquality &= !isZeroOrNaN(categories[column], bytes, start + 1);
      }
      if (isHotColumn[column]) {
        System.arraycopy(bytes, start, copy, copyLength, end - start);
        copy[copyLength] = isNull ? KeyEncoding.NULL_MARKER : KeyEncoding.NOT_NULL_MARKER;
        copyLength += end - start;
      }
    }
    hotColumns.setSize(copyLength);
    return hasExactEquality ? indexByKey.getOrDefault(hotColumns, COLD) : COLD;
  }

  /** False if the key that was looked up last has a NULL under {@code =}. */
  boolean canMatch() {
    return canMatch;
  }

  /** The sizes are those of {@code BinarySortableSerDe.serialize}. */
  private static int findEnd(PrimitiveCategory category, byte[] bytes, int start) {
    switch (category) {
      case BOOLEAN:
      case BYTE:
        return start + 1;
      case SHORT:
        return start + 2;
      case INT:
      case FLOAT:
      case DATE:
      case INTERVAL_YEAR_MONTH:
        return start + 4;
      case LONG:
      case DOUBLE:
        return start + 8;
      case TIMESTAMP:
      case TIMESTAMPLOCALTZ:
        return start + 11;
      case INTERVAL_DAY_TIME:
        return start + 12;
      case DECIMAL:
        // A sign, an exponent and digits. A negative number's digits and terminator are inverted.
        return ArrayUtils.indexOf(bytes, (byte) (bytes[start] == 0 ? 0xff : 0), start + 5) + 1;
      default:
        return ArrayUtils.indexOf(bytes, (byte) 0, start) + 1;
    }
  }

  /** Hive's merge join matches 0.0 with -0.0, and NaN with nothing, whatever their bytes are. */
  private static boolean isZeroOrNaN(PrimitiveCategory category, byte[] bytes, int start) {
    double value;
    if (category == PrimitiveCategory.FLOAT) {
      int sortable = WritableComparator.readInt(bytes, start);
      value = Float.intBitsToFloat(sortable < 0 ? sortable ^ Integer.MIN_VALUE : ~sortable);
    } else if (category == PrimitiveCategory.DOUBLE) {
      long sortable = WritableComparator.readLong(bytes, start);
      value = Double.longBitsToDouble(sortable < 0 ? sortable ^ Long.MIN_VALUE : ~sortable);
    } else {
      return false;
    }
    return value == 0 || Double.isNaN(value);
  }
}
