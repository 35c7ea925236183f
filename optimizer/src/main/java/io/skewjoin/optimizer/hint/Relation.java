package io.skewjoin.optimizer.hint;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** What an alias stands for: its columns, and the tables under it. */
public final class Relation {

  private final List<Column> columns;
  private final Map<String, Column> columnByName = new HashMap<>();
  private final List<Scan> scans;
  private final boolean complete;

  /** If not {@code complete}, the relation may have columns that only Hive's analysis finds. */
  public Relation(List<Column> columns, List<Scan> scans, boolean complete) {
    this.columns = columns;
    columns.forEach(
        column -> columnByName.putIfAbsent(column.name().toLowerCase(Locale.ROOT), column));
    this.scans = scans;
    this.complete = complete;
  }

  public static List<Column> columnsOf(Table table) {
    return table.getAllCols().stream()
        .map(
            field ->
                Column.ofTable(
                    table.getTableName(),
                    field.getName(),
                    TypeInfoUtils.getTypeInfoFromTypeString(field.getType())))
        .collect(toList());
  }

  /** The UNION, INTERSECT or EXCEPT of this relation and the other. */
  public Relation union(Relation other) {
    List<Column> merged = new ArrayList<>(columns);
    for (int i = 0; i < Math.min(columns.size(), other.columns.size()); i++) {
      merged.set(i, columns.get(i).union(other.columns.get(i)));
    }
    return new Relation(merged, withScans(other.scans), complete);
  }

  public Relation alsoStoredAs(String table, String alias) {
    return new Relation(
        columns.stream().map(column -> column.alsoStoredIn(table)).collect(toList()),
        withScans(Collections.singletonList(new Scan(table, alias))),
        complete);
  }

  private List<Scan> withScans(List<Scan> more) {
    List<Scan> all = new ArrayList<>(scans);
    all.addAll(more);
    return all;
  }

  public List<Column> columns() {
    return columns;
  }

  public Optional<Column> column(String name) {
    return Optional.ofNullable(columnByName.get(name.toLowerCase(Locale.ROOT)));
  }

  /** The number of scans, columns and columns' sources that it holds. */
  public long size() {
    return scans.size() + columns.stream().mapToLong(column -> 1L + column.sources().size()).sum();
  }

  public List<Scan> scans() {
    return scans;
  }

  public boolean isComplete() {
    return complete;
  }
}
