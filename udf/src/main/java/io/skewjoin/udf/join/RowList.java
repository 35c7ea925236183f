package io.skewjoin.udf.join;

import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.exec.persistence.AbstractRowContainer;

/** One side's rows for one key, as Hive's join algorithm reads them. */
final class RowList
    implements AbstractRowContainer<List<Object>>, AbstractRowContainer.RowIterator<List<Object>> {
  private final List<List<Object>> rows = new ArrayList<>(1);
  private int nextIndex;

  /** The bitwise AND of the rows' filter tags: the sides for which every row fails ON. */
  short filterTags = -1;

  @Override
  public RowIterator<List<Object>> rowIter() {
    return this;
  }

  @Override
  public @Nullable List<Object> first() {
    nextIndex = 0;
    return next();
  }

  @Override
  public @Nullable List<Object> next() {
    return nextIndex < rows.size() ? rows.get(nextIndex++) : null;
  }

  @Override
  public void addRow(List<Object> row) {
    rows.add(row);
  }

  @Override
  public boolean hasRows() {
    return !rows.isEmpty();
  }

  @Override
  public boolean isSingleRow() {
    return rows.size() == 1;
  }

  @Override
  public int rowCount() {
    return rows.size();
  }

  @Override
  public void clearRows() {
    rows.clear();
    filterTags = -1;
  }
}
