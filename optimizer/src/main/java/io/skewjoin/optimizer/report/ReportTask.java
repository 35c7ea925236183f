package io.skewjoin.optimizer.report;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.Failures;
import io.skewjoin.optimizer.plan.PluginTask;
import io.skewjoin.optimizer.plan.Stage;
import io.skewjoin.optimizer.rule.Candidate;
import io.skewjoin.optimizer.rule.SkewDecision;
import io.skewjoin.optimizer.rule.SkewDecision.Route;
import io.skewjoin.udf.routing.RouteCounter;
import java.util.Locale;

/** Tells the user how one rewritten join went, once its stage has run. */
public final class ReportTask extends PluginTask {
  private static final long serialVersionUID = 1L;

  private final transient Stage stage;
  private final transient Candidate candidate;
  private final transient SkewDecision decision;
  private final boolean mayDisclose;
  private final boolean hasCounters;

  public ReportTask(
      Stage stage,
      Candidate candidate,
      SkewDecision decision,
      boolean mayDisclose,
      boolean hasCounters) {
    super(
        stage.getJob().getId() + "-report-" + candidate.exchange.getName().replace(' ', '-'),
        emptyList());
    this.stage = stage;
    this.candidate = candidate;
    this.decision = decision;
    this.mayDisclose = mayDisclose;
    this.hasCounters = hasCounters;
  }

  @Override
  protected void run() {
    try {
      if (!mayDisclose) {
        Notices.show(
            "keys and counts of "
                + candidate
                + " are not shown: a view, mask or row filter hides its input");
        return;
      }
      if (hasCounters) {
        showCounters();
      }
      HotKeyNotices.showSampledKeys(
          candidate, decision.keys.stream().map(route -> route.key).collect(toList()));
    } catch (RuntimeException | LinkageError e) {
      // The rows are written, and must not be lost over a report.
      Notices.show("no report on " + candidate + " (" + Failures.describe(e) + ")");
    }
  }

  private void showCounters() {
    long saltedRowCount = getCount(RouteCounter.SALTED_ROWS);
    if (decision.route == Route.SALTED) {
      Notices.show(
          String.format(
              Locale.ROOT,
              "in %s, %,d of %,d rows were salted",
              candidate,
              saltedRowCount,
              getCount(RouteCounter.COLD_ROWS)));
      return;
    }
    Notices.show(
        String.format(
            Locale.ROOT,
            "in %s, %,d rows took the MapJoin and %,d the shuffle join; the broadcast had %,d rows, %,d bytes",
            candidate,
            getCount(RouteCounter.HOT_ROWS),
            getCount(RouteCounter.COLD_ROWS),
            getCount(RouteCounter.BROADCAST_ROWS),
            getCount(RouteCounter.BROADCAST_BYTES)));
    if (saltedRowCount > 0) {
      Notices.show(
          String.format(
              Locale.ROOT,
              "in %s, %,d hot rows were %s: their build rows exceed hive.auto.convert.join.noconditionaltask.size",
              candidate,
              saltedRowCount,
              decision.maxSaltCount > 1 ? "salted" : "shuffled"));
    }
  }

  private long getCount(RouteCounter counter) {
    return stage.getCounter(counter.getName(candidate.exchange.getName()));
  }
}
