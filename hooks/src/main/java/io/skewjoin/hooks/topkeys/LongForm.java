package io.skewjoin.hooks.topkeys;

import static java.util.stream.Collectors.joining;

import io.skewjoin.hooks.syntax.Syntax;
import io.skewjoin.hooks.syntax.Trees;
import io.skewjoin.udf.topkeys.TopKeys;
import io.skewjoin.udf.topkeys.TopKeysSummary;
import java.util.List;
import org.antlr.runtime.tree.Tree;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/**
 * Writes the long form of a call, as a tree and as text.
 *
 * <pre>
 * before: top_keys(20, a, b)
 * after:  top_keys(top_keys_summary(20, a, b)) AS (a, b, frequency, share, max_error, hint)
 * </pre>
 */
final class LongForm {
  private LongForm() {}

  static void replace(ASTNode shortForm, List<String> aliases) {
    ASTNode summary = Trees.node(Syntax.TOK_FUNCTION, Trees.identifier(TopKeysSummary.NAME));
    Trees.children(shortForm).stream().skip(1).forEach(summary::addChild);
    Tree item = shortForm.getParent();
    item.setChild(0, Trees.node(Syntax.TOK_FUNCTION, Trees.identifier(TopKeys.NAME), summary));
    aliases.forEach(alias -> item.addChild(Trees.identifier(alias)));
  }

  /** The text, given the short form's arguments with their parentheses. */
  static String text(String arguments, List<String> aliases) {
    String call = TopKeys.NAME + "(" + TopKeysSummary.NAME + arguments + ")";
    return aliases.isEmpty()
        ? call
        : call + aliases.stream().collect(joining("`, `", " AS (`", "`)"));
  }
}
