package io.skewjoin.optimizer.plan;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.udf.routing.RouteCounter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.JoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.mr.ExecDriver;
import org.apache.hadoop.hive.ql.parse.ParseContext;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.Statistics;
import org.apache.hadoop.hive.ql.session.SessionState;

/** A MapReduce job. It has at most one shuffle join. */
public final class MapReduceStage implements Stage {
  /** Hive keeps no row counts in a MapReduce plan. */
  private static final int ASSUMED_FILE_BYTES_PER_ROW = 32;

  private final ExecDriver job;
  private final MapredWork work;
  private final Catalog catalog;
  private final @Nullable ConditionalTask chooser;

  /** {@code chooser} is the task that picks between this job and its MapJoin variants, if any. */
  public MapReduceStage(ExecDriver job, @Nullable ConditionalTask chooser, Catalog catalog) {
    this.catalog = catalog;
    this.job = job;
    this.chooser = chooser;
    work = job.getWork();
  }

  public MapWork getMapWork() {
    return work.getMapWork();
  }

  public String getBroadcastJobId() {
    return job.getId() + "-broadcast";
  }

  @Override
  public Task<?> getTask() {
    return chooser == null ? job : chooser;
  }

  @Override
  public Task<?> getJob() {
    return job;
  }

  @Override
  public List<BaseWork> getWorks() {
    return Stream.of(work.getMapWork(), work.getReduceWork())
        .filter(Objects::nonNull)
        .collect(toList());
  }

  @Override
  public void addTo(OperatorGraph graph) {
    graph.addScans(work.getMapWork());
    Operators.only(FileSinkOperator.class, getOperators()).forEach(graph::addWriter);
    getSinks()
        .forEach(
            sink ->
                graph.connect(
                    sink, work.getReduceWork().getReducer(), Math.max(0, sink.getConf().getTag())));
  }

  @Override
  public List<Exchange> getExchanges() {
    ReduceWork consumer = work.getReduceWork();
    if (consumer == null || !(consumer.getReducer() instanceof JoinOperator)) {
      return emptyList();
    }
    List<List<Operator<ReduceSinkDesc>>> sinks = new ArrayList<>();
    while (sinks.size() < Joins.sideCount((JoinDesc) consumer.getReducer().getConf())) {
      sinks.add(new ArrayList<>());
    }
    getSinks().forEach(sink -> sinks.get(sink.getConf().getTag()).add(sink));
    return singletonList(new Exchange(job.getId(), consumer, sinks, this::estimateInput));
  }

  @Override
  public Exchange getExchange(String name) {
    return getExchanges().get(0);
  }

  @Override
  public ExchangeLimits getLimits(
      Exchange exchange, int probeSide, ParseContext context, boolean isAboutToRun)
      throws IOException {
    HiveConf conf = context.getConf();
    ExchangeLimits limits = new ExchangeLimits();
    limits.willRun =
        !isAboutToRun
            || chooser == null
            || chooser.getResolver().getTasks(conf, chooser.getResolverCtx()).contains(job);
    limits.reducerCount = Math.max(1, countReducers(exchange, context, isAboutToRun));
    // Hive derives both counts from the size of the input files.
    limits.probeTaskCount = limits.reducerCount;
    limits.broadcastBytes = Settings.getMapJoinBytes(conf);
    limits.infersBucketing = conf.getBoolean("hive.exec.infer.bucket.sort", false);
    limits.canRereadBuildSide =
        work.getMapWork().getNameToSplitSample().isEmpty()
            && Operators.getUpstream(exchange.getBuildSinks(probeSide)).stream()
                .allMatch(Repeatability::isRepeatableForAnySplits);
    return limits;
  }

  @Override
  public long getCounter(String name) {
    return Stream.of(job.getId(), getBroadcastJobId())
        .map(SessionState.get().getMapRedStats()::get)
        .filter(finished -> finished != null && finished.getCounters() != null)
        .mapToLong(
            finished -> finished.getCounters().findCounter(RouteCounter.GROUP, name).getValue())
        .sum();
  }

  /** Unless the count is fixed, Hive decides as the job starts. */
  private int countReducers(Exchange exchange, ParseContext context, boolean isAboutToRun)
      throws IOException {
    HiveConf conf = context.getConf();
    int plannedCount = work.getReduceWork().getNumReduceTasks();
    int fixedCount = plannedCount > 0 ? plannedCount : conf.getInt("mapreduce.job.reduces", -1);
    if (fixedCount > 0) {
      return fixedCount;
    }
    MapWork map = work.getMapWork();
    return isAboutToRun
        ? Utilities.estimateNumberOfReducers(
            conf,
            Utilities.getInputSummary(context.getContext(), map, null),
            map,
            work.isFinalMapRed())
        : (int)
            Math.min(
                conf.getInt("hive.exec.reducers.max", 1),
                Math.ceil(exchange.getTotalBytes() / Settings.getBytesPerReducer(conf)));
  }

  private List<Operator<ReduceSinkDesc>> getSinks() {
    return Operators.withDescriptor(ReduceSinkDesc.class, work.getMapWork().getAllOperators());
  }

  private Statistics estimateInput(Operator<?> sink) {
    Set<Operator<?>> upstream = Operators.getUpstream(singletonList(sink));
    Map<String, Operator<?>> scans = new HashMap<>(work.getMapWork().getAliasToWork());
    scans.values().retainAll(upstream);
    long bytes = catalog.getRecordedBytes(work.getMapWork(), scans.keySet());
    Statistics estimate = new Statistics();
    estimate.setNumRows(bytes / ASSUMED_FILE_BYTES_PER_ROW);
    estimate.setDataSize(bytes);
    return estimate;
  }
}
