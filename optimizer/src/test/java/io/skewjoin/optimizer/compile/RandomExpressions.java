package io.skewjoin.optimizer.compile;

import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.Expressions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Random expressions over two columns of each type, whose values are the type's extremes. */
final class RandomExpressions {
  static final Map<String, List<?>> VALUES_BY_TYPE = new LinkedHashMap<>();
  private static final String[] NUMBERS = {
    "tinyint", "smallint", "int", "bigint", "double", "float", "decimal(10,2)"
  };

  static {
    addType("boolean", true, false);
    addType("tinyint", Byte.MIN_VALUE, (byte) -1, (byte) 0, Byte.MAX_VALUE);
    addType("smallint", Short.MIN_VALUE, (short) 0, (short) 3, Short.MAX_VALUE);
    addType("int", Integer.MIN_VALUE, -1, 0, 3, Integer.MAX_VALUE);
    addType("bigint", Long.MIN_VALUE, -1L, 0L, (1L << 53) + 1, Long.MAX_VALUE);
    addType("float", Float.NaN, -0.0f, 0.0f, 0.1f, Float.MAX_VALUE);
    addType(
        "double",
        Double.NaN,
        -0.0,
        0.0,
        0.1,
        3.0,
        (double) (1L << 53),
        Double.MAX_VALUE,
        Double.NEGATIVE_INFINITY);
    // The last two sort differently as UTF-8 and as UTF-16.
    addType("string", "", "a", "a ", "\"; System.exit(1); //", "\u00e9", "\uffee", "\ud83d\ude00");
    addType(
        "date", Date.valueOf("0001-01-01"), Date.valueOf("1970-01-01"), Date.valueOf("9999-12-31"));
    addType(
        "decimal(10,2)",
        HiveDecimal.ZERO,
        HiveDecimal.create("-1.50"),
        HiveDecimal.create("99999999.99"));
  }

  private final Random random;

  RandomExpressions(Random random) {
    this.random = random;
  }

  static List<TypeInfo> getColumnTypes() {
    return VALUES_BY_TYPE.keySet().stream()
        .map(TypeInfoUtils::getTypeInfoFromTypeString)
        .flatMap(type -> Stream.of(type, type))
        .collect(toList());
  }

  @Nullable
  Object pickValue(String type) {
    List<?> values = VALUES_BY_TYPE.get(type);
    return random.nextInt(6) == 0 ? null : values.get(random.nextInt(values.size()));
  }

  String pickType() {
    return pick(VALUES_BY_TYPE.keySet().toArray(new String[0]));
  }

  ExprNodeDesc createColumn(String type) {
    int index = 2 * new ArrayList<>(VALUES_BY_TYPE.keySet()).indexOf(type) + random.nextInt(2);
    return Expressions.column("_col" + index, TypeInfoUtils.getTypeInfoFromTypeString(type));
  }

  /** A number may come out in another numeric type. */
  ExprNodeDesc create(String type, int depth) {
    if (depth == 0) {
      return random.nextInt(5) > 0
          ? createColumn(type)
          : new ExprNodeConstantDesc(
              TypeInfoUtils.getTypeInfoFromTypeString(type), pickValue(type));
    }
    int childDepth = random.nextInt(depth);
    switch (random.nextInt(8)) {
      case 0:
        return Expressions.call(
            "if", create("boolean", childDepth), create(type, childDepth), create(type, 0));
      case 1:
        return Expressions.call(
            "when",
            create("boolean", childDepth),
            create(type, 0),
            create("boolean", 0),
            create(type, childDepth));
      case 2:
        return Expressions.call(
            pick("coalesce", "nvl"), create(type, childDepth), create(type, childDepth));
      default:
        if (type.equals("boolean")) {
          return createPredicate(childDepth);
        }
        if (type.equals("string")) {
          return Expressions.call(pick("lower", "trim"), create(type, childDepth));
        }
        return type.equals("date") ? create(type, 0) : createNumber(type, childDepth);
    }
  }

  private ExprNodeDesc createPredicate(int depth) {
    switch (random.nextInt(6)) {
      case 0:
        return Expressions.call(
            pick("and", "or"),
            create("boolean", depth),
            create("boolean", depth),
            create("boolean", 0));
      case 1:
        return Expressions.call("not", create("boolean", depth));
      case 2:
        return Expressions.call(pick("isnull", "isnotnull"), create(pickType(), depth));
      default:
        String type = pickType();
        return Expressions.call(
            pick("=", "<>", "<", "<=", ">", ">=", "<=>"),
            create(type, depth),
            create(
                Arrays.asList(NUMBERS).contains(type) && random.nextBoolean()
                    ? pick(NUMBERS)
                    : type,
                depth));
    }
  }

  private ExprNodeDesc createNumber(String type, int depth) {
    if (random.nextInt(4) == 0) {
      return Expressions.call(
          pick("tinyint", "smallint", "int", "bigint", "double", "abs"), create(type, depth));
    }
    return Expressions.call(
        pick("+", "-", "*", "/", "%"),
        create(type, depth),
        create(random.nextBoolean() ? type : pick(NUMBERS), depth));
  }

  String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static void addType(String type, Object... values) {
    VALUES_BY_TYPE.put(type, Arrays.asList(values));
  }
}
