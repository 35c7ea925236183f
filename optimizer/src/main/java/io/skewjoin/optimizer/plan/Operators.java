package io.skewjoin.optimizer.plan;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.shim.HiveShim;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.ForwardOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.OperatorFactory;
import org.apache.hadoop.hive.ql.exec.RowSchema;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.plan.AbstractOperatorDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/** Makes, copies and links Hive's operators. */
public final class Operators {
  private Operators() {}

  /** A new operator under {@code parent}, with the parent's columns and statistics. */
  public static <T extends OperatorDesc> Operator<T> append(Operator<?> parent, T descriptor) {
    Operator<T> child = OperatorFactory.get(parent.getCompilationOpContext(), descriptor);
    child.setSchema(parent.getSchema());
    descriptor.setStatistics(parent.getStatistics());
    link(parent, child);
    return child;
  }

  public static Operator<?> select(Operator<?> parent, Map<String, ExprNodeDesc> columns) {
    Operator<?> select =
        append(
            parent,
            new SelectDesc(new ArrayList<>(columns.values()), new ArrayList<>(columns.keySet())));
    select.setSchema(schemaOf(columns));
    select.setColumnExprMap(new LinkedHashMap<>(columns));
    return select;
  }

  public static RowSchema schemaOf(Map<String, ExprNodeDesc> columns) {
    ArrayList<ColumnInfo> schema = new ArrayList<>();
    columns.forEach(
        (name, value) -> schema.add(new ColumnInfo(name, value.getTypeInfo(), "", false)));
    return new RowSchema(schema);
  }

  /** What a shuffle sends, by the names that its receiver uses. */
  public static Map<String, ExprNodeDesc> shuffledColumns(ReduceSinkDesc sink) {
    Map<String, ExprNodeDesc> columns =
        Expressions.byName("KEY.", sink.getOutputKeyColumnNames(), sink.getKeyCols());
    columns.putAll(
        Expressions.byName("VALUE.", sink.getOutputValueColumnNames(), sink.getValueCols()));
    return columns;
  }

  /** A shuffle's keys as its receiver refers to them. */
  public static List<ExprNodeDesc> receivedKeys(ReduceSinkDesc sink) {
    List<ExprNodeDesc> keys = new ArrayList<>();
    Expressions.byName("KEY.", sink.getOutputKeyColumnNames(), sink.getKeyCols())
        .forEach((name, key) -> keys.add(Expressions.column(name, key.getTypeInfo())));
    return keys;
  }

  /**
   * A deep copy in row mode, with no links. Hive's own {@code clone}s drop fields. It keeps the
   * original's id, so both add to one row counter.
   */
  public static <T extends OperatorDesc> Operator<T> copy(Operator<T> original) {
    Operator<T> unlinked =
        OperatorFactory.get(original.getCompilationOpContext(), original.getConf());
    unlinked.setSchema(original.getSchema());
    Operator<T> copy = copyTree(unlinked);
    ((AbstractOperatorDesc) copy.getConf()).setVectorDesc(null);
    copyIdentity(original, copy);
    return copy;
  }

  /** A deep copy of an operator without children, in its own mode. */
  public static <T extends OperatorDesc> Operator<T> copyInSameMode(Operator<T> leaf) {
    List<Operator<?>> parents = parents(leaf);
    leaf.setParentOperators(new ArrayList<>());
    try {
      return copyTree(leaf);
    } finally {
      leaf.setParentOperators(parents);
    }
  }

  @SuppressWarnings("unchecked") // The descriptor keeps its class.
  private static <T extends OperatorDesc> Operator<T> copyTree(Operator<T> root) {
    // If a stream's last list is a repeated List<String>, Kryo 3's CollectionSerializer takes the
    // next root list for strings. The empty operator's lists reset that element type.
    List<Operator<?>> roots = new ArrayList<>(singletonList(root));
    roots.add(new ForwardOperator(root.getCompilationOpContext()));
    Operator<T> copy = (Operator<T>) SerializationUtilities.cloneOperatorTree(roots).get(0);
    copy.getConf().setStatistics(root.getStatistics());
    return copy;
  }

