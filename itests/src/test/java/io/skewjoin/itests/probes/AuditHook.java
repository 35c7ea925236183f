package io.skewjoin.itests.probes;

import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Another vendor's hook. It shows that it was called, and what a statement read and wrote. */
public class AuditHook extends AbstractSemanticAnalyzerHook implements ExecuteWithHookContext {
  @Override
  public ASTNode preAnalyze(HiveSemanticAnalyzerHookContext context, ASTNode statement) {
    SessionState.getConsole().printInfo("audit: analyzing");
    return statement;
  }

  @Override
  public void run(HookContext context) {
    Set<String> facts = new TreeSet<>();
    context
        .getInputs()
        .forEach(input -> facts.add("reads " + input.getName() + input.getAccessedColumns()));
    context.getOutputs().forEach(output -> facts.add("writes " + output.getName()));
    context
        .getQueryState()
        .getLineageState()
        .getLineageInfo()
        .entrySet()
        .forEach(
            edge ->
                facts.add(edge.getKey().getFieldSchema().getName() + " from " + edge.getValue()));
    context
        .getConf()
        .getValByRegex(
            "^io\\.skewjoin\\.|vectorized.execution.enabled|selection.policy|parallel.edge")
        .forEach((name, value) -> facts.add(name + "=" + value));
    facts.forEach(fact -> SessionState.getConsole().printInfo("audit: " + fact));
  }
}
