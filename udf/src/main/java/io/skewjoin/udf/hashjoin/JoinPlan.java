package io.skewjoin.udf.hashjoin;

import io.skewjoin.udf.block.BlockSchema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;

/**
 * What a {@link HashJoin} computes. Column indexes are those of each side's {@link BlockSchema}.
 */
@SuppressWarnings("NullAway.Init") // The planner sets each field.
public final class JoinPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  /** One input of the join. */
  public static final class Side implements Serializable {
    private static final long serialVersionUID = 1L;

    public TableDesc valueSchema;

    /** The ON conjuncts that read this side alone, over the shuffle's KEY and VALUE. */
    public List<ExprNodeDesc> filters = new ArrayList<>();
  }

  public JoinKind kind;
  public TableDesc keySchema;
  public boolean[] isNullSafe;
  public final Side probe = new Side();
  public final Side build = new Side();

  public String[] outputNames;
  public boolean[] isProbeOutput;
  public int[] outputColumns;

  /** The other ON conjuncts that are not keys, over the output. */
  public List<ExprNodeDesc> residuals = new ArrayList<>();
}
