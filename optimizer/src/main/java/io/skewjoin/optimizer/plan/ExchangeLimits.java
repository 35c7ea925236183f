package io.skewjoin.optimizer.plan;

/** What the engine and the settings allow for one exchange and one choice of its probe side. */
public final class ExchangeLimits {
  public int reducerCount = 1;

  /** An estimate of the tasks that the probe side can be read in. */
  public int probeTaskCount = 1;

  /** The memory for build rows in a probe task. */
  public long broadcastBytes;

  /** False if Hive has chosen a MapJoin variant of the job at run time. */
  public boolean willRun = true;

  /** Whether Hive has folded a DISTRIBUTE BY, SORT BY or CLUSTER BY into the shuffle. */
  public boolean isFixedAsSorted;

  /** Whether Hive derives the target's bucketing from the shuffle. */
  public boolean infersBucketing;

  /** Whether equal keys of different sides may reach different reducers. */
  public boolean hashesSidesDifferently;

  /** Whether a broadcast would make a vertex wait for itself, or need a second edge between two. */
  public boolean wouldHaveCycle;

  /** Whether a broadcast would divide a vertex's sort buffer among too many outputs. */
  public boolean wouldExceedOutputLimit;

  /** Whether a probe task has no room for its own MapJoins and a copy of those after the join. */
  public boolean wouldExceedMapJoinMemory;

  public boolean feedsCrossProduct;

  /** Whether the engine and the settings let the plug-in's hash join replace Hive's merge join. */
  public boolean allowsHashJoin;

  /** False if the engine reads the build side twice for a broadcast, and may get other rows. */
  public boolean canRereadBuildSide = true;
}
