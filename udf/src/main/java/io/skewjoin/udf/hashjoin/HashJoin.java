package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.Block;
import io.skewjoin.udf.block.BlockSchema;
import io.skewjoin.udf.block.HashTable;
import io.skewjoin.udf.routing.Salts;
import java.util.BitSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Joins probe blocks to a table of build rows in memory.
 *
 * <p>In a full outer join, the salt says which group emits what. A hot key's build rows are
 * unmatched only if they are so in its {@link Salts#SENTINEL} group, whose probe rows give no
 * output.
 */
final class HashJoin {
  /** The first row of the table, and the only one of {@link #nullProbeBlock}. */
  private static final int NULL_ROW = 0;

  final BlockSchema probeSchema;
  final BlockSchema buildSchema;
  final JoinedRows output;
  private final JoinKind kind;
  private final int keyCount;
  private final SideFilter probeFilter;
  private final SideFilter buildFilter;
  private final RowView candidate;
  private final Conjuncts residuals;
  private final Block nullProbeBlock;
  private final BitSet matchedBuildRows = new BitSet();
  private HashTable table;

  /** For each row of the probe block, a build row with its key. */
  private int[] firstBuildRows = new int[0];

  /** {@code isSalted} makes the salt a part of the key. */
  HashJoin(JoinPlan plan, boolean isSalted, Configuration job, JoinedRows.Consumer consumer)
      throws HiveException {
    kind = plan.kind;
    probeSchema = new BlockSchema(plan.keySchema, plan.probe.valueSchema);
    buildSchema = new BlockSchema(plan.keySchema, plan.build.valueSchema);
    keyCount = probeSchema.saltColumn + (isSalted ? 1 : 0);
    probeFilter = new SideFilter(plan, plan.probe, probeSchema, job);
    buildFilter = new SideFilter(plan, plan.build, buildSchema, job);
    candidate =
        new RowView(
            plan.outputNames, plan.isProbeOutput, plan.outputColumns, probeSchema, buildSchema);
    residuals = new Conjuncts(plan.residuals, candidate.inspector, job);
    output =
        new JoinedRows(
            new RowView(
                plan.outputNames, plan.isProbeOutput, plan.outputColumns, probeSchema, buildSchema),
            consumer);
    nullProbeBlock = probeSchema.createBlock();
    nullProbeBlock.addNullRow();
    table = createTable();
  }

  /** The number of leading columns that must be equal. */
  int getKeyCount() {
    return keyCount;
  }

  HashTable getTable() {
    return table;
  }

  void setTable(HashTable loaded) {
    table = loaded;
  }

  /** An empty table has room for any block, so that a join always makes progress. */
  boolean hasRoomFor(Block build, long limitBytes) {
    long bytes = table.getMemoryBytes(build.getRowCount());
    for (int row = 0; row < build.getRowCount(); row++) {
      bytes += build.getRowBytes(row);
    }
    return table.rows.getRowCount() == NULL_ROW + 1 || bytes <= limitBytes;
  }

  /** Keeps only the rows that can match. */
  void addBuildRows(Block build) throws HiveException {
    output.bind(nullProbeBlock, build);
    // This brings the rows' slots into the CPU cache.
    table.findAll(build.columns, build.getRowCount());
    for (int row = 0; row < build.getRowCount(); row++) {
      if (buildFilter.canMatch(build, row)) {
        table.add(build.columns, row);
      } else {
        addUnmatchedBuildRow(build, row);
      }
    }
    output.flush();
  }

  /** Empties the table, and returns its rows. They start at index 1. */
  Block removeBuildRows() throws HiveException {
    Block rows = table.rows;
    table = createTable();
    matchedBuildRows.clear();
    // The views would keep the rows in memory.
    output.bind(nullProbeBlock, table.rows);
    candidate.bind(nullProbeBlock, table.rows);
    return rows;
  }

  /** Call it before {@link #probe} for the block's rows, and {@code output.flush} after. */
  void startProbeBlock(Block probe) throws HiveException {
    output.bind(probe, table.rows);
    candidate.bind(probe, table.rows);
    firstBuildRows = table.findAll(probe.columns, probe.getRowCount());
  }

  /**
   * Joins one row, and returns whether it has matched now or before.
   *
   * @param hasMatched whether it has matched an earlier part of the build rows
   * @param isLastPart whether the table holds the last part of the build rows
   */
  boolean probe(Block probe, int row, boolean hasMatched, boolean isLastPart) throws HiveException {
    if (hasMatched && kind.stopsAtFirstMatch()) {
      return true;
    }
    boolean isSentinel =
        kind == JoinKind.FULL_OUTER
            && probe.columns[probeSchema.saltColumn].values[row] == Salts.SENTINEL;
    boolean isMatched = hasMatched;
    int buildRow = firstBuildRows[row];
    if (buildRow != HashTable.NOT_FOUND && !probeFilter.canMatch(probe, row)) {
      buildRow = HashTable.NOT_FOUND;
    }
    for (; buildRow != HashTable.NOT_FOUND; buildRow = table.getNext(buildRow)) {
      if (meetsResiduals(row, buildRow)) {
        isMatched = true;
        if (kind == JoinKind.FULL_OUTER) {
          matchedBuildRows.set(buildRow);
        }
        if (kind != JoinKind.ANTI && !isSentinel) {
          output.add(row, buildRow);
        }
        if (kind.stopsAtFirstMatch()) {
          break;
        }
      }
    }
    if (!isMatched && isLastPart && kind.emitsUnmatchedProbeRows() && !isSentinel) {
      output.add(row, NULL_ROW);
    }
    return isMatched;
  }

  /** Emits the table's unmatched rows if the build side is preserved, and empties it. */
  void finishTable() throws HiveException {
    output.bind(nullProbeBlock, table.rows);
    for (int row = NULL_ROW + 1;
        kind == JoinKind.FULL_OUTER && row < table.rows.getRowCount();
        row++) {
      if (!matchedBuildRows.get(row)) {
        addUnmatchedBuildRow(table.rows, row);
      }
    }
    removeBuildRows();
  }

  private boolean meetsResiduals(int probeRow, int buildRow) throws HiveException {
    if (residuals.isEmpty()) {
      return true;
    }
    candidate.moveTo(probeRow, buildRow);
    return residuals.areTrue(candidate);
  }

  private void addUnmatchedBuildRow(Block build, int row) throws HiveException {
    if (kind == JoinKind.FULL_OUTER
        && build.columns[buildSchema.saltColumn].values[row] <= Salts.COLD) {
      output.add(NULL_ROW, row);
    }
  }

  private HashTable createTable() {
    HashTable empty = new HashTable(buildSchema.codecs, keyCount);
    empty.rows.addNullRow();
    return empty;
  }
}
