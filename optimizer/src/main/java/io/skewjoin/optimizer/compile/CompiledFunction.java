package io.skewjoin.optimizer.compile;

import io.skewjoin.udf.block.BlockColumn;
import io.skewjoin.udf.block.ColumnCodec;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * The functions that become Java code, each with the argument types that it takes. The code gives
 * the value of Hive's row evaluator, and evaluates no argument that this evaluator skips.
 */
enum CompiledFunction {
  /** Integers wrap around in the result's type. A zero divisor gives NULL. */
  ARITHMETIC("GenericUDFOP(Plus|Minus|Multiply|Divide|Mod)") {
    @Override
    boolean accepts(ExprNodeGenericFuncDesc call) {
      // Hive converts the arguments to the result's type, which must not narrow them.
      return isNumber(call)
          && call.getChildren().stream()
              .allMatch(child -> isNumber(child) && !isWider(child, call));
    }

    @Override
    void write(ExprNodeGenericFuncDesc call, int node, ExpressionCompiler code) {
      String operator = getOperator(call);
      boolean isDouble = getCategory(call) == PrimitiveCategory.DOUBLE;
      // Hive evaluates both arguments, even if the first is NULL.
      int left = code.addNode(call.getChildren().get(0));
      int right = code.addNode(call.getChildren().get(1));
      String second = readNumber(call, 1, right, isDouble);
      code.write(
          "if (!n%d && !n%d%s) {",
          left, right, operator.matches("[/%]") ? " && " + second + " != 0" : "");
      writeNumber(
          call, node, readNumber(call, 0, left, isDouble) + " " + operator + " " + second, code);
      code.write("}");
    }
  },

  /** From an integral type. */
  CAST("UDFTo(Byte|Short|Integer|Long|Double)") {
    @Override
    boolean accepts(ExprNodeGenericFuncDesc call) {
      return isNumber(call) && INTEGRAL_TYPES.contains(getCategory(call.getChildren().get(0)));
    }

    @Override
    void write(ExprNodeGenericFuncDesc call, int node, ExpressionCompiler code) {
      int argument = code.addNode(call.getChildren().get(0));
      code.write("if (!n%d) {", argument);
      writeNumber(call, node, "v" + argument, code);
      code.write("}");
    }
  },

  COMPARISON(
      "GenericUDFOP(Equal|NotEqual|LessThan|EqualOrLessThan|GreaterThan|EqualOrGreaterThan)") {
    @Override
    boolean accepts(ExprNodeGenericFuncDesc call) {
      PrimitiveCategory first = getCategory(call.getChildren().get(0));
      return call.getChildren().stream().allMatch(CompiledFunction::isNumber)
          || (first == getCategory(call.getChildren().get(1))
              && first != PrimitiveCategory.FLOAT
              && first != PrimitiveCategory.UNKNOWN);
    }

    @Override
    void write(ExprNodeGenericFuncDesc call, int node, ExpressionCompiler code) {
      int left = code.addNode(call.getChildren().get(0));
      code.write("if (!n%d) {", left);
      int right = code.addNode(call.getChildren().get(1));
      String order = "Long.compare(v" + left + ", v" + right + ")";
      if (getCategory(call.getChildren().get(0)) == PrimitiveCategory.STRING) {
        order =
            String.format(
                Locale.ROOT,
                "%1$s.compareBytes(b%2$d, v%2$d, b%3$d, v%3$d)",
                BlockColumn.class.getName(),
                left,
                right);
      } else if (call.getChildren().stream()
          .anyMatch(child -> getCategory(child) == PrimitiveCategory.DOUBLE)) {
        order =
            "compareDoubles("
                + readNumber(call, 0, left, true)
                + ", "
                + readNumber(call, 1, right, true)
                + ")";
      }
      code.write(
          "if (!n%1$d) { n%2$d = false; v%2$d = %3$s %4$s 0 ? 1L : 0L; } }",
          right, node, order, getOperator(call));
    }
  },

