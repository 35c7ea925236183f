package io.skewjoin.hooks.topkeys;

import static io.skewjoin.hooks.syntax.Trees.identifier;
import static io.skewjoin.hooks.syntax.Trees.node;

import io.skewjoin.hooks.syntax.Syntax;
import io.skewjoin.hooks.syntax.Trees;
import io.skewjoin.udf.topkeys.TopKeysColumns;
import java.util.Arrays;
import java.util.List;
import org.antlr.runtime.tree.Tree;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * Computes the keys in a subquery, where Hive would not allow their clauses beside a UDTF or their
 * expressions inside an aggregate. Only the tree changes, not the statement's text.
 *
 * <pre>
 * before: SELECT top_keys(5, count(*)) FROM t GROUP BY a LIMIT 3
 * after:  SELECT top_keys(5, key1) FROM (SELECT count(*) key1 FROM t GROUP BY a) alias LIMIT 3
 * </pre>
 */
final class KeySubquery {
  private static final String ALIAS = "top_keys_input";
  private static final List<Syntax> OUTER_CLAUSES =
      Arrays.asList(
          Syntax.TOK_DESTINATION,
          Syntax.TOK_INSERT_INTO,
          Syntax.TOK_SELECT,
          Syntax.TOK_ORDERBY,
          Syntax.TOK_SORTBY,
          Syntax.TOK_DISTRIBUTEBY,
          Syntax.TOK_CLUSTERBY,
          Syntax.TOK_LIMIT);

  private KeySubquery() {}

  static boolean isNeeded(ShortForm call) {
    Tree from = call.query().getFirstChildWithType(Syntax.TOK_FROM.number());
    boolean hasHintOrWindowClause = call.select().getChildCount() > 1;
    return hasHintOrWindowClause
        || (from != null && hasLateralView((ASTNode) from))
        || Trees.contains(call.node(), KeySubquery::isWindowOrSubquery)
        || Trees.children(call.clauses()).stream()
            .anyMatch(clause -> !staysOutside(clause) && !Syntax.TOK_WHERE.is(clause));
  }

  static void introduce(ShortForm call) throws SemanticException {
    ASTNode query = call.query();
    if (Trees.children(query).stream().filter(child -> Syntax.TOK_INSERT.is(child)).count() > 1) {
      throw call.error(
          "cannot share its SELECT with GROUP BY, HAVING, LATERAL VIEW, a window, a hint or a"
              + " subquery in a multi-insert; move those to a subquery in FROM");
    }
    ASTNode destination =
        node(Syntax.TOK_DESTINATION, node(Syntax.TOK_DIR, node(Syntax.TOK_TMP_FILE)));
    ASTNode clauses = node(Syntax.TOK_INSERT, destination, takeKeys(call));
    for (ASTNode clause : Trees.children(call.clauses())) {
      if (!staysOutside(clause)) {
        move(clause, clauses);
      }
    }
    ASTNode subquery = node(Syntax.TOK_QUERY);
    Tree from = query.getFirstChildWithType(Syntax.TOK_FROM.number());
    if (from != null) {
      move((ASTNode) from, subquery);
    }
    subquery.addChild(clauses);

    // Hive expects FROM to be the query's first child.
    List<ASTNode> rest = Trees.children(query);
    query.addChild(node(Syntax.TOK_FROM, node(Syntax.TOK_SUBQUERY, subquery, identifier(ALIAS))));
    rest.forEach(child -> move(child, query));
  }

  /** Makes the subquery's SELECT list, and points the call at its columns. */
  private static ASTNode takeKeys(ShortForm call) {
    ASTNode select = node(Syntax.TOK_SELECT);
    for (ASTNode item : Trees.children(call.select())) {
      if (!Syntax.TOK_SELEXPR.is(item)) {
        move(item, select);
        continue;
      }
      List<ASTNode> keys = call.keys();
      for (int index = 0; index < keys.size(); index++) {
        String name = TopKeysColumns.defaultName(index);
        ASTNode column = node(Syntax.TOK_TABLE_OR_COL, identifier(name));
        call.node().setChild(ShortForm.FIRST_KEY + index, column);
        select.addChild(node(Syntax.TOK_SELEXPR, keys.get(index), identifier(name)));
      }
    }
    return select;
  }

  private static boolean staysOutside(ASTNode clause) {
    return OUTER_CLAUSES.stream().anyMatch(type -> type.is(clause));
  }

  private static boolean hasLateralView(ASTNode source) {
    return Syntax.TOK_LATERAL_VIEW.is(source)
        || Syntax.TOK_LATERAL_VIEW_OUTER.is(source)
        || (!Syntax.TOK_QUERY.is(source)
            && !Syntax.TOK_FUNCTION.is(source)
            && Trees.children(source).stream().anyMatch(KeySubquery::hasLateralView));
  }

  private static boolean isWindowOrSubquery(ASTNode node) {
    return Syntax.TOK_WINDOWSPEC.is(node) || Syntax.TOK_SUBQUERY_EXPR.is(node);
  }

  private static void move(ASTNode node, ASTNode newParent) {
    node.getParent().deleteChild(node.getChildIndex());
    newParent.addChild(node);
  }
}
