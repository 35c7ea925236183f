package io.skewjoin.hooks.hint;

import io.skewjoin.optimizer.hint.HintException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** A position in a hint's text. It skips white space before all that it reads. */
final class Cursor {
  private static final String FORMS =
      "write skewjoin(a), skewjoin(a(c0, c1)) or skewjoin(a(c0, c1)((1, 'x'), (2, 'y')))";

  private final String text;
  private int position;

  Cursor(String text) {
    this.text = text;
  }

  int position() {
    while (position < text.length() && isBlank(text.charAt(position))) {
      position++;
    }
    return position;
  }

  boolean atEnd() {
    return position() == text.length();
  }

  boolean isAt(char expected) {
    return !atEnd() && text.charAt(position) == expected;
  }

  boolean take(char expected) {
    boolean found = isAt(expected);
    position += found ? 1 : 0;
    return found;
  }

  @Nullable
  String take(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(position(), text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    position = matcher.end();
    return matcher.group();
  }

  void expect(char expected, String description) throws HintException {
    if (!take(expected)) {
      throw expected(description);
    }
  }

  /** A string or a name in backticks, with its quotes; null if none starts here. */
  @Nullable
  String takeQuoted(char quote) throws HintException {
    if (!isAt(quote)) {
      return null;
    }
    int start = position;
    for (int end = start + 1; end < text.length(); end++) {
      char next = text.charAt(end);
      boolean escapes = quote == '`' ? text.startsWith("``", end) : next == '\\';
      if (escapes) {
        end++;
      } else if (next == quote) {
        position = end + 1;
        return since(start);
      }
    }
    throw expected("a closing " + quote + " for the text");
  }

  void skipCharacter() {
    position++;
  }

  String since(int start) {
    return text.substring(start, position);
  }

  HintException expected(String description) {
    String found =
        atEnd()
            ? "the end of the hint"
            : "'" + HintException.shorten(text.substring(position)).trim() + "'";
    String before = text.substring(Math.max(0, position - 40), position).trim();
    return new HintException(
        String.format(
            "expected %s after '%s', but found %s; %s",
            description, HintException.shorten(before), found, FORMS));
  }

  /** Text pasted from a web page has no-break and zero-width spaces. */
  private static boolean isBlank(char character) {
    return Character.isWhitespace(character)
        || Character.isSpaceChar(character)
        || Character.getType(character) == Character.FORMAT;
  }
}
