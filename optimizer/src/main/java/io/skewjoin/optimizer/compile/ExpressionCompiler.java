package io.skewjoin.optimizer.compile;

import io.skewjoin.optimizer.plan.Expressions;
import io.skewjoin.optimizer.plan.Operators;
import io.skewjoin.udf.block.BlockColumn;
import io.skewjoin.udf.hashjoin.CompiledDesc;
import io.skewjoin.udf.hashjoin.CompiledExpressions;
import io.skewjoin.udf.hashjoin.JoinPlan;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/**
 * Generates the class of a {@link CompiledDesc}, with one method for each expression. The calls
 * that {@link CompiledFunction} lists become Java code. Any other subexpression is an operand that
 * Hive's own evaluator computes on the same row.
 *
 * <p>Node {@code i} has the variables {@code ni}, whether it is NULL; {@code vi}, its value as in a
 * {@link BlockColumn}; and {@code bi}, the buffer of a string. No part of the statement's text
 * reaches the source.
 */
final class ExpressionCompiler {
  /** HotSpot compiles no method with more than 8,000 bytes, and a node takes up to 60. */
  private static final int MAX_NODES_PER_METHOD = 100;

  private final CompiledDesc desc;
  private final JoinPlan join;
  private final List<TypeInfo> columnTypes;
  private final StringBuilder source = new StringBuilder();
  private int nodeCount;

  /** {@code columnTypes} are those of the join's output. */
  ExpressionCompiler(CompiledDesc desc, JoinPlan join, List<TypeInfo> columnTypes) {
    this.desc = desc;
    this.join = join;
    this.columnTypes = columnTypes;
  }

  /** Sets the descriptor's bytecode, operands and constants, from its predicate and values. */
  void compile() throws CompileException {
    write(
        "public final class %s extends %s {",
        CompiledExpressions.GENERATED_CLASS_NAME, CompiledExpressions.class.getName());
    String signature = "(int p, int b) throws " + HiveException.class.getName();
    StringBuilder body = new StringBuilder();
    if (desc.predicate != null) {
      write("boolean test%s {", signature);
      int node =
          fitsInMethod(desc.predicate) ? addNode(desc.predicate) : addOperand(desc.predicate);
      write("return !n%1$d && v%1$d != 0; }", node);
      body.append("if (!test(p, b)) return false;\n");
    }
    desc.operandByValue = new int[desc.values.size()];
    for (int index = 0; index < desc.values.size(); index++) {
      ExprNodeDesc value = desc.values.get(index);
      write("void compute%d%s {", index, signature);
      // An output constant keeps Hive's constant inspector, which later functions may require.
      if (fitsInMethod(value)
          && isCompiled(value)
          && CompiledFunction.getCategory(value) != PrimitiveCategory.UNKNOWN
          && (desc.aggregates != null || !Expressions.columnNames(value).isEmpty())) {
        desc.operandByValue[index] = CompiledDesc.COMPILED;
        write("results[%1$d].set(0, n%2$d, v%2$d, b%2$d); }", index, addNode(value));
      } else {
        desc.operandByValue[index] = append(desc.operands, value);
        write("objects[%d] = evaluateOperand(%d, p, b); }", index, desc.operandByValue[index]);
      }
      body.append("compute" + index + "(p, b);\n");
    }
    write("public boolean evaluate%s { %s return true; } }", signature, body);
    SimpleCompiler compiler = new SimpleCompiler();
    compiler.setParentClassLoader(CompiledExpressions.class.getClassLoader());
    compiler.cook(source.toString());
    desc.bytecode =
        Operators.require(compiler.getBytecodes(), CompiledExpressions.GENERATED_CLASS_NAME);
  }

  /** Writes the statements that compute the expression, and returns its node. */
  int addNode(ExprNodeDesc expression) {
    if (!isCompiled(expression)) {
      return addOperand(expression);
    }
    int node = declareNode();
    if (expression instanceof ExprNodeGenericFuncDesc) {
      ExprNodeGenericFuncDesc call = (ExprNodeGenericFuncDesc) expression;
      Objects.requireNonNull(CompiledFunction.find(call)).write(call, node, this);
    } else if (expression instanceof ExprNodeColumnDesc) {
      int column = findColumn(expression);
      writeRead(
          node, expression, "columns[" + column + "]", join.isProbeOutput[column] ? "p" : "b");
    } else if (((ExprNodeConstantDesc) expression).getValue() != null) {
      writeRead(
          node,
          expression,
          "constants[" + append(desc.constants, (ExprNodeConstantDesc) expression) + "]",
          "0");
    }
    return node;
  }

  /** The node is NULL until it is assigned. */
  private int declareNode() {
    write("boolean n%1$d = true; long v%1$d = 0L; byte[] b%1$d = null;", nodeCount);
    return nodeCount++;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  void write(String format, Object... arguments) {
    source.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }

  /** Whether generated code computes the expression's root. */
  private boolean isCompiled(ExprNodeDesc expression) {
    if (CompiledFunction.isNullConstant(expression)) {
      return true;
    }
    if (CompiledFunction.getCategory(expression) == PrimitiveCategory.UNKNOWN) {
      return false;
    }
    if (expression instanceof ExprNodeColumnDesc) {
      return findColumn(expression) >= 0
          && columnTypes.get(findColumn(expression)).equals(expression.getTypeInfo());
    }
    if (expression instanceof ExprNodeGenericFuncDesc) {
      // Hive compares the strings of some functions as UTF-16, and not as bytes.
      return CompiledFunction.find((ExprNodeGenericFuncDesc) expression) != null
          && expression.getChildren().stream()
              .allMatch(
                  child ->
                      CompiledFunction.getCategory(child) != PrimitiveCategory.STRING
                          || isCompiled(child));
    }
    return expression instanceof ExprNodeConstantDesc;
  }

  private int addOperand(ExprNodeDesc expression) {
    int node = declareNode();
    int operand = append(desc.operands, expression);
    write("Object o%1$d = evaluateOperand(%2$d, p, b);", node, operand);
    write("if (o%1$d != null) { n%1$d = false;", node);
    // Of any other type, only IS NULL takes an operand.
    if (CompiledFunction.getCategory(expression) != PrimitiveCategory.UNKNOWN) {
      write("v%1$d = convertOperand(%2$d, o%1$d, %3$s);", node, operand, nameCategory(expression));
    }
    write("}");
    return node;
  }

  private void writeRead(int node, ExprNodeDesc expression, String column, String row) {
    write("n%1$d = %2$s.isNull[%3$s]; v%1$d = %2$s.values[%3$s];", node, column, row);
    if (CompiledFunction.getCategory(expression) == PrimitiveCategory.STRING) {
      write("b%d = %s.buffers[%s];", node, column, row);
    }
  }

  private int findColumn(ExprNodeDesc column) {
    return Arrays.asList(join.outputNames).indexOf(((ExprNodeColumnDesc) column).getColumn());
  }

  private static boolean fitsInMethod(ExprNodeDesc expression) {
    return Expressions.listNodes(expression, MAX_NODES_PER_METHOD + 1).size()
        <= MAX_NODES_PER_METHOD;
  }

  private static String nameCategory(ExprNodeDesc expression) {
    return PrimitiveCategory.class.getCanonicalName()
        + "."
        + CompiledFunction.getCategory(expression).name();
  }

  private static <T> int append(List<T> list, T element) {
    list.add(element);
    return list.size() - 1;
  }
}
