package io.skewjoin.udf.join;

import io.skewjoin.udf.PlanClasses;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Writes the hot branch's rows into the directory of the shuffle join's file sink. */
public final class HotFileSink extends FileSinkOperator {
  private static final long serialVersionUID = 1L;

  static {
    PlanClasses.preload();
  }

  private final TaskNumbering numbering;

  /** For Kryo, which would otherwise skip the initializers of Hive's transient fields. */
  HotFileSink() {
    super(new CompilationOpContext());
    numbering = new TaskNumbering(0, 1);
  }

  public HotFileSink(FileSinkOperator sink, TaskNumbering numbering) {
    super(sink.getCompilationOpContext());
    setConf(sink.getConf());
    this.numbering = numbering;
  }

  @Override
  protected void initializeOp(Configuration conf) throws HiveException {
    super.initializeOp(numbering.renumber(conf));
  }

  /** A task without hot rows leaves no empty file. */
  @Override
  public void closeOp(boolean abort) throws HiveException {
    filesCreated = true;
    super.closeOp(abort);
  }

  /** The shuffle join's sink commits the directory, these files included. */
  @Override
  public void jobCloseOp(Configuration conf, boolean success) {}
}
