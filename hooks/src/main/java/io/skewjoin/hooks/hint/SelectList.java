package io.skewjoin.hooks.hint;

import static io.skewjoin.hooks.hint.Scopes.nameOf;

import io.skewjoin.hooks.syntax.Syntax;
import io.skewjoin.hooks.syntax.Trees;
import io.skewjoin.optimizer.hint.Column;
import io.skewjoin.optimizer.hint.Relation;
import io.skewjoin.optimizer.hint.Scan;
import io.skewjoin.optimizer.plan.PlanningBudget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** Works out the columns that a SELECT clause gives from the aliases of its FROM clause. */
final class SelectList {
  private final Map<String, Relation> inputs = new LinkedHashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private final PlanningBudget budget;
  private boolean complete = true;

  SelectList(Map<String, Supplier<Relation>> aliases, PlanningBudget budget) {
    this.budget = budget;
    aliases.forEach((alias, relation) -> inputs.put(alias, relation.get()));
  }

  Relation resolve(ASTNode select) {
    Trees.children(select).stream().filter(Syntax.TOK_SELEXPR::is).forEach(this::addItem);
    List<Scan> scans = new ArrayList<>();
    for (Relation input : inputs.values()) {
      budget.charge(input.scans().size());
      scans.addAll(input.scans());
    }
    return new Relation(columns, scans, complete);
  }

  private void addItem(ASTNode item) {
    ASTNode expression = (ASTNode) item.getChild(0);
    if (Syntax.TOK_ALLCOLREF.is(expression) || Syntax.TOK_SETCOLREF.is(expression)) {
      inputs.forEach(
          (alias, input) -> {
            if (expression.getChildCount() == 0
                || nameOf(expression.getChild(0).getChild(0)).equals(alias)) {
              budget.charge(input.columns().size());
              columns.addAll(input.columns());
              complete &= input.isComplete();
            }
          });
      return;
    }
    Optional<Column> plain = referencedBy(expression);
    Column column =
        plain.orElseGet(() -> Column.computedFrom("_c" + columns.size(), readBy(expression)));
    List<ASTNode> names = Trees.children(item);
    names.removeIf(name -> !Syntax.Identifier.is(name));
    names.forEach(name -> columns.add(column.renamed(nameOf(name))));
    if (names.isEmpty()) {
      columns.add(column);
      // Functions such as explode, struct fields and TRANSFORM name their own columns.
      complete &= plain.isPresent();
    }
  }

  private List<Column> readBy(ASTNode expression) {
    List<Column> read = new ArrayList<>();
    Trees.findAll(expression, node -> true)
        .forEach(node -> referencedBy(node).ifPresent(read::add));
    read.forEach(column -> budget.charge(column.sources().size()));
    return read;
  }

  private Optional<Column> referencedBy(ASTNode expression) {
    if (Syntax.TOK_TABLE_OR_COL.is(expression)) {
      budget.charge(inputs.size());
      return inputs.values().stream()
          .map(input -> input.column(nameOf(expression.getChild(0))))
          .filter(Optional::isPresent)
          .map(Optional::get)
          .findFirst();
    }
    if (Syntax.DOT.is(expression) && Syntax.TOK_TABLE_OR_COL.is(expression.getChild(0))) {
      return Optional.ofNullable(inputs.get(nameOf(expression.getChild(0).getChild(0))))
          .flatMap(input -> input.column(nameOf(expression.getChild(1))));
    }
    return Optional.empty();
  }
}
