package io.skewjoin.udf.counting;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.getPrimitiveJavaObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.getPrimitiveWritableObjectInspector;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.Text;

final class KeyCounterTest {
  @Example
  void equalKeysCountAsOne() {
    assertThat(top("double", 0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1L), 1e10))
        .containsExactly("(0.0) x 2", "('NaN') x 2", "(1.0E10) x 1");
    assertThat(top("float", -0.0f, 0.0f, Float.NEGATIVE_INFINITY))
        .containsExactly("(0.0) x 2", "('-Infinity') x 1");
    assertThat(top("char(3)", new HiveChar("a", 3), new HiveChar("a ", 2)))
        .containsExactly("('a') x 2");
    assertThat(top("decimal(5,2)", HiveDecimal.create("1.50"), HiveDecimal.create("1.5")))
        .containsExactly("(1.5) x 2");
  }

  @Example
  void theWidestValueOfEachTypeIsWithinItsBound() {
    String digits = String.join("", Collections.nCopies(38, "9"));
    assertWithinBound("decimal(38,0)", HiveDecimal.create("-" + digits));
    assertWithinBound("varchar(2)", new HiveVarchar("\ud83d\ude00\ud83d\ude00", 2));
    assertWithinBound("timestamp", Timestamp.valueOf("9999-12-31 23:59:59.999999999"));
    assertWithinBound(
        "interval_day_time", HiveIntervalDayTime.valueOf("-99999 23:59:59.999999999"));
  }

  private static void assertWithinBound(String type, Object value) {
    KeyCodec codec =
        new KeyCodec(
            Collections.singletonList(
                getPrimitiveJavaObjectInspector(TypeInfoFactory.getPrimitiveTypeInfo(type))));
    assertThat((long) codec.encode(new Object[] {value}).getLength())
        .as(type)
        .isLessThanOrEqualTo(codec.getMaxKeyBytes());
  }

  @Example
  void tiesAreInKeyOrderWithNullFirst() {
    assertThat(top("int", 3, -1, null, 256))
        .containsExactly("(NULL) x 1", "(-1) x 1", "(3) x 1", "(256) x 1");
    assertThat(top("string", "a ", "a", "", null))
        .containsExactly("(NULL) x 1", "('') x 1", "('a') x 1", "('a ') x 1");
  }

  @Example
  void columnsDoNotRunTogetherAndObjectsMayBeReused() {
    PrimitiveObjectInspector string =
        getPrimitiveWritableObjectInspector(TypeInfoFactory.stringTypeInfo);
    KeyCounter counter = new KeyCounter(Collections.nCopies(2, string), 5);
    Text[] key = {new Text("ab"), new Text("c")};
    counter.add(key);
    key[0].set("a");
    key[1].set("bc");
    counter.add(key);
    assertThat(counter.top())
        .map(FrequentKey::hintText)
        .containsExactly("('a', 'bc')", "('ab', 'c')");
  }

  @Example
  void oversizedKeysCountOnlyTowardsTheTotal() {
    KeyCounter counter = counter("binary", new byte[KeyCounter.MAX_KEY_BYTES], new byte[] {10, -1});
    assertThat(counter.total()).isEqualTo(2);
    assertThat(counter.oversized()).isEqualTo(1);
    assertThat(counter.top()).map(FrequentKey::hintText).containsExactly("(X'0aff')");
  }

  @Property(seed = "4", tries = 300)
  void hintTextIsSafeInACommentAndReadsBack(
      @ForAll
          @CharRange(to = 0x17f)
          @Chars({'*', '/', ';', '$', '{', '-', '\'', '"', '`', '\\', '\n', 0x2028})
          String value) {
    String text = counter("string", value).top().get(0).hintText();
    assertThat(text)
        .matches("\\('([ -~&&[^'\"`\\\\*;$]]|\\\\u[0-9a-f]{4})*+'\\)")
        .doesNotContain("--");
    assertThat(BaseSemanticAnalyzer.unescapeSQLString(text.substring(1, text.length() - 1)))
        .isEqualTo(value);
  }

  private static List<String> top(String type, Object... values) {
    List<String> top = new ArrayList<>();
    counter(type, values).top().forEach(key -> top.add(key.toString()));
    return top;
  }

  private static KeyCounter counter(String type, Object... values) {
    PrimitiveObjectInspector inspector =
        getPrimitiveJavaObjectInspector(TypeInfoFactory.getPrimitiveTypeInfo(type));
    KeyCounter counter = new KeyCounter(Collections.singletonList(inspector), 10);
    for (Object value : values) {
      counter.add(new Object[] {value});
    }
    return counter;
  }
}
