package io.skewjoin.hooks.topkeys;

import io.skewjoin.hooks.syntax.Syntax;
import io.skewjoin.hooks.syntax.Trees;
import io.skewjoin.udf.topkeys.TopKeys;
import io.skewjoin.udf.topkeys.TopKeysColumns;
import io.skewjoin.udf.topkeys.TopKeysSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.runtime.tree.Tree;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** A call {@code top_keys(n, key, ...)} that is the one item of a SELECT list. */
final class ShortForm {
  /** A call's children are the function's name, then n, then the keys. */
  static final int FIRST_KEY = 2;

  private final ASTNode call;

  private ShortForm(ASTNode call) {
    this.call = call;
  }

  /** Whether the node calls top_keys on something that cannot be a summary. */
  static boolean matches(ASTNode node) {
    return isCall(node, TopKeys.NAME)
        && (node.getChildCount() == 1
            || !Trees.contains(
                (ASTNode) node.getChild(1),
                part ->
                    Syntax.TOK_TABLE_OR_COL.is(part)
                        || Syntax.TOK_SUBQUERY_EXPR.is(part)
                        || isCall(part, TopKeysSummary.NAME)));
  }

  /** Refuses a call that is misplaced or malformed. The aggregate checks n and the keys' types. */
  static ShortForm check(ASTNode call) throws SemanticException {
    ShortForm form = new ShortForm(call);
    form.checkArguments();
    form.checkPlace();
    return form;
  }

  ASTNode node() {
    return call;
  }

  ASTNode select() {
    return (ASTNode) call.getParent().getParent();
  }

  /** The TOK_INSERT that holds the SELECT list and the clauses after FROM. */
  ASTNode clauses() {
    return (ASTNode) select().getParent();
  }

  ASTNode query() {
    return (ASTNode) clauses().getParent();
  }

  List<ASTNode> keys() {
    return Trees.children(call).subList(FIRST_KEY, call.getChildCount());
  }

  boolean hasAliases() {
    return call.getParent().getChildCount() > 1;
  }

  /** Whether the call's query is the first operand of a UNION, INTERSECT or EXCEPT. */
  boolean leadsSetOperation() {
    Tree parent = query().getParent();
    return query().getChildIndex() == 0
        && parent != null
        && parent.getChildCount() == 2
        && Syntax.TOK_QUERY.is(parent.getChild(1));
  }

  /** A key that is a column keeps its name where that is free; others are named by position. */
  List<String> columnNames() {
    List<String> names = new ArrayList<>();
    for (ASTNode key : keys()) {
      String name = columnName(key);
      if (!name.matches("\\w+") || TopKeysColumns.MEASURES.contains(name) || names.contains(name)) {
        name = TopKeysColumns.defaultName(names.size());
      }
      while (names.contains(name)) {
        name += "_";
      }
      names.add(name);
    }
    names.addAll(TopKeysColumns.MEASURES);
    return names;
  }

  SemanticException error(String problem) {
    return new SemanticException("top_keys: '" + CallText.of(call) + "' " + problem);
  }

  private void checkArguments() throws SemanticException {
    if (Syntax.TOK_FUNCTIONDI.is(call)) {
      throw error("would count each key once; remove DISTINCT");
    }
    if (call.getFirstChildWithType(Syntax.TOK_WINDOWSPEC.number()) != null) {
      throw error("takes no OVER clause; for a list per group, use top_keys_summary with GROUP BY");
    }
    if (call.getChildCount() <= FIRST_KEY
        || call.getFirstChildWithType(Syntax.TOK_ALLCOLREF.number()) != null) {
      throw error("needs n and then each key by name, as in top_keys(20, customer, region)");
    }
  }

  private void checkPlace() throws SemanticException {
    String right = "; write SELECT " + CallText.of(call) + " FROM ..., in a subquery if need be";
    if (!Syntax.TOK_SELEXPR.is(call.getParent())) {
      throw error("gives rows, so it cannot be part of an expression or a condition" + right);
    }
    if (Syntax.TOK_SELECTDI.is(select())) {
      throw error("gives distinct rows already; remove DISTINCT");
    }
    if (!Syntax.TOK_INSERT.is(clauses())) {
      throw error("in a LATERAL VIEW would count each task's rows apart" + right);
    }
    for (ASTNode item : Trees.children(select())) {
      if (Syntax.TOK_SELEXPR.is(item) && !item.equals(call.getParent())) {
        throw error("must be the only item of its SELECT list" + right);
      }
    }
    if (hasAliases() && call.getParent().getChildCount() - 1 != columnNames().size()) {
      throw error(
          "has the columns ("
              + String.join(", ", columnNames())
              + "); name all of them after AS, or none");
    }
  }

  static boolean isCall(ASTNode node, String function) {
    return (Syntax.TOK_FUNCTION.is(node)
            || Syntax.TOK_FUNCTIONDI.is(node)
            || Syntax.TOK_FUNCTIONSTAR.is(node))
        && Syntax.Identifier.is(node.getChild(0))
        && name(node.getChild(0)).equals(function);
  }

  private static String columnName(ASTNode key) {
    boolean named = Syntax.TOK_TABLE_OR_COL.is(key) || Syntax.DOT.is(key);
    return named ? name(key.getChild(key.getChildCount() - 1)) : "";
  }

  private static String name(Tree identifier) {
    return BaseSemanticAnalyzer.unescapeIdentifier(identifier.getText()).toLowerCase(Locale.ROOT);
  }
}
