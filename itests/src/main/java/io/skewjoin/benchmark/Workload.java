package io.skewjoin.benchmark;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One file of benchmark/workloads. A line {@code -- @name} starts a section, and {@code ${name}}
 * stands for its text. benchmark/join.sql explains the sections.
 */
public final class Workload {
  private static final Pattern SECTION = Pattern.compile("-- @(\\S+)(.*)");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}]+)}");
  private static final String CONTENDER = "contender.";
  private static final Path DIRECTORY =
      Paths.get(URI.create(Workload.class.getResource("/benchmark/workloads").toString()));

  private final Map<String, String> sections = new LinkedHashMap<>();
  private final String name;
  private final BigDecimal scale;
  private final Tables tables;

  public Workload(String name, BigDecimal scale, Tables tables) throws IOException {
    read(name);
    this.name = Paths.get(name).getFileName().toString();
    this.scale = scale.multiply(new BigDecimal(section("size"))).stripTrailingZeros();
    this.tables = tables;
  }

  static List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(DIRECTORY)) {
      return files
          .map(file -> file.getFileName().toString().replace(".sql", ""))
          .sorted()
          .collect(toList());
    }
  }

  String name() {
    return name;
  }

  List<String> contenders() {
    return sections.keySet().stream()
        .filter(key -> key.startsWith(CONTENDER) && !section(key).isEmpty())
        .map(key -> key.substring(CONTENDER.length()))
        .collect(toList());
  }

  /** The statement that is timed for a contender. */
  public String query(String contender) throws IOException, SQLException {
    List<String> statements = statements(contender);
    return statements.get(statements.size() - 1);
  }

  /** The statements that run before it. */
  String[] preparation(String contender) throws IOException, SQLException {
    List<String> statements = statements(contender);
    return statements.subList(0, statements.size() - 1).toArray(new String[0]);
  }

  private List<String> statements(String contender) throws IOException, SQLException {
    return Arrays.stream((text("before") + ";" + text(CONTENDER + contender)).split(";", -1))
        .map(String::trim)
        .filter(statement -> !statement.isEmpty())
        .collect(toList());
  }

  /** A section with its references filled in. Naming a table creates it. */
  public String text(String key) throws IOException, SQLException {
    if (key.equals("scale")) {
      return scale.toPlainString();
    }
    if (key.startsWith("rows.")) {
      return Long.toString(scale.multiply(new BigDecimal(section(key))).longValue());
    }
    if (key.startsWith("sequence.")) {
      return tables.sequence(Long.parseLong(text(key.replace("sequence.", "rows."))));
    }
    if (sections.containsKey("table." + key)) {
      return tables.create(
          key, text("table." + key), text("format"), Boolean.parseBoolean(text("statistics")));
    }
    StringBuffer text = new StringBuffer();
    Matcher reference = REFERENCE.matcher(section(key));
    while (reference.find()) {
      reference.appendReplacement(text, Matcher.quoteReplacement(text(reference.group(1))));
    }
    return reference.appendTail(text).toString();
  }

  private String section(String key) {
    String text = sections.get(key);
    if (text == null) {
      throw new IllegalArgumentException("The workload has no section @" + key);
    }
    return text.trim();
  }

  private void read(String file) throws IOException {
    String key = "";
    for (String line : Files.readAllLines(DIRECTORY.resolve(file + ".sql"))) {
      Matcher start = SECTION.matcher(line);
      if (start.matches()) {
        key = start.group(1);
        sections.put(key, start.group(2));
        if (key.equals("extends")) {
          read(section(key));
        }
      } else if (!line.startsWith("--")) {
        sections.merge(key, "\n" + line, String::concat);
      }
    }
  }
}
