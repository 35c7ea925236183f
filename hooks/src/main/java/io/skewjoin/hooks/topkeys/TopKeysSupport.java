package io.skewjoin.hooks.topkeys;

import static java.util.Collections.emptyList;

import io.skewjoin.hooks.syntax.Syntax;
import io.skewjoin.hooks.syntax.Trees;
import io.skewjoin.udf.topkeys.TopKeys;
import io.skewjoin.udf.topkeys.TopKeysSummary;
import java.util.List;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** The hook's part of top_keys: registers the functions and expands the short form. */
public final class TopKeysSupport {
  private TopKeysSupport() {}

  /**
   * Edits the statement in place. Call it for every statement, since a view may use the functions,
   * and after the skewjoin hints are taken out, since Hive allows no hint beside a UDTF.
   */
  public static void prepare(HiveSemanticAnalyzerHookContext context, ASTNode statement)
      throws SemanticException {
    SessionFunctions.register();
    List<ASTNode> calls = Trees.findAll(statement, ShortForm::matches);
    if (calls.isEmpty() || !SessionFunctions.isOurs(TopKeys.NAME)) {
      return;
    }
    if (!SessionFunctions.isOurs(TopKeysSummary.NAME)) {
      throw new SemanticException(
          "top_keys: needs the name 'top_keys_summary', which another function has; drop or rename"
              + " that function");
    }
    // The parser leaves stale links to parents where it moves subtrees.
    statement.freshenParentAndChildIndexesDeeply();
    for (ASTNode call : calls) {
      expand(ShortForm.check(call), statement);
    }
  }

  /** Whether the statement counts keys, once {@link #prepare} has expanded its short forms. */
  public static boolean isUsedIn(ASTNode statement) {
    return Trees.contains(statement, node -> ShortForm.isCall(node, TopKeysSummary.NAME));
  }

  private static void expand(ShortForm call, ASTNode statement) throws SemanticException {
    List<String> aliases = call.hasAliases() ? emptyList() : call.columnNames();
    boolean needsSubquery = KeySubquery.isNeeded(call);
    // Parsing a set operation, Hive 3 keeps only the last alias of its first operand's UDTF.
    boolean isPlain = !needsSubquery && !call.leadsSetOperation();
    if (isPlain && CallText.canReplace(call.node())) {
      CallText.replace(call.node(), arguments -> LongForm.text(arguments, aliases));
    } else if (Trees.contains(statement, TopKeysSupport::keepsText)) {
      throw call.error(
          isPlain
              ? "has a line break inside quotes, which a view or MERGE cannot keep; write it as \\n"
              : "needs a plain SELECT of its own in a view or MERGE: move any GROUP BY, LATERAL VIEW,"
                  + " hint or key expression to a subquery in FROM, and write a branch of a UNION as"
                  + " SELECT * FROM (...) t");
    }
    if (needsSubquery) {
      KeySubquery.introduce(call);
    }
    LongForm.replace(call.node(), aliases);
  }

  /** Hive takes these statements' queries from their text, and not from the tree. */
  private static boolean keepsText(ASTNode node) {
    return Syntax.definesView(node) || Syntax.TOK_MERGE.is(node);
  }
}
