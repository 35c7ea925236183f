package io.skewjoin.optimizer.hint;

import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;

/** A table in a FROM clause. Its name and alias are all that survives into the plan. */
public final class Scan {
  private final String table;
  private final String alias;

  public Scan(String table, String alias) {
    this.table = table;
    this.alias = alias;
  }

  /** The table's name without its database, in lower case. */
  public static String tableOf(TableScanOperator operator) {
    return operator.getConf() == null
        ? ""
        : Objects.toString(operator.getConf().getTableName(), "");
  }

  public boolean isTableOf(TableScanOperator operator) {
    return table.equalsIgnoreCase(tableOf(operator));
  }

  /** Masking and shared work can change a scan's alias, so a mismatch proves nothing. */
  public boolean is(TableScanOperator operator) {
    return isTableOf(operator) && alias.equalsIgnoreCase(operator.getConf().getAlias());
  }

  public String table() {
    return table;
  }
}