  public static void copyIdentity(Operator<?> from, Operator<?> to) {
    HiveShim.copyOwnFields(from, to);
    // EXPLAIN ANALYZE names its files after the id.
    if (from.getConf().getRuntimeStatsTmpDir() == null) {
      HiveShim.setOperatorId(to, from.getOperatorId());
    }
  }

  /**
   * Selects by descriptor, since Hive's vector operators do not all extend their row-mode classes.
   */
  @SuppressWarnings("unchecked") // Checked by the filter.
  public static <T extends OperatorDesc> List<Operator<T>> withDescriptor(
      Class<T> type, Collection<? extends Operator<?>> operators) {
    return operators.stream()
        .filter(operator -> type.isInstance(operator.getConf()))
        .map(operator -> (Operator<T>) operator)
        .collect(toList());
  }

  /** The operators, and all that precede them in their tasks. */
  public static Set<Operator<?>> getUpstream(Collection<? extends Operator<?>> operators) {
    return Operators.<Operator<?>>reachable(operators, Operators::parents);
  }

  @SuppressWarnings("unchecked") // Callers pass a descriptor of the class that the operator has.
  public static void setDescriptor(Operator<?> operator, OperatorDesc descriptor) {
    ((Operator<OperatorDesc>) operator).setConf(descriptor);
  }

  public static void link(Operator<?> parent, Operator<?> child) {
    parent.setChildOperators(plus(children(parent), child));
    child.setParentOperators(plus(parents(child), parent));
  }

  /** Puts {@code newParent} in the place of {@code parent} for each of the given children. */
  public static void replaceParent(
      List<Operator<?>> children, Operator<?> parent, Operator<?> newParent) {
    for (Operator<?> child : children) {
      List<Operator<?>> parents = parents(child);
      parents.set(parents.indexOf(parent), newParent);
      child.setParentOperators(parents);
      parent.setChildOperators(minus(children(parent), child));
      newParent.setChildOperators(plus(children(newParent), child));
    }
  }

  /** Puts {@code inserted} between an operator and its only parent. */
  public static void insertBefore(Operator<?> operator, Operator<?> inserted) {
    Operator<?> parent = parents(operator).get(0);
    List<Operator<?>> siblings = children(parent);
    siblings.set(siblings.indexOf(operator), inserted);
    parent.setChildOperators(siblings);
    inserted.setParentOperators(parents(operator));
    inserted.setSchema(parent.getSchema());
    operator.setParentOperators(new ArrayList<>());
    link(inserted, operator);
  }

  /** A copy of the list, since Hive shares such lists between operators. */
  public static List<Operator<?>> parents(Operator<?> operator) {
    return operator.getNumParent() == 0
        ? new ArrayList<>()
        : new ArrayList<>(operator.getParentOperators());
  }

  public static List<Operator<?>> children(Operator<?> operator) {
    return operator.getNumChild() == 0
        ? new ArrayList<>()
        : new ArrayList<>(operator.getChildOperators());
  }

  public static Set<Operator<?>> descendants(Operator<?> operator) {
    return reachable(children(operator), Operators::children);
  }

  /** The starts and all that follows from them, nearest first. */
  public static <T> Set<T> reachable(
      Collection<? extends T> starts, Function<T, Collection<? extends T>> next) {
    Set<T> seen = new LinkedHashSet<>();
    Deque<T> pending = new ArrayDeque<>(starts);
    while (!pending.isEmpty()) {
      T node = pending.remove();
      if (seen.add(node)) {
        pending.addAll(next.apply(node));
      }
    }
    return seen;
  }

  public static <T> List<T> only(Class<T> type, Collection<?> items) {
    return items.stream().filter(type::isInstance).map(type::cast).collect(toList());
  }

  /** The value for a key that the plan must have. */
  public static <K, V> V require(Map<K, V> map, K key) {
    V value = map.get(key);
    if (value == null) {
      throw new IllegalStateException("the plan has no place for " + key);
    }
    return value;
  }

  private static List<Operator<?>> plus(List<Operator<?>> list, Operator<?> operator) {
    list.add(operator);
    return list;
  }

  private static List<Operator<?>> minus(List<Operator<?>> list, Operator<?> operator) {
    list.remove(operator);
    return list;
  }
}
