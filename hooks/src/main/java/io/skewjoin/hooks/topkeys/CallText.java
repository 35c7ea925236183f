package io.skewjoin.hooks.topkeys;

import static java.util.stream.Collectors.toList;

import io.skewjoin.hooks.syntax.Trees;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.runtime.ANTLRStringStream;
import org.antlr.runtime.CharStream;
import org.antlr.runtime.CommonToken;
import org.antlr.runtime.Token;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/**
 * Reads and replaces the text of a function call in the statement's token stream.
 *
 * <p>Views, masking and MERGE rebuild SQL from that stream and parse it without running the hook. A
 * hook cannot reach the stream, only the tokens that are in the tree, and parentheses and commas
 * are not. But those read their text from the lexer's characters. So the whole new text goes into
 * the token of the function's name, and the rest of the call is blanked.
 *
 * <p>A token that the parser put in a node and then dropped, such as a keyword used as a name, has
 * text of its own that nothing can reach. So the rest of the call also becomes a line comment.
 */
final class CallText {
  private static final Pattern PARENTHESIS_OR_QUOTED =
      Pattern.compile(
          "[()]|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|--[^\\r\\n]*+|/\\*.*?\\*/",
          Pattern.DOTALL);

  private CallText() {}

  /** The call as the user wrote it. */
  static String of(ASTNode call) {
    CommonToken name = nameToken(call);
    return name.getText() + arguments(name);
  }

  /**
   * A line break in an unreachable token would end the comment, and make SQL of the quoted text.
   */
  static boolean canReplace(ASTNode call) {
    Matcher part = PARENTHESIS_OR_QUOTED.matcher(of(call));
    while (part.find()) {
      if (StringUtils.startsWithAny(part.group(), "'", "\"", "`")
          && StringUtils.containsAny(part.group(), '\r', '\n')) {
        return false;
      }
    }
    return true;
  }

  /** Replaces the call's text by a function of its arguments' text, parentheses included. */
  static void replace(ASTNode call, UnaryOperator<String> newText) throws SemanticException {
    CommonToken name = nameToken(call);
    String arguments = arguments(name);
    char[] characters = characters(name.getInputStream());
    List<ASTNode> nodes = Trees.findAll(call, node -> true);
    List<Token> streamTokens = nodes.stream().map(ASTNode::getToken).collect(toList());
    nodes.forEach(CallText::detach);
    // Imaginary tokens have no index. Hive 4 shares them and forbids changing them.
    streamTokens.stream().filter(token -> token.getTokenIndex() >= 0).forEach(CallText::blank);
    int start = name.getStopIndex() + 1;
    Arrays.fill(characters, start, start + arguments.length(), ' ');
    characters[start + arguments.length() - 1] = '\n';
    name.setText(newText.apply(arguments) + " --");
  }

  /** Gives the node a token of its own, so that Hive does not write the node back as text. */
  private static void detach(ASTNode node) {
    CommonToken own = new CommonToken(node.getToken());
    own.setTokenIndex(-1);
    node.token = own;
    node.setTokenStartIndex(-1);
    node.setTokenStopIndex(-1);
  }

  private static void blank(Token token) {
    token.setText("");
    // Masking would put backticks around an identifier's text.
    token.setType(Token.INVALID_TOKEN_TYPE);
  }

  private static CommonToken nameToken(ASTNode call) {
    return (CommonToken) ((ASTNode) call.getChild(0)).getToken();
  }

  private static String arguments(CommonToken name) {
    CharStream input = name.getInputStream();
    String rest = input.substring(name.getStopIndex() + 1, input.size() - 1);
    Matcher part = PARENTHESIS_OR_QUOTED.matcher(rest);
    int depth = 0;
    while (part.find()) {
      if (part.group().equals("(")) {
        depth++;
      } else if (part.group().equals(")") && --depth == 0) {
        return rest.substring(0, part.end());
      }
    }
    throw new IllegalStateException("top_keys: no closing parenthesis in " + rest);
  }

  private static char[] characters(CharStream input) throws SemanticException {
    try {
      Field data = ANTLRStringStream.class.getDeclaredField("data");
      data.setAccessible(true);
      return (char[]) data.get(input);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw new SemanticException(
          "top_keys: the short form does not work with this Hive's parser; write"
              + " top_keys(top_keys_summary(n, key))",
          e);
    }
  }
}
