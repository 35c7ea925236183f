package io.skewjoin.hooks;

import io.skewjoin.hooks.hint.StatementHints;
import io.skewjoin.hooks.syntax.Syntax;
import io.skewjoin.hooks.syntax.Trees;
import io.skewjoin.hooks.topkeys.TopKeysSupport;
import io.skewjoin.optimizer.Overrides;
import io.skewjoin.optimizer.SkewJoinPlanner;
import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.SkewHint;
import io.skewjoin.optimizer.plan.Catalog;
import io.skewjoin.optimizer.plan.Settings;
import io.skewjoin.optimizer.report.Notices;
import io.skewjoin.optimizer.shim.HiveShim;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hive.common.util.HiveVersionInfo;

/**
 * The class that users name in {@code hive.semantic.analyzer.hook}. Before Hive's analysis it takes
 * the hints out of the statement; after it, it hands them and the plan to {@link SkewJoinPlanner}.
 * Hive makes an instance for each statement.
 *
 * <p>Only a mistake in a hint, in a hinted statement's settings or in a {@code top_keys} call fails
 * a statement. After an internal error, the statement runs as Hive planned it.
 */
public final class SkewJoinHook implements HiveSemanticAnalyzerHook {
  private List<SkewHint> hints = Collections.emptyList();
  private boolean isExempt;
  private boolean needsPostAnalyze;

  @Override
  public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode statement)
      throws SemanticException {
    try {
      prepare(context, statement);
    } catch (RuntimeException | LinkageError | StackOverflowError failure) {
      Notices.showSkipOfAllJoins(failure);
    }
    return statement;
  }

  @Override
  public void postAnalyze(HiveSemanticAnalyzerHookContext context, List<Task<?>> rootTasks)
      throws SemanticException {
    if (!needsPostAnalyze) {
      return;
    }
    HiveConf conf = (HiveConf) context.getConf();
    boolean isMarked = Overrides.areApplied(conf);
    String carriedStatement = Overrides.carriedStatement(conf);
    Overrides.restore(conf);
    if (!isMarked) {
      return;
    }
    try {
      if (carriedStatement != null && hints.isEmpty()) {
        StatementHints comments = StatementHints.parse(carriedStatement, conf);
        isExempt = comments.isExempt();
        hints = comments.resolve(conf);
      }
      Settings settings = new Settings(conf);
      new SkewJoinPlanner(
              hints, settings.auto && !isExempt, settings, new Catalog(context.getInputs()), conf)
          .plan(rootTasks);
    } catch (RuntimeException | LinkageError | StackOverflowError failure) {
      Notices.showSkipOfAllJoins(failure);
    }
  }

  private void prepare(HiveSemanticAnalyzerHookContext context, ASTNode statement)
      throws SemanticException {
    HiveConf conf = (HiveConf) context.getConf();
    StatementHints comments = StatementHints.takeFrom(statement);
    if (!HiveLine.matches()) {
      if (comments.hasSkewHint() && Settings.isEnabled(conf)) {
        throw HiveLine.mismatch();
      }
      return;
    }
    String carriedStatement = Overrides.carriedStatement(conf);
    Overrides.restore(conf);
    // PREPARE's plan never runs, and EXECUTE compiles it again with PREPARE's configuration. It is
    // matched by its text, since Hive 3 has no such token.
    boolean isPrepare = "TOK_PREPARE".equals(statement.getText());
    needsPostAnalyze = !isPrepare;
    ConstructorCache.clearWhenSessionEnds();
    if (comments.isEmpty() && carriedStatement != null) {
      comments = StatementHints.parse(carriedStatement, conf);
    }
    isExempt = comments.isExempt();
    if (comments.hasSkewHint()) {
      hints = resolveOrDrop(comments, statement, conf);
    }
    TopKeysSupport.prepare(context, statement);
    if (!hints.isEmpty() || mayChangeUnhintedPlan(statement, conf)) {

      Overrides.apply(conf, hints);
    }
    if ((!hints.isEmpty() || isExempt) && (isPrepare || isExplainAnalyze(statement))) {
      Overrides.carry(conf, context.getCommand());
    }
  }

  private static List<SkewHint> resolveOrDrop(
      StatementHints comments, ASTNode statement, HiveConf conf) throws HintException {
    Optional<String> skipReason = findSkipReason(statement, conf);
    if (!skipReason.isPresent()) {
      Settings.validate(conf);
      try {
        return comments.resolve(conf);
      } catch (RuntimeException | LinkageError | StackOverflowError failure) {
        skipReason = Optional.of(Notices.describeSkip(failure));
      }
    }
    Notices.show("dropped the hint: " + skipReason.get());
    return Collections.emptyList();
  }

  /** An invalid setting, which may be everyone's in hive-site.xml, only causes a notice here. */
  private boolean mayChangeUnhintedPlan(ASTNode statement, HiveConf conf) {
    try {
      boolean countsKeys = TopKeysSupport.isUsedIn(statement);
      boolean mayJoin = !isExempt && Trees.contains(statement, Syntax.TOK_TABREF::is);
      if (!(countsKeys || mayJoin)
          || findSkipReason(statement, conf).isPresent()
          || !(countsKeys || Settings.isAuto(conf))) {
        return false;
      }
      Settings.validate(conf);
      return true;
    } catch (HintException invalidSetting) {
      Notices.show("the statement runs as Hive planned it: " + invalidSetting.getProblem());
      return false;
    }
  }

  private static Optional<String> findSkipReason(ASTNode statement, HiveConf conf)
      throws HintException {
    if (!Settings.isEnabled(conf)) {
      return Optional.of("skewjoin.enabled is false");
    }
    if (!HiveShim.INTERNALS_MATCH_VERSION) {
      return Optional.of(
          "this build of Hive reports version "
              + HiveVersionInfo.getVersion()
              + ", but has the internals of another major version");
    }
    if (!conf.get("hive.execution.engine").matches("tez|mr")) {
      return Optional.of("the plug-in runs on Tez and MapReduce only");
    }
    if (conf.get("hive.execution.mode").equals("llap")) {
      return Optional.of("the plug-in does not run on LLAP");
    }
    if (Trees.contains(statement, Syntax::definesView)) {
      return Optional.of(
          "a view is stored without it, so that it works without the plug-in; put the hint on queries of the view");
    }
    return Optional.empty();
  }

  private static boolean isExplainAnalyze(ASTNode statement) {
    return Syntax.TOK_EXPLAIN.is(statement) && Trees.child(statement, Syntax.KW_ANALYZE) != null;
  }
}