  /** AND and OR, which stop at the first argument that decides the result. */
  JUNCTION("GenericUDFOP(And|Or)") {
    @Override
    boolean accepts(ExprNodeGenericFuncDesc call) {
      return call.getChildren().stream()
          .allMatch(child -> hasCategory(child, PrimitiveCategory.BOOLEAN));
    }

    @Override
    void write(ExprNodeGenericFuncDesc call, int node, ExpressionCompiler code) {
      int neutral = getName(call).endsWith("And") ? 1 : 0;
      code.write("n%1$d = false; v%1$d = %2$dL;", node, neutral);
      for (ExprNodeDesc child : call.getChildren()) {
        code.write("if (v%d == %d) {", node, neutral);
        int argument = code.addNode(child);
        code.write(
            "if (n%2$d) { n%1$d = true; } else if (v%2$d != %3$d) { n%1$d = false; v%1$d = v%2$d; } }",
            node, argument, neutral);
      }
    }
  },

  NOT("GenericUDFOPNot") {
    @Override
    boolean accepts(ExprNodeGenericFuncDesc call) {
      return hasCategory(call.getChildren().get(0), PrimitiveCategory.BOOLEAN);
    }

    @Override
    void write(ExprNodeGenericFuncDesc call, int node, ExpressionCompiler code) {
      code.write(
          "n%1$d = n%2$d; v%1$d = 1L - v%2$d;", node, code.addNode(call.getChildren().get(0)));
    }
  },

  NULL_TEST("GenericUDFOP(Null|NotNull)") {
    @Override
    boolean accepts(ExprNodeGenericFuncDesc call) {
      return true;
    }

    @Override
    void write(ExprNodeGenericFuncDesc call, int node, ExpressionCompiler code) {
      code.write(
          "n%1$d = false; v%1$d = n%2$d == %3$b ? 0L : 1L;",
          node, code.addNode(call.getChildren().get(0)), getName(call).endsWith("NotNull"));
    }
  },

  /** Pairs of a condition and a result, and possibly a default. */
  CASE("GenericUDF(If|When)") {
    @Override
    boolean accepts(ExprNodeGenericFuncDesc call) {
      List<ExprNodeDesc> children = call.getChildren();
      return IntStream.range(0, children.size())
          .allMatch(
              index ->
                  hasCategory(
                      children.get(index),
                      index % 2 == 0 && index + 1 < children.size()
                          ? PrimitiveCategory.BOOLEAN
                          : getCategory(call)));
    }

    @Override
    void write(ExprNodeGenericFuncDesc call, int node, ExpressionCompiler code) {
      List<ExprNodeDesc> children = call.getChildren();
      for (int index = 0; index + 1 < children.size(); index += 2) {
        code.write("if (!n%1$d && v%1$d != 0) {", code.addNode(children.get(index)));
        writeCopy(node, children.get(index + 1), code);
        code.write("} else {");
      }
      if (children.size() % 2 == 1) {
        writeCopy(node, children.get(children.size() - 1), code);
      }
      code.write("%s", StringUtils.repeat('}', children.size() / 2));
    }
  },

  COALESCE("GenericUDF(Coalesce|Nvl)") {
    @Override
    boolean accepts(ExprNodeGenericFuncDesc call) {
      return call.getChildren().stream().allMatch(child -> hasCategory(child, getCategory(call)));
    }

    @Override
    void write(ExprNodeGenericFuncDesc call, int node, ExpressionCompiler code) {
      for (ExprNodeDesc child : call.getChildren()) {
        code.write("if (n%d) {", node);
        writeCopy(node, child, code);
        code.write("}");
      }
    }
  };

  /** In order of width. */
  private static final List<PrimitiveCategory> INTEGRAL_TYPES =
      Arrays.asList(
          PrimitiveCategory.BYTE,
          PrimitiveCategory.SHORT,
          PrimitiveCategory.INT,
          PrimitiveCategory.LONG);

  private static final List<String> JAVA_TYPES = Arrays.asList("byte", "short", "int", "long");
  private static final String HIVE_PACKAGE =
      "org\\.apache\\.hadoop\\.hive\\.ql\\.udf\\.(generic\\.)?";

  private final Pattern className;

