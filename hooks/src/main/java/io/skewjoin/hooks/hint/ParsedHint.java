package io.skewjoin.hooks.hint;

import io.skewjoin.optimizer.hint.Literal;
import java.util.List;

/** One {@code skewjoin(alias(columns)(values))} as it was written. */
final class ParsedHint {
  final String alias;
  final List<String> columns;
  final List<List<Literal>> values;

  ParsedHint(String alias, List<String> columns, List<List<Literal>> values) {
    this.alias = alias;
    this.columns = columns;
    this.values = values;
  }
}
