package io.skewjoin.hooks.hint;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.Literal;
import io.skewjoin.udf.counting.KeyCounter;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HintCommentTest {
  private static final String[] TYPES = {
    "tinyint",
    "bigint",
    "double",
    "decimal(5,2)",
    "char(2)",
    "date",
    "timestamp",
    "boolean",
    "binary",
    "array<int>"
  };

  @Provide
  Arbitrary<String> nearlyHints() {
    Arbitrary<String> token =
        Arbitraries.oneOf(
            Arbitraries.of(
                "skewjoin",
                "(",
                "(",
                ")",
                ")",
                ")))",
                ",",
                "a",
                "`",
                "'",
                "\"",
                "\\",
                "\\u",
                "-",
                "1",
                "1e",
                ".",
                "X",
                "'0'",
                "NULL",
                "'2020-1-",
                " ",
                "\r\n"),
            Arbitraries.strings().all().ofMaxLength(3));
    Arbitrary<String> tail = token.list().ofMaxSize(10).map(tokens -> String.join("", tokens));
    return Arbitraries.of("%s", "skewjoin(%s)", "skewjoin(a(k)((%s)))", "skewjoin(a(k)(('%s')))")
        .flatMap(frame -> tail.map(text -> frame.replace("%s", text)));
  }

  @Property(seed = "1", tries = 20_000)
  void anyTextGivesHintsOrAClearError(@ForAll("nearlyHints") String text, @ForAll int type) {
    try {
      for (ParsedHint hint : new HintComment(text).hints) {
        for (List<Literal> tuple : hint.values) {
          assertThat(tuple).hasSameSizeAs(hint.columns);
          tuple
              .get(0)
              .as(
                  TypeInfoUtils.getTypeInfoFromTypeString(TYPES[Math.floorMod(type, TYPES.length)]),
                  "k");
        }
      }
    } catch (HintException e) {
      assertThat(e.getMessage())
          .startsWith("skewjoin: ")
          .doesNotContain("\n", "\r")
          .hasSizeLessThan(400);
    }
  }

  @Property(seed = "2", tries = 1000)
  void numbersSurviveAnySpacing(
      @ForAll @Size(min = 1, max = 5) List<Long> keys, @ForAll("blanks") String blank)
      throws HintException {
    String text =
        keys.stream()
            .map(key -> "( " + key + " )")
            .collect(joining(" , ", " SkewJoin ( `A` ( k ) ( ", " ) ) "));
    ParsedHint hint = new HintComment(text.replace(" ", blank)).hints.get(0);
    assertThat(hint.alias).isEqualTo("a");
    for (int i = 0; i < keys.size(); i++) {
      assertThat(hint.values.get(i).get(0).as(TypeInfoFactory.longTypeInfo, "k"))
          .isEqualTo(new LongWritable(keys.get(i)));
    }
  }

  @Provide
  Arbitrary<String> blanks() {
    return Arbitraries.of("", " ", "\t", "\r\n", "\u00a0", "\u200b");
  }

  @Property(seed = "3", tries = 2000)
  void aReportedKeyCanBePastedIntoAHint(@ForAll String key) throws HintException {
    KeyCounter counter =
        new KeyCounter(
            Collections.singletonList(
                PrimitiveObjectInspectorFactory.writableStringObjectInspector),
            1);
    counter.add(new Object[] {new Text(key)});
    ParsedHint hint =
        new HintComment("skewjoin(a(k)(" + counter.top().get(0).hintText() + "))").hints.get(0);
    assertThat(hint.values.get(0).get(0).as(TypeInfoFactory.stringTypeInfo, "k"))
        .isEqualTo(new Text(key));
  }

  @Test
  void otherHintsAreKept() throws HintException {
    HintComment comment =
        new HintComment(
            " mapjoin(`)`, skewjoin) skewjoin(a, b(k)), semi(c, 'x)', (1)) no_skewjoin");
    assertThat(comment.otherHints).containsExactly("mapjoin(`)`, skewjoin)", "semi(c, 'x)', (1))");
    assertThat(comment.hints.stream().map(hint -> hint.alias).collect(toList()))
        .containsExactly("a", "b");
    assertThat(comment.exempts).isTrue();
  }

  @Timeout(10)
  @ParameterizedTest
  @ValueSource(strings = {"(", "1", "'", "\\", " ", "1,", "1e9"})
  void longTextIsRefusedQuickly(String token) {
    for (int length : new int[] {HintComment.MAX_LENGTH - 100, HintComment.MAX_LENGTH + 100}) {
      String text = "skewjoin(a(k)((" + StringUtils.repeat(token, length / token.length()) + ")))";
      assertThatThrownBy(
              () ->
                  new HintComment(text)
                      .hints
                      .get(0)
                      .values
                      .get(0)
                      .get(0)
                      .as(TypeInfoFactory.intTypeInfo, "k"))
          .isInstanceOf(HintException.class)
          .matches(
              error ->
                  error.getMessage().contains("the limit is 4000000")
                      == length > HintComment.MAX_LENGTH);
    }
  }

  @Test
  void takesAHundredHintsAndNoMore() throws HintException {
    String hundred =
        IntStream.range(0, 100).mapToObj(n -> "skewjoin(t" + n + ")").collect(joining(", "));
    assertThat(new HintComment(hundred).hints).hasSize(100);
    assertThatThrownBy(() -> new HintComment(hundred + ", skewjoin(a)"))
        .hasMessageContaining("more than 100 hints");
  }
}