  /** It goes by the exact class, since a subclass such as {@code <=>} has other semantics. */
  CompiledFunction(String simpleClassName) {
    className = Pattern.compile(HIVE_PACKAGE + simpleClassName);
  }

  abstract boolean accepts(ExprNodeGenericFuncDesc call);

  /** Writes the statements that assign the node. */
  abstract void write(ExprNodeGenericFuncDesc call, int node, ExpressionCompiler code);

  static @Nullable CompiledFunction find(ExprNodeGenericFuncDesc call) {
    return Arrays.stream(values())
        .filter(
            function ->
                function.className.matcher(getName(call)).matches() && function.accepts(call))
        .findAny()
        .orElse(null);
  }

  /** {@code UNKNOWN} for a type that generated code does not compute with. */
  static PrimitiveCategory getCategory(ExprNodeDesc expression) {
    PrimitiveCategory category = ColumnCodec.getDirectCategory(expression.getTypeInfo());
    return category == PrimitiveCategory.DECIMAL || category == PrimitiveCategory.VARCHAR
        ? PrimitiveCategory.UNKNOWN
        : category;
  }

  static boolean isNullConstant(ExprNodeDesc expression) {
    return expression instanceof ExprNodeConstantDesc
        && ((ExprNodeConstantDesc) expression).getValue() == null;
  }

  private static String getName(ExprNodeGenericFuncDesc call) {
    GenericUDF function = call.getGenericUDF();
    return function instanceof GenericUDFBridge
        ? ((GenericUDFBridge) function).getUdfClassName()
        : function.getClass().getName();
  }

  private static String getOperator(ExprNodeGenericFuncDesc call) {
    switch (StringUtils.substringAfterLast(getName(call), "GenericUDFOP")) {
      case "Plus":
        return "+";
      case "Minus":
        return "-";
      case "Multiply":
        return "*";
      case "Divide":
        return "/";
      case "Mod":
        return "%";
      case "Equal":
        return "==";
      case "NotEqual":
        return "!=";
      case "LessThan":
        return "<";
      case "EqualOrLessThan":
        return "<=";
      case "GreaterThan":
        return ">";
      case "EqualOrGreaterThan":
        return ">=";
      default:
        throw new IllegalArgumentException("no Java operator for " + getName(call));
    }
  }

  private static boolean hasCategory(ExprNodeDesc expression, PrimitiveCategory category) {
    return getCategory(expression) == category
        || expression.getTypeInfo().equals(TypeInfoFactory.voidTypeInfo);
  }

  private static boolean isNumber(ExprNodeDesc expression) {
    return getCategory(expression) == PrimitiveCategory.DOUBLE
        || INTEGRAL_TYPES.contains(getCategory(expression));
  }

  private static boolean isWider(ExprNodeDesc argument, ExprNodeDesc result) {
    return getCategory(result) != PrimitiveCategory.DOUBLE
        && !INTEGRAL_TYPES
            .subList(0, INTEGRAL_TYPES.indexOf(getCategory(result)) + 1)
            .contains(getCategory(argument));
  }

  private static String readNumber(
      ExprNodeGenericFuncDesc call, int argumentIndex, int node, boolean asDouble) {
    if (getCategory(call.getChildren().get(argumentIndex)) == PrimitiveCategory.DOUBLE) {
      return "Double.longBitsToDouble(v" + node + ")";
    }
    return asDouble ? "(double) v" + node : "v" + node;
  }

  private static void writeNumber(
      ExprNodeDesc call, int node, String number, ExpressionCompiler code) {
    String conversion =
        getCategory(call) == PrimitiveCategory.DOUBLE
            ? "Double.doubleToRawLongBits"
            : "(" + JAVA_TYPES.get(INTEGRAL_TYPES.indexOf(getCategory(call))) + ")";
    code.write("n%1$d = false; v%1$d = %2$s(%3$s);", node, conversion, number);
  }

  private static void writeCopy(int node, ExprNodeDesc expression, ExpressionCompiler code) {
    code.write("n%1$d = n%2$d; v%1$d = v%2$d; b%1$d = b%2$d;", node, code.addNode(expression));
  }
}
