package io.skewjoin.optimizer.hint;

import org.apache.hadoop.hive.ql.parse.SemanticException;

/** A mistake in a hint or a setting. It fails the statement before anything runs. */
public final class HintException extends SemanticException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_QUOTED_LENGTH = 80;

  private final String problem;

  public HintException(String problem) {
    super("skewjoin: " + problem);
    this.problem = problem;
  }

  /** The message without its prefix. */
  public String getProblem() {
    return problem;
  }

  /** Makes a user's text fit on one line of a message or a log. */
  public static String shorten(String text) {
    String head =
        text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
    return head.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
  }
}
