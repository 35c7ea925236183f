package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.Block;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** A batch of a join's output, as pairs of row indexes in the two blocks of {@link #view}. */
public final class JoinedRows {
  /** Takes the batches. */
  public interface Consumer {
    /** {@code rows} is valid only during the call. */
    void accept(JoinedRows rows) throws HiveException;
  }

  public final RowView view;
  public final int[] probeRows = new int[Block.MAX_ROWS];
  public final int[] buildRows = new int[Block.MAX_ROWS];
  private final Consumer consumer;
  private int size;

  JoinedRows(RowView view, Consumer consumer) {
    this.view = view;
    this.consumer = consumer;
  }

  public int size() {
    return size;
  }

  /** Sets the blocks that later pairs refer to. */
  void bind(Block probe, Block build) throws HiveException {
    flush();
    view.bind(probe, build);
  }

  void add(int probeRow, int buildRow) throws HiveException {
    probeRows[size] = probeRow;
    buildRows[size] = buildRow;
    if (++size == probeRows.length) {
      flush();
    }
  }

  void flush() throws HiveException {
    if (size > 0) {
      consumer.accept(this);
      size = 0;
    }
  }
}
