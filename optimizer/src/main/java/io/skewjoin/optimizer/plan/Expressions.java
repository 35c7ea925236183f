package io.skewjoin.optimizer.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicValueDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Reads and rewrites Hive's expression trees without changing them. */
public final class Expressions {
  private Expressions() {}

  public static ExprNodeDesc column(String name, TypeInfo type) {
    return new ExprNodeColumnDesc(type, name, "", false);
  }

  /** A call of one of Hive's built-in functions. */
  public static ExprNodeDesc call(String name, ExprNodeDesc... arguments) {
    try {
      return ExprNodeGenericFuncDesc.newInstance(
          FunctionRegistry.getFunctionInfo(name).getGenericUDF(),
          new ArrayList<>(Arrays.asList(arguments)));
    } catch (SemanticException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The columns that the expressions read, by name. */
  public static Map<String, ExprNodeDesc> columnsOf(List<ExprNodeDesc> expressions) {
    Map<String, ExprNodeDesc> columns = new LinkedHashMap<>();
    expressions.stream()
        .flatMap(Expressions::nodes)
        .filter(ExprNodeColumnDesc.class::isInstance)
        .forEach(node -> columns.put(((ExprNodeColumnDesc) node).getColumn(), node));
    return columns;
  }

  public static List<String> columnNames(ExprNodeDesc expression) {
    return new ArrayList<>(columnsOf(Collections.singletonList(expression)).keySet());
  }

  public static boolean isDeterministic(ExprNodeDesc expression) {
    return functions(expression)
        .allMatch(
            udf ->
                FunctionRegistry.isDeterministic(udf) || FunctionRegistry.isRuntimeConstant(udf));
  }

  /**
   * Whether it calls a stateful function, or Hive 4's {@code surrogate_key}, which acts like one.
   */
  public static boolean numbersRows(ExprNodeDesc expression) {
    return functions(expression)
        .anyMatch(
            udf ->
                FunctionRegistry.isStateful(udf)
                    || udf.getClass().getSimpleName().equals("GenericUDFSurrogateKey"));
  }

  /** Whether only a running job can evaluate it, as for a semijoin's Bloom filter. */
  public static boolean needsRunningJob(ExprNodeDesc expression) {
    return nodes(expression).anyMatch(ExprNodeDynamicValueDesc.class::isInstance);
  }

  /**
   * Replaces each column by its definition. Gives null if a column has none. The result shares its
   * functions and the definitions with the arguments, so this takes time linear in {@code
   * expression}.
   */
  public static @Nullable ExprNodeDesc substitute(
      ExprNodeDesc expression, Function<String, ExprNodeDesc> definitions) {
    if (expression instanceof ExprNodeColumnDesc) {
      return definitions.apply(((ExprNodeColumnDesc) expression).getColumn());
    }
    if (expression.getChildren() == null) {
      return expression;
    }
    List<ExprNodeDesc> children = new ArrayList<>();
    for (ExprNodeDesc child : expression.getChildren()) {
      ExprNodeDesc replaced = substitute(child, definitions);
      if (replaced == null) {
        return null;
      }
      children.add(replaced);
    }
    if (expression instanceof ExprNodeFieldDesc) {
      ExprNodeFieldDesc field = (ExprNodeFieldDesc) expression;
      return new ExprNodeFieldDesc(
          field.getTypeInfo(), children.get(0), field.getFieldName(), field.getIsList());
    }
    if (expression instanceof ExprNodeGenericFuncDesc) {
      ExprNodeGenericFuncDesc call = (ExprNodeGenericFuncDesc) expression;
      return new ExprNodeGenericFuncDesc(
          call.getTypeInfo(), call.getGenericUDF(), call.getFuncText(), children);
    }
    return null;
  }

  /** Pairs each name, behind the prefix, with the expression at its position. */
  public static Map<String, ExprNodeDesc> byName(
      String prefix, List<String> names, List<ExprNodeDesc> expressions) {
    Map<String, ExprNodeDesc> definitions = new LinkedHashMap<>();
    for (int i = 0; i < Math.min(names.size(), expressions.size()); i++) {
      definitions.put(prefix + names.get(i), expressions.get(i));
    }
    return definitions;
  }

  public static Stream<ExprNodeGenericFuncDesc> calls(ExprNodeDesc root) {
    return nodes(root)
        .filter(ExprNodeGenericFuncDesc.class::isInstance)
        .map(ExprNodeGenericFuncDesc.class::cast);
  }

  private static Stream<GenericUDF> functions(ExprNodeDesc root) {
    return calls(root).map(ExprNodeGenericFuncDesc::getGenericUDF);
  }

  public static Stream<ExprNodeDesc> nodes(ExprNodeDesc root) {
    return listNodes(root, Integer.MAX_VALUE).stream();
  }

  /**
   * The first {@code maxCount} nodes in preorder. A shared subtree is listed each time it is used.
   */
  public static List<ExprNodeDesc> listNodes(ExprNodeDesc root, int maxCount) {
    List<ExprNodeDesc> nodes = new ArrayList<>();
    Deque<ExprNodeDesc> pending = new ArrayDeque<>();
    pending.push(root);
    while (!pending.isEmpty() && nodes.size() < maxCount) {
      ExprNodeDesc node = pending.pop();
      nodes.add(node);
      List<ExprNodeDesc> children = node.getChildren();
      if (children != null) {
        for (int index = children.size() - 1; index >= 0; index--) {
          pending.push(children.get(index));
        }
      }
    }
    return nodes;
  }
}
