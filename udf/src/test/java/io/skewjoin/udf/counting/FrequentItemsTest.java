package io.skewjoin.udf.counting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;

final class FrequentItemsTest {
  private static final int LONGEST_ITEM = 8;

  /** The streams of up to five tasks, each with a few common items among many rare ones. */
  @Provide
  Arbitrary<List<List<String>>> tasks() {
    Arbitrary<String> common = Arbitraries.of("", "a", "b", "longest!");
    Arbitrary<String> rare =
        Arbitraries.strings().withCharRange('a', 'f').ofMaxLength(LONGEST_ITEM);
    return Arbitraries.oneOf(common, rare).list().ofMaxSize(300).list().ofMaxSize(5);
  }

  @Property(seed = "1", tries = 300)
  void boundsHoldWhateverIsEvicted(
      @ForAll("tasks") List<List<String>> tasks,
      @ForAll @IntRange(min = 1, max = 4) int resultCount,
      @ForAll @IntRange(min = 8, max = 64) int maxItems,
      @ForAll @IntRange(min = 2 * LONGEST_ITEM, max = 600) int maxBytes)
      throws IOException {
    FrequentItems merged = count(tasks, resultCount, maxItems, maxBytes);
    Map<String, Long> truth = trueCounts(tasks);
    long total = tasks.stream().mapToLong(List::size).sum();
    int itemsThatFit = Math.min(maxItems, maxBytes / LONGEST_ITEM);
    assertThat(merged.maxError()).isLessThanOrEqualTo(total / (itemsThatFit / 2));
    assertThat(merged.memory()).isLessThanOrEqualTo(merged.getMaxMemory(LONGEST_ITEM));

    long last = Long.MAX_VALUE;
    List<FrequentItem> top = merged.top();
    for (FrequentItem item : top) {
      assertThat(truth.remove(new String(item.bytes(), UTF_8)))
          .isBetween(item.count(), item.count() + item.maxError());
      assertThat(item.maxError()).isLessThanOrEqualTo(merged.maxError());
      assertThat(item.count()).isLessThanOrEqualTo(last);
      last = item.count();
    }
    long leftOutLimit = (top.size() < resultCount ? 0 : last) + merged.maxError();
    assertThat(truth.values()).allMatch(count -> count <= leftOutLimit);
  }

  @Property(seed = "2", tries = 100)
  void isExactAndOrderedWhileItemsFit(@ForAll("tasks") List<List<String>> tasks)
      throws IOException {
    assertThat(count(tasks, 50, 2000, 1 << 16).top())
        .map(item -> new String(item.bytes(), UTF_8) + "=" + item.count() + "+" + item.maxError())
        .containsExactly(
            trueCounts(tasks).entrySet().stream()
                .sorted(
                    Map.Entry.<String, Long>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(50)
                .map(entry -> entry + "+0")
                .toArray(String[]::new));
  }

  @Property(seed = "3", tries = 50)
  void reportsTheRequestedNumberOfUniqueItems(@ForAll @IntRange(min = 8, max = 100) int unique) {
    FrequentItems counter = new FrequentItems(8, 16, 1000);
    for (int item = 0; item < unique; item++) {
      counter.add(new byte[] {(byte) item}, 1);
    }
    assertThat(counter.top()).hasSize(8);
  }

  @Example
  void longItemsStayWithinTheByteLimit() {
    FrequentItems counter = new FrequentItems(1, 1 << 15, 1 << 16);
    byte[] item = new byte[4000];
    for (int row = 0; row < 5000; row++) {
      Arrays.fill(item, (byte) (row % 2 == 0 ? 0 : row));
      counter.add(item, item.length);
    }
    assertThat(counter.memory()).isLessThan((1 << 16) + 2000);
    assertThat(counter.top().get(0).count()).isEqualTo(2500);
  }

  private static FrequentItems count(
      List<List<String>> tasks, int resultCount, int maxItems, int maxBytes) throws IOException {
    FrequentItems merged = new FrequentItems(resultCount, maxItems, maxBytes);
    for (List<String> task : tasks) {
      FrequentItems counter = new FrequentItems(resultCount, maxItems, maxBytes);
      task.forEach(item -> counter.add(item.getBytes(UTF_8), item.length()));
      DataOutputBuffer output = new DataOutputBuffer();
      counter.write(output);
      DataInputBuffer input = new DataInputBuffer();
      input.reset(output.getData(), output.getLength());
      merged.merge(input);
    }
    return merged;
  }

  private static Map<String, Long> trueCounts(List<List<String>> tasks) {
    Map<String, Long> counts = new HashMap<>();
    tasks.forEach(task -> task.forEach(item -> counts.merge(item, 1L, Long::sum)));
    return counts;
  }
}
