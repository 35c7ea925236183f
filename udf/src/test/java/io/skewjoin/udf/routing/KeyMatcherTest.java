package io.skewjoin.udf.routing;

import static java.util.Collections.singletonList;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.udf.routing.RouterDesc.Role;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;

class KeyMatcherTest {
  /** The hot column comes last, so it is found only if the size of the first is right. */
  @Property(seed = "1", tries = 100)
  void findsAHotColumnAfterAColumnOfAnyType(
      @ForAll long number, @ForAll String text, @ForAll boolean sortsNullsLast) throws Exception {
    Map<String, Object> valueByType = new LinkedHashMap<>();
    valueByType.put("boolean", number > 0);
    valueByType.put("tinyint", (byte) number);
    valueByType.put("smallint", (short) number);
    valueByType.put("bigint", number);
    valueByType.put("float", number + 0.5f);
    valueByType.put("double", number + 0.5);
    valueByType.put("decimal(38,10)", HiveDecimal.create(BigDecimal.valueOf(number, 7)));
    valueByType.put("string", text);
    valueByType.put("char(9)", new HiveChar(text, 9));
    valueByType.put("varchar(9)", new HiveVarchar(text, 9));
    valueByType.put("binary", new byte[] {0, 1, (byte) number});
    valueByType.put("date", Date.ofEpochDay((short) number));
    valueByType.put("timestamp", Timestamp.ofEpochSecond(number % 1_000_000_000, 1));
    valueByType.put(
        "timestamp with local time zone",
        new TimestampTZ(number % 1_000_000_000, 1, ZoneOffset.UTC));
    valueByType.put("interval_year_month", new HiveIntervalYearMonth((int) number));
    valueByType.put("interval_day_time", new HiveIntervalDayTime(number % 1_000_000_000, 0));

    for (Map.Entry<String, Object> first : valueByType.entrySet()) {
      List<String> types = Arrays.asList(first.getKey(), "int");
      RouterDesc router = createDesc(types, sortsNullsLast ? "zz" : "aa", 7);
      KeyMatcher matcher = new KeyMatcher(router);
      assertThat(matcher.findHotKey(TestRouters.serializeKey(router, types, first.getValue(), 7)))
          .as(first.getKey())
          .isZero();
      assertThat(matcher.canMatch()).isTrue();
      assertThat(matcher.findHotKey(TestRouters.serializeKey(router, types, first.getValue(), 8)))
          .isEqualTo(RouterInput.COLD);
      assertThat(matcher.findHotKey(TestRouters.serializeKey(router, types, null, 7))).isZero();
      assertThat(matcher.canMatch()).isFalse();
    }
  }

  @Property(seed = "1")
  void findsNullInEitherNullOrder(@ForAll boolean sortsNullsLast) throws Exception {
    List<String> types = Arrays.asList("string", "int");
    RouterDesc router = createDesc(types, sortsNullsLast ? "zz" : "aa", null);
    assertThat(
            new KeyMatcher(router).findHotKey(TestRouters.serializeKey(router, types, "x", null)))
        .isZero();
    assertThat(new KeyMatcher(router).findHotKey(TestRouters.serializeKey(router, types, "x", 0)))
        .isEqualTo(RouterInput.COLD);
  }

  @Example
  void leavesAKeyWithZeroOrNaNCold() throws Exception {
    for (Object value : new Object[] {0.0, -0.0, Double.NaN, 0f, -0f, Float.NaN}) {
      List<String> types = Arrays.asList(value instanceof Float ? "float" : "double", "int");
      RouterDesc router = createDesc(types, "aa", 7);
      assertThat(
              new KeyMatcher(router).findHotKey(TestRouters.serializeKey(router, types, value, 7)))
          .isEqualTo(RouterInput.COLD);
    }
  }

  private static RouterDesc createDesc(List<String> types, String nullOrder, Integer hotValue) {
    byte[] hotKey =
        KeyEncoding.encode(
            new Object[] {hotValue}, TestRouters.getInspectors(singletonList("int")));
    return TestRouters.createDesc(
        Role.BUILD,
        new RoutingTable(new byte[][] {hotKey}, new int[] {1}, new long[] {0}),
        types,
        nullOrder,
        new boolean[] {false, true});
  }
}
