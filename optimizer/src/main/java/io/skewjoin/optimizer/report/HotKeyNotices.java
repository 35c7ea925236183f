package io.skewjoin.optimizer.report;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.rule.Candidate;
import io.skewjoin.optimizer.stats.HotKey;
import java.util.List;
import java.util.Locale;

/** Shows the sampled hot keys of either route. The caller checks that they may be disclosed. */
final class HotKeyNotices {
  private static final int MAX_FRACTIONS_SHOWN = 20;

  private HotKeyNotices() {}

  static void showSampledKeys(Candidate candidate, List<HotKey> keys) {
    List<HotKey> sampled = keys.stream().filter(key -> key.getFraction() > 0).collect(toList());
    if (sampled.isEmpty()) {
      return;
    }
    Notices.showToUserOnly(
        String.format(
            "hot keys of %s: %s",
            HintException.shorten(candidate.alias),
            sampled.stream()
                .limit(MAX_FRACTIONS_SHOWN)
                .map(HotKeyNotices::formatWithFraction)
                .collect(joining(", "))));
    if (!candidate.keys.columnNames.isEmpty()) {
      Notices.showToUserOnly(
          String.format(
              "to list them, write /*+ skewjoin(%s(%s)(%s)) */",
              quoteName(candidate.alias),
              candidate.keys.columnNames.stream()
                  .map(HotKeyNotices::quoteName)
                  .collect(joining(", ")),
              sampled.stream().map(HotKey::getText).collect(joining(", "))));
    }
  }

  private static String formatWithFraction(HotKey key) {
    return String.format(
        Locale.ROOT, "%s %.1f%%", HintException.shorten(key.getText()), 100 * key.getFraction());
  }

  private static String quoteName(String name) {
    return name.matches("\\w+") ? name : "`" + HintException.shorten(name).replace("`", "``") + "`";
  }
}
