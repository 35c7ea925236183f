package io.skewjoin.optimizer.rule;

import java.util.Locale;

/** A {@link SkipReason} with its detail. */
public final class Skip {
  public final SkipReason reason;
  private final String detail;

  Skip(SkipReason reason) {
    this(reason, "");
  }

  Skip(SkipReason reason, String detail) {
    this.reason = reason;
    this.detail = detail;
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, reason.template, detail);
  }
}
