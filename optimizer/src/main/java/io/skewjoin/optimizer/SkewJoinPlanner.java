package io.skewjoin.optimizer;

import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.SkewHint;
import io.skewjoin.optimizer.plan.Catalog;
import io.skewjoin.optimizer.plan.Exchange;
import io.skewjoin.optimizer.plan.OperatorGraph;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.optimizer.plan.Settings;
import io.skewjoin.optimizer.plan.Stage;
import io.skewjoin.optimizer.report.DecisionText;
import io.skewjoin.optimizer.report.ExplainedDecisions;
import io.skewjoin.optimizer.report.Notices;
import io.skewjoin.optimizer.rewrite.TopKeysVectorizer;
import io.skewjoin.optimizer.rule.AutoResolver;
import io.skewjoin.optimizer.rule.Candidates;
import io.skewjoin.optimizer.rule.HintResolver;
import io.skewjoin.optimizer.shim.HiveShim;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ExplainTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.ExplainWork;

/**
 * Picks the joins that may be rewritten in a plan that Hive has compiled. It reads no data: each
 * stage with such a join gets a {@link RewriteTask} ahead of it.
 */
public final class SkewJoinPlanner {
  private final List<SkewHint> hints;
  private final boolean isAutomatic;
  private final Settings settings;
  private final Catalog catalog;
  private final HiveConf conf;

  public SkewJoinPlanner(
      List<SkewHint> hints,
      boolean isAutomatic,
      Settings settings,
      Catalog catalog,
      HiveConf conf) {
    this.catalog = catalog;
    this.hints = hints;
    this.isAutomatic = isAutomatic;
    this.settings = settings;
    this.conf = conf;
  }

  /** Whatever this throws, the plan can still run. */
  public void plan(List<Task<?>> statementRoots) throws HintException {
    ExplainWork explain =
        Operators.only(ExplainTask.class, statementRoots).stream()
            .map(ExplainTask::getWork)
            .findAny()
            .orElse(null);
    if (explain != null && explain.isLogical()) {
      return;
    }
    List<Task<?>> roots = explain == null ? statementRoots : explain.getRootTasks();
    List<Stage> stages = Tasks.stagesUnder(roots, catalog);
    Candidates candidates = findCandidates(stages);
    stages.forEach(stage -> TopKeysVectorizer.vectorizeScans(stage, conf));

    List<String> lines = new ArrayList<>();
    candidates
        .getSkips()
        .forEach((subject, skip) -> lines.add(DecisionText.describeSkip(subject, skip)));
    lines.forEach(Notices::show);
    for (Stage stage : stages) {
      List<String> description =
          stage.getExchanges().stream()
              .flatMap(exchange -> candidates.getCandidates(exchange).stream())
              .map(candidate -> "may rewrite " + candidate)
              .collect(toList());
      if (description.isEmpty()) {
        continue;
      }
      if (explain == null) {
        Tasks.insertBefore(
            stage.getTask(),
            new RewriteTask(stage, candidates, description, settings, conf),
            roots);
      } else {
        SkewJoinTransform preview =
            new SkewJoinTransform(stage, candidates, settings, catalog, null, roots);
        preview.transform(
            HiveShim.createParseContext(
                conf,
                explain.getParseContext() == null ? null : explain.getParseContext().getContext()));
        lines.addAll(preview.getLines());
      }
    }
    if (explain != null && !lines.isEmpty()) {
      roots.add(new ExplainedDecisions(lines));
    }
  }

  private Candidates findCandidates(List<Stage> stages) throws HintException {
    Candidates candidates = new Candidates();
    OperatorGraph graph = new OperatorGraph(catalog);
    stages.forEach(stage -> stage.addTo(graph));
    List<Exchange> exchanges =
        stages.stream().flatMap(stage -> stage.getExchanges().stream()).collect(toList());
    List<Operator<?>> operators =
        stages.stream().flatMap(stage -> stage.getOperators().stream()).collect(toList());
    for (SkewHint hint : hints) {
      new HintResolver(hint, exchanges, operators, graph, candidates).resolve();
    }
    if (isAutomatic) {
      exchanges.forEach(
          exchange ->
              new AutoResolver(graph, candidates).resolve(exchange, settings.bytesPerReducer));
    }
    if (HiveShim.HAS_ORDER_DEPENDENT_JOIN_FILTERS) {
      exchanges.forEach(candidates::dropAllIfOrderDependent);
    }
    return candidates;
  }
}
