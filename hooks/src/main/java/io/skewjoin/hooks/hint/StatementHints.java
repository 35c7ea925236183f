package io.skewjoin.hooks.hint;

import static java.util.stream.Collectors.toList;

import io.skewjoin.hooks.syntax.Syntax;
import io.skewjoin.hooks.syntax.Trees;
import io.skewjoin.optimizer.hint.Column;
import io.skewjoin.optimizer.hint.HintException;
import io.skewjoin.optimizer.hint.Literal;
import io.skewjoin.optimizer.hint.Relation;
import io.skewjoin.optimizer.hint.SkewHint;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.antlr.runtime.tree.Tree;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The plug-in's hints in one statement, taken out of its tree so that Hive never sees them. */
public final class StatementHints {
  /** The text of each comment with a skewjoin hint, and its enclosing query block. */
  private final List<Map.Entry<String, ASTNode>> commentsWithBlock = new ArrayList<>();

  private boolean exempt;

  private StatementHints() {}

  /** Removes the hints, whether or not they are valid. It looks up no name. */
  public static StatementHints takeFrom(ASTNode statement) {
    StatementHints taken = new StatementHints();
    List<ASTNode> comments = Trees.findAll(statement, StatementHints::mayBeOurs);
    if (!comments.isEmpty()) {
      // The parser leaves stale links to parents where it moves subtrees.
      statement.freshenParentAndChildIndexesDeeply();
      comments.forEach(taken::take);
    }
    return taken;
  }

  /** The hints in the text of a statement that Hive has parsed before. */
  public static StatementHints parse(String statement, HiveConf conf) {
    return takeFrom(Trees.parse(statement, conf));
  }

  /** Checks the hints' syntax, and looks up their aliases and columns. */
  public List<SkewHint> resolve(HiveConf conf) throws HintException {
    List<SkewHint> hints = new ArrayList<>();
    Scopes scopes = new Scopes(conf);
    for (Map.Entry<String, ASTNode> comment : commentsWithBlock) {
      Map<String, Supplier<Relation>> aliases = scopes.aliasesOf(comment.getValue());
      for (ParsedHint hint : new HintComment(comment.getKey()).hints) {
        hints.add(resolve(hint, aliases));
      }
    }
    return hints;
  }

  public boolean hasSkewHint() {
    return !commentsWithBlock.isEmpty();
  }

  /** Whether {@code no_skewjoin} turns automatic mode off for the statement. */
  public boolean isExempt() {
    return exempt;
  }

  public boolean isEmpty() {
    return !hasSkewHint() && !exempt;
  }

  /** A quick test that spares other hints from being parsed at all. */
  private static boolean mayBeOurs(ASTNode node) {
    return Syntax.QUERY_HINT.is(node) && StringUtils.containsIgnoreCase(node.getText(), "skewjoin");
  }

  private void take(ASTNode node) {
    List<String> otherHints = Collections.emptyList();
    boolean hasSkewHint = true;
    try {
      HintComment comment = HintComment.scan(node.getText());
      if (!comment.hasSkewHint && !comment.exempts) {
        return;
      }
      otherHints = comment.otherHints;
      hasSkewHint = comment.hasSkewHint;
      exempt |= comment.exempts;
    } catch (HintException ignored) {
      // Removes the whole comment. If the plug-in is enabled, resolve() reports the mistake.
    }
    if (hasSkewHint) {
      Tree block = node.getParent();
      while (!Syntax.TOK_QUERY.is(block) && !Syntax.TOK_MERGE.is(block)) {
        block = block.getParent();
      }
      commentsWithBlock.add(
          new AbstractMap.SimpleImmutableEntry<>(node.getText(), (ASTNode) block));
    }
    // Views, masking and MERGE rebuild their SQL from the tokens, so the token must forget it too.
    node.getToken().setText(otherHints.isEmpty() ? " " : " " + String.join(", ", otherHints) + " ");
    if (otherHints.isEmpty()) {
      node.getParent().deleteChild(node.getChildIndex());
    }
  }

  private static SkewHint resolve(ParsedHint hint, Map<String, Supplier<Relation>> aliases)
      throws HintException {
    Supplier<Relation> source = aliases.get(hint.alias);
    if (source == null) {
      throw unknown("alias", hint.alias, "this SELECT's FROM clause", aliases.keySet());
    }
    Relation relation = source.get();
    List<Column> columns = new ArrayList<>();
    for (String name : hint.columns) {
      if (relation.isComplete() && !relation.column(name).isPresent()) {
        List<String> names = relation.columns().stream().map(Column::name).collect(toList());
        throw unknown("column", name, "'" + HintException.shorten(hint.alias) + "'", names);
      }
      if (columns.stream().anyMatch(column -> column.name().equals(name))) {
        throw new HintException(
            "the column '" + HintException.shorten(name) + "' is named twice; name it once");
      }
      Column column =
          relation.column(name).orElse(Column.computedFrom(name, Collections.emptyList()));
      TypeInfo type = column.type();
      for (List<Literal> tuple : hint.values) {
        if (type != null) {
          tuple.get(columns.size()).as(type, name);
        }
      }
      columns.add(column);
    }
    return new SkewHint(hint.alias, relation, columns, hint.values);
  }

  private static HintException unknown(
      String kind, String name, String place, Collection<String> known) {
    return new HintException(
        String.format(
            "there is no %s '%s' in %s; name one of: %s",
            kind,
            HintException.shorten(name),
            place,
            HintException.shorten(String.join(", ", known))));
  }
}
