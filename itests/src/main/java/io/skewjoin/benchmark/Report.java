package io.skewjoin.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skewjoin.server.TaskAttempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The benchmark's output directory: results.md, and each workload's chart, plans and tasks. */
final class Report {
  private final Path directory;
  private final StringBuilder markdown;

  Report(Path directory, String setting) throws IOException {
    this.directory = Files.createDirectories(directory);
    this.markdown =
        new StringBuilder("# Benchmark\n\n" + setting + "\n\n")
            .append("Medians. In brackets: the first row's value divided by this one.\n");
  }

  void add(String workload, Map<String, List<Run>> runs, List<String> problems) throws IOException {
    StringBuilder section = new StringBuilder("\n## " + workload + "\n\n" + table(runs));
    problems.forEach(problem -> section.append("\n**" + problem + "**\n"));
    System.out.println(section);
    write("results.md", markdown.append(section).toString());
    write(workload + ".tasks.csv", tasks(runs));
    List<Run> before = runs.get("stock");
    List<Run> after = runs.getOrDefault("hint", runs.get("values"));
    if (before != null && after != null && !before.get(0).tasks.isEmpty()) {
      write(workload + ".svg", LoadChart.draw(before.get(0), after.get(0)));
    }
  }

  void write(String name, String text) throws IOException {
    Files.write(directory.resolve(name), text.getBytes(UTF_8));
  }

  private static String table(Map<String, List<Run>> runs) {
    StringBuilder table = new StringBuilder("| Contender |");
    StringBuilder rule = new StringBuilder("|---|");
    for (Metric metric : Metric.values()) {
      table.append(" " + metric.title + " |");
      rule.append("--:|");
    }
    table.append("\n" + rule + "\n");
    List<List<Run>> rows = new ArrayList<>(runs.values());
    runs.forEach(
        (contender, own) -> {
          table.append("| " + contender + " |");
          for (Metric metric : Metric.values()) {
            table.append(" " + cell(metric, metric.median(own), metric.median(rows.get(0))) + " |");
          }
          table.append("\n");
        });
    return table.toString();
  }

  private static String cell(Metric metric, double value, double baseline) {
    if (Double.isNaN(value)) {
      return "n/a";
    }
    double ratio = baseline / value;
    return metric.format(value)
        + (ratio < 1000 ? String.format(Locale.ROOT, " (%.2fx)", ratio) : "");
  }

  private static String tasks(Map<String, List<Run>> runs) {
    StringBuilder csv = new StringBuilder("contender,run," + TaskAttempt.HEADER + "\n");
    runs.forEach(
        (contender, own) -> {
          for (int run = 0; run < own.size(); run++) {
            for (TaskAttempt task : own.get(run).tasks) {
              csv.append(contender + "," + (run + 1) + "," + task.toCsv() + "\n");
            }
          }
        });
    return csv.toString();
  }
}
