package io.skewjoin.optimizer;

import io.skewjoin.optimizer.compile.DownstreamCompiler;
import io.skewjoin.optimizer.plan.Catalog;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.ExchangeLimits;
import io.skewjoin.optimizer.plan.Settings;
import io.skewjoin.optimizer.plan.Stage;
import io.skewjoin.optimizer.plan.TezStage;
import io.skewjoin.optimizer.report.DecisionText;
import io.skewjoin.optimizer.report.Notices;
import io.skewjoin.optimizer.report.RedactionPolicy;
import io.skewjoin.optimizer.report.ReportTask;
import io.skewjoin.optimizer.rewrite.JoinRewriter;
import io.skewjoin.optimizer.rewrite.Routers;
import io.skewjoin.optimizer.rewrite.SlowStart;
import io.skewjoin.optimizer.rule.Candidate;
import io.skewjoin.optimizer.rule.Candidates;
import io.skewjoin.optimizer.rule.JoinSkewRule;
import io.skewjoin.optimizer.rule.SkewDecision;
import io.skewjoin.optimizer.rule.SkewDecision.Route;
import io.skewjoin.optimizer.rule.TestRoute;
import io.skewjoin.optimizer.shim.HiveShim;
import io.skewjoin.optimizer.stats.LiteralKeys;
import io.skewjoin.optimizer.stats.SampledKeyStatistics;
import io.skewjoin.optimizer.stats.SamplingExecutor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import javax.annotation.Nullable;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.optimizer.Transform;
import org.apache.hadoop.hive.ql.parse.ParseContext;

/**
 * Rewrites the skewed shuffle joins of one stage, after Hive has finished planning it. For each
 * join, upstream first, it samples, decides, rewrites and reports.
 */
final class SkewJoinTransform extends Transform {
  /** Only this many joins of a stage have counters, so a job stays within its counter limit. */
  private static final int MAX_JOINS_WITH_COUNTERS = 1;

  private final Stage stage;
  private final Candidates candidates;
  private final Settings settings;
  private final Catalog catalog;
  private final @Nullable SamplingExecutor sampler;
  private final List<Task<?>> roots;
  private final List<String> lines = new ArrayList<>();
  private int joinsWithCounters;

  /**
   * Creates the transform.
   *
   * @param sampler null for EXPLAIN, which reads no data and shows the plan that runs if there are
   *     hot keys
   * @param roots the root tasks, if the stage may be one of them
   */
  SkewJoinTransform(
      Stage stage,
      Candidates candidates,
      Settings settings,
      Catalog catalog,
      @Nullable SamplingExecutor sampler,
      List<Task<?>> roots) {
    this.stage = stage;
    this.candidates = candidates;
    this.settings = settings;
    this.catalog = catalog;
    this.sampler = sampler;
    this.roots = roots;
  }

  @Override
  public ParseContext transform(ParseContext context) {
    for (Exchange exchange : stage.getExchanges()) {
      // Why one side was skipped is of no interest once the next side has been tried.
      int lineCount = lines.size();
      for (Candidate candidate : candidates.getCandidates(exchange)) {
        lines.subList(lineCount, lines.size()).clear();
        if (tryToRewrite(candidate, context)) {
          break;
        }
      }
    }
    DownstreamCompiler.compileAll(stage.getOperators());
    lines.forEach(Notices::show);
    return context;
  }

  /** The notices that {@link #transform} has shown. */
  List<String> getLines() {
    return lines;
  }

  private boolean tryToRewrite(Candidate candidate, ParseContext context) {
    try {
      return rewrite(candidate, context);
    } catch (CancellationException cancelled) {
      throw cancelled;
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError failure) {
      lines.add(DecisionText.describeSkip(candidate, Notices.describeSkip(failure)));
      return false;
    }
  }

  private boolean rewrite(Candidate candidate, ParseContext context) throws IOException {
    HiveConf conf = context.getConf();
    Exchange exchange = stage.getExchange(candidate.exchange.getName());
    ExchangeLimits limits = stage.getLimits(exchange, candidate.side, context, sampler != null);
    limits.isFixedAsSorted = HiveShim.mayBeFixedAsSorted(exchange.getJoin(), context);
    limits.hashesSidesDifferently = HiveShim.hashDifferently(exchange.getAllSinks());
    JoinSkewRule rule = new JoinSkewRule(candidate, exchange, limits, settings, TestRoute.of(conf));

    LiteralKeys literals = getUsableLiterals(candidate);
    SkewDecision decision =
        sampler == null
            ? rule.preview()
            : rule.decide(
                new SampledKeyStatistics(
                    sampler, literals, candidate.lineagesBySide, candidate.keys.positions));
    boolean isRewritten = decision.route != Route.NONE;
    boolean mayDisclose =
        isRewritten && sampler != null && RedactionPolicy.isAllowed(candidate, catalog);
    List<String> description = DecisionText.describe(candidate, decision, literals, mayDisclose);

    if (isRewritten) {
      boolean hasCounters = mayDisclose && joinsWithCounters++ < MAX_JOINS_WITH_COUNTERS;
      Task<?> report = new ReportTask(stage, candidate, decision, mayDisclose, hasCounters);
      Path scratchDirectory =
          sampler == null ? new Path("file:///scratch") : context.getContext().getMRTmpPath();
      if (sampler != null && decision.route == Route.BROADCAST && stage instanceof TezStage) {
        SlowStart.enable(conf);
      }
      JoinRewriter.rewrite(
              stage,
              new Routers(exchange, candidate, decision, limits, hasCounters),
              scratchDirectory,
              conf)
          .forEach(job -> Tasks.insertBefore(stage.getTask(), job, roots));
      if (sampler != null) {
        stage.getJob().addDependentTask(report);
      }
    }
    lines.addAll(description);
    return isRewritten;
  }

  /** A literal would pass through a mask, and Hive's own row counters would give its frequency. */
  private @Nullable LiteralKeys getUsableLiterals(Candidate candidate) {
    if (sampler != null
        && candidate.keys.literals != null
        && RedactionPolicy.mayHavePolicy(catalog)) {
      lines.add(
          "ignored the literal values for "
              + candidate
              + ": a column mask or row filter applies to the statement");
      return null;
    }
    return candidate.keys.literals;
  }
}
