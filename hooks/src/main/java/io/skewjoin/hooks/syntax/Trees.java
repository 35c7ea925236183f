package io.skewjoin.hooks.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import javax.annotation.Nullable;
import org.antlr.runtime.CommonToken;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.ParseUtils;

/** Searches and builds Hive's syntax trees. */
public final class Trees {
  private Trees() {}

  /** Parses text that Hive has accepted before, such as a view's. */
  public static ASTNode parse(String text, HiveConf conf) {
    try {
      // The parser reads its settings from the context, such as which quoted names it allows.
      return ParseUtils.parse(text, new Context(conf));
    } catch (Exception e) {
      throw new IllegalStateException("Hive's parser rejects text that it has accepted before", e);
    }
  }

  /** The matching nodes, parents first. */
  public static List<ASTNode> findAll(ASTNode root, Predicate<ASTNode> matches) {
    return find(root, matches, true);
  }

  /** The matching nodes that are in no other matching node. */
  public static List<ASTNode> findOutermost(ASTNode root, Predicate<ASTNode> matches) {
    return find(root, matches, false);
  }

  /** No recursion: a long OR chain makes a deep tree. */
  private static List<ASTNode> find(
      ASTNode root, Predicate<ASTNode> matches, boolean searchesMatches) {
    List<ASTNode> found = new ArrayList<>();
    Deque<ASTNode> pending = new ArrayDeque<>();
    pending.push(root);
    while (!pending.isEmpty()) {
      ASTNode node = pending.pop();
      if (matches.test(node)) {
        found.add(node);
        if (!searchesMatches) {
          continue;
        }
      }
      for (int index = node.getChildCount() - 1; index >= 0; index--) {
        pending.push((ASTNode) node.getChild(index));
      }
    }
    return found;
  }

  public static boolean contains(ASTNode root, Predicate<ASTNode> matches) {
    return !findAll(root, matches).isEmpty();
  }

  public static List<ASTNode> children(ASTNode node) {
    List<ASTNode> children = new ArrayList<>();
    for (int index = 0; index < node.getChildCount(); index++) {
      children.add((ASTNode) node.getChild(index));
    }
    return children;
  }

  public static @Nullable ASTNode child(ASTNode node, Syntax type) {
    return (ASTNode) node.getFirstChildWithType(type.number());
  }

  /** A node of an imaginary token, such as TOK_SELECT. */
  public static ASTNode node(Syntax type, ASTNode... children) {
    ASTNode node = leaf(type, type.name());
    for (ASTNode child : children) {
      node.addChild(child);
    }
    return node;
  }

  public static ASTNode leaf(Syntax type, String text) {
    return new ASTNode(new CommonToken(type.number(), text));
  }

  public static ASTNode identifier(String name) {
    return leaf(Syntax.Identifier, name);
  }
}
