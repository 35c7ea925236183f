package io.skewjoin.udf.hashjoin;

import java.util.List;
import org.apache.hadoop.hive.ql.plan.Explain;
import org.apache.hadoop.hive.ql.plan.Explain.Level;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinCondDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;

/** How EXPLAIN shows a {@link ShuffleHashJoinOperator}. */
@Explain(
    displayName = "Shuffle Hash Join Operator",
    explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED})
public final class ShuffleHashJoinDesc extends JoinDesc {
  private static final long serialVersionUID = 1L;

  /** For Kryo. */
  ShuffleHashJoinDesc() {}

  public ShuffleHashJoinDesc(JoinDesc mergeJoin, ExprNodeDesc[][] keys) {
    super(
        mergeJoin.getExprs(),
        mergeJoin.getOutputColumnNames(),
        mergeJoin.isNoOuterJoin(),
        mergeJoin.getConds(),
        mergeJoin.getFilters(),
        keys,
        null);
    setNullSafes(mergeJoin.getNullSafes());
    setFilterMap(mergeJoin.getFilterMap());
    setResidualFilterExprs(mergeJoin.getResidualFilterExprs());
    setStatistics(mergeJoin.getStatistics());
    setRuntimeStatsTmpDir(mergeJoin.getRuntimeStatsTmpDir());
  }

  /** The default form of EXPLAIN formats a condition map only for Hive's own joins. */
  @Override
  @Explain(displayName = "condition map")
  public List<JoinCondDesc> getCondsList() {
    return super.getCondsList();
  }

  @Explain(displayName = "type", explainLevels = Level.USER)
  public String getTypeString() {
    return getConds()[0].getJoinCondString();
  }
}
