package io.skewjoin.optimizer.hint;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** A column of a table, subquery, CTE or view, and the table columns it is made from. */
public final class Column {
  private final String name;
  private final Set<String> sources;
  private final @Nullable TypeInfo type;
  private final boolean plain;

  private Column(String name, Set<String> sources, @Nullable TypeInfo type, boolean plain) {
    this.name = name;
    this.sources = sources;
    this.type = type;
    this.plain = plain;
  }

  public static Column ofTable(String table, String name, TypeInfo type) {
    return new Column(name, Collections.singleton(source(table, name)), type, true);
  }

  public static Column computedFrom(String name, Iterable<Column> inputs) {
    Set<String> sources = new HashSet<>();
    inputs.forEach(input -> sources.addAll(input.sources));
    return new Column(name, sources, null, false);
  }

  /** How {@link #sources} names a table's column. */
  public static String source(String table, String column) {
    return table + "." + column;
  }

  public Column renamed(String newName) {
    return new Column(newName, sources, type, plain);
  }

  /** This column of a view's query, with the name and type that the view gives it. */
  public Column declaredAs(Column declared) {
    return new Column(declared.name, sources, declared.type, plain);
  }

  /** This column, which may also be read from a temporary table that holds it. */
  Column alsoStoredIn(String table) {
    Set<String> both = new HashSet<>(sources);
    both.add(source(table, name));
    return new Column(name, both, type, plain);
  }

  /** The column of a UNION whose branches give this one and the other. */
  public Column union(Column other) {
    Set<String> both = new HashSet<>(sources);
    both.addAll(other.sources);
    boolean sameType = type != null && type.equals(other.type);
    return new Column(name, both, sameType ? type : null, sameType && plain && other.plain);
  }

  public String name() {
    return name;
  }

  public Set<String> sources() {
    return sources;
  }

  /** Null if only Hive's analysis can tell. */
  public @Nullable TypeInfo type() {
    return type;
  }

  /** Whether its values are those of its sources, unchanged. */
  public boolean isPlain() {
    return plain;
  }
}
