package io.skewjoin.hooks.hint;

import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.Literal;
import io.skewjoin.optimizer.hint.Literal.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;

/**
 * The text of one hint comment, parsed into the plug-in's hints and the rest.
 *
 * <pre>
 * comment := (hint [","])*
 * hint    := "skewjoin" "(" target ("," target)* ")" | "no_skewjoin" | another hint
 * target  := name ["(" name ("," name)* ")" ["(" tuple ("," tuple)* ")"]]
 * tuple   := "(" value ("," value)* ")" | value
 * </pre>
 */
final class HintComment {
  static final int MAX_LENGTH = 4_000_000;
  static final int MAX_TUPLES = 100_000;
  static final int MAX_HINTS = 100;

  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]++");
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?+\\d++)?+");
  private static final Pattern TYPE_SUFFIX = Pattern.compile("(?i)(?:BD|[LSYDF])\\b");
  private static final Pattern KEYWORD = Pattern.compile("(?i)(?:NULL|TRUE|FALSE)\\b");
  private static final Pattern STRING_PREFIX =
      Pattern.compile("(?i)(?:X|DATE|TIMESTAMP)(?=\\s*+['\"])");

  final List<ParsedHint> hints = new ArrayList<>();
  final List<String> otherHints = new ArrayList<>();
  boolean exempts;
  boolean hasSkewHint;

  private final Cursor cursor;
  private final boolean parsesArguments;

  HintComment(String text) throws HintException {
    this(text, true);
  }

  /** Parses the hints' names and skips their arguments, so {@link #hints} stays empty. */
  static HintComment scan(String text) throws HintException {
    return new HintComment(text, false);
  }

  private HintComment(String text, boolean parsesArguments) throws HintException {
    this.parsesArguments = parsesArguments;
    if (text.length() > MAX_LENGTH) {
      throw new HintException(
          "the hint has " + text.length() + " characters; the limit is " + MAX_LENGTH);
    }
    cursor = new Cursor(text);
    while (!cursor.atEnd()) {
      parseHint();
      cursor.take(',');
    }
  }

  private void parseHint() throws HintException {
    int start = cursor.position();
    String name = cursor.take(WORD);
    if (name == null) {
      throw cursor.expected("the name of a hint");
    }
    if (name.equalsIgnoreCase("skewjoin")) {
      hasSkewHint = true;
      if (parsesArguments) {
        parseTargets();
      } else {
        skipArguments();
      }
    } else if (name.equalsIgnoreCase("no_skewjoin")) {
      exempts = true;
      if (cursor.take('(')) {
        cursor.expect(')', "')', since no_skewjoin takes no alias,");
      }
    } else {
      skipArguments();
      otherHints.add(cursor.since(start).trim());
    }
  }

  private void parseTargets() throws HintException {
    cursor.expect('(', "'(' and an alias");
    do {
      hints.add(parseTarget());
      if (hints.size() > MAX_HINTS) {
        throw new HintException("the comment has more than " + MAX_HINTS + " hints");
      }
    } while (cursor.take(','));
    cursor.expect(')', "')'");
  }

  private ParsedHint parseTarget() throws HintException {
    String alias = parseName("an alias");
    List<String> columns = new ArrayList<>();
    if (cursor.take('(')) {
      do {
        String column = parseName("a column");
        columns.add(column.equals(alias) && cursor.take('.') ? parseName("a column") : column);
      } while (cursor.take(','));
      cursor.expect(')', "',' or ')'");
    }
    boolean hasValues = !columns.isEmpty() && cursor.take('(');
    return new ParsedHint(
        alias, columns, hasValues ? parseTuples(columns.size()) : Collections.emptyList());
  }

  private List<List<Literal>> parseTuples(int width) throws HintException {
    List<List<Literal>> tuples = new ArrayList<>();
    do {
      int start = cursor.position();
      List<Literal> tuple = new ArrayList<>();
      boolean parenthesized = cursor.take('(');
      // Without parentheses, values are one key each for one column, and else all one key.
      do {
        tuple.add(parseValue());
        if (tuple.size() > MAX_TUPLES) {
          throw new HintException(
              "a key has more than " + MAX_TUPLES + " values; write each key in parentheses");
        }
      } while ((parenthesized || width > 1) && cursor.take(','));
      if (parenthesized) {
        cursor.expect(')', "',' or ')'");
      }
      if (tuple.size() != width) {
        throw new HintException(
            String.format(
                Locale.ROOT,
                "the key %s has %d value(s), but the hint names %d column(s); write each key in"
                    + " parentheses, with one value for each column",
                HintException.shorten(cursor.since(start)).trim(),
                tuple.size(),
                width));
      }
      tuples.add(tuple);
      if (tuples.size() > MAX_TUPLES) {
        throw new HintException(
            "the hint lists more than " + MAX_TUPLES + " keys; list the hottest");
      }
    } while (cursor.take(','));
    cursor.expect(')', "',' or ')'");
    return tuples;
  }

  private Literal parseValue() throws HintException {
    int start = cursor.position();
    String keyword = cursor.take(KEYWORD);
    if (keyword != null) {
      Kind kind = keyword.equalsIgnoreCase("NULL") ? Kind.NULL : Kind.TEXT;
      return new Literal(kind, keyword.toLowerCase(Locale.ROOT), keyword);
    }
    Kind kind = "X".equalsIgnoreCase(cursor.take(STRING_PREFIX)) ? Kind.HEX : Kind.TEXT;
    String quoted = takeString();
    if (quoted != null) {
      return new Literal(kind, BaseSemanticAnalyzer.unescapeSQLString(quoted), cursor.since(start));
    }
    String sign = !cursor.take('+') && cursor.take('-') ? "-" : "";
    String number = cursor.take(NUMBER);
    if (number == null) {
      throw cursor.expected("a number, a quoted string, TRUE, FALSE or NULL");
    }
    cursor.take(TYPE_SUFFIX);
    return new Literal(Kind.TEXT, sign + number, cursor.since(start).trim());
  }

  private String parseName(String description) throws HintException {
    String quoted = cursor.takeQuoted('`');
    String name =
        quoted == null
            ? cursor.take(WORD)
            : quoted.substring(1, quoted.length() - 1).replace("``", "`");
    if (name == null) {
      throw cursor.expected(description);
    }
    return name.toLowerCase(Locale.ROOT);
  }

  private @Nullable String takeString() throws HintException {
    return cursor.takeQuoted(cursor.isAt('"') ? '"' : '\'');
  }

  private void skipArguments() throws HintException {
    for (int depth = cursor.take('(') ? 1 : 0; depth > 0; ) {
      if (cursor.atEnd()) {
        throw cursor.expected("')'");
      } else if (cursor.take('(')) {
        depth++;
      } else if (cursor.take(')')) {
        depth--;
      } else if (takeString() == null && cursor.takeQuoted('`') == null) {
        cursor.skipCharacter();
      }
    }
  }
}
