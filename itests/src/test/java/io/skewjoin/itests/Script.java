package io.skewjoin.itests;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One statement of a SQL file, with the comments above it. */
final class Script {
  private static final Pattern STATEMENT =
      Pattern.compile("(?s)\\s*((?:--[^\n]*\n\\s*)*)(.*?);[ \t]*(?:\n|$)");

  final String comments;
  final String sql;

  private Script(String comments, String sql) {
    this.comments = comments;
    this.sql = sql;
  }

  static List<Script> statementsOf(String text) {
    List<Script> statements = new ArrayList<>();
    for (Matcher next = STATEMENT.matcher(text); next.find(); ) {
      statements.add(new Script(next.group(1), next.group(2)));
    }
    return statements;
  }

  /** The text of each comment line of the form {@code -- name: text}. */
  List<String> expected(String name) {
    List<String> values = new ArrayList<>();
    for (Matcher line = Pattern.compile("(?m)^-- " + name + ": (.*)$").matcher(comments);
        line.find(); ) {
      values.add(line.group(1));
    }
    return values;
  }
}
