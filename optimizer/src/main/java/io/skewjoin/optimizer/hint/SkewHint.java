package io.skewjoin.optimizer.hint;

import java.util.List;

/** One {@code skewjoin(alias(columns)(values))}, with its names looked up. */
public final class SkewHint {
  private final String alias;
  private final Relation relation;
  private final List<Column> columns;
  private final List<List<Literal>> values;

  public SkewHint(
      String alias, Relation relation, List<Column> columns, List<List<Literal>> values) {
    this.alias = alias;
    this.relation = relation;
    this.columns = columns;
    this.values = values;
  }

  public String alias() {
    return alias;
  }

  public Relation relation() {
    return relation;
  }

  /** Empty if the hint names none. */
  public List<Column> columns() {
    return columns;
  }

  /** One literal for each column in each tuple. Empty if the hot keys are to be found. */
  public List<List<Literal>> values() {
    return values;
  }

  @Override
  public String toString() {
    return "skewjoin(" + HintException.shorten(alias) + ")";
  }
}
