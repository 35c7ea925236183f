package io.skewjoin.hooks.syntax;

import org.antlr.runtime.tree.Tree;
import org.apache.hadoop.hive.ql.parse.HiveParser;

/**
 * Token types of Hive's parser, looked up by name. The compiler would inline {@link HiveParser}'s
 * constants, whose numbers change between the Hive releases that one jar runs on.
 */
public enum Syntax {
  DOT,
  Identifier,
  KW_ANALYZE,
  QUERY_HINT,
  TOK_ALLCOLREF,
  TOK_ALTERVIEW,
  TOK_CLUSTERBY,
  TOK_CREATEVIEW,
  TOK_CREATE_MATERIALIZED_VIEW,
  TOK_CTE,
  TOK_DESTINATION,
  TOK_DIR,
  TOK_DISTRIBUTEBY,
  TOK_EXPLAIN,
  TOK_FROM,
  TOK_FUNCTION,
  TOK_FUNCTIONDI,
  TOK_FUNCTIONSTAR,
  TOK_INSERT,
  TOK_INSERT_INTO,
  TOK_LATERAL_VIEW,
  TOK_LATERAL_VIEW_OUTER,
  TOK_LIMIT,
  TOK_MERGE,
  TOK_ORDERBY,
  TOK_PTBLFUNCTION,
  TOK_QUERY,
  TOK_SELECT,
  TOK_SELECTDI,
  TOK_SELEXPR,
  TOK_SETCOLREF,
  TOK_SORTBY,
  TOK_SUBQUERY,
  TOK_SUBQUERY_EXPR,
  TOK_TABALIAS,
  TOK_TABLE_OR_COL,
  TOK_TABNAME,
  TOK_TABREF,
  TOK_TMP_FILE,
  TOK_WHERE,
  TOK_WINDOWSPEC;

  private final int number;

  Syntax() {
    // Not from HiveParser.tokenNames, whose positions are not the types' numbers in Hive 4.
    try {
      number = HiveParser.class.getField(name()).getInt(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("skewjoin: this Hive's parser has no " + name(), e);
    }
  }

  public static boolean definesView(Tree node) {
    return TOK_CREATEVIEW.is(node)
        || TOK_ALTERVIEW.is(node)
        || TOK_CREATE_MATERIALIZED_VIEW.is(node);
  }

  public int number() {
    return number;
  }

  public boolean is(Tree node) {
    return node.getType() == number;
  }
}
