package io.skewjoin.hooks.hint;

import static org.apache.hadoop.hive.ql.parse.BaseSemanticAnalyzer.unescapeIdentifier;

import io.skewjoin.hooks.syntax.Syntax;
import io.skewjoin.hooks.syntax.Trees;
import io.skewjoin.optimizer.hint.Column;
import io.skewjoin.optimizer.hint.Relation;
import io.skewjoin.optimizer.hint.Scan;
import io.skewjoin.optimizer.plan.PlanningBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.annotation.Nullable;
import org.antlr.runtime.tree.Tree;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Looks up what the aliases of a FROM clause stand for, through subqueries, CTEs and views. What it
 * cannot resolve it leaves incomplete, for Hive to report or to resolve.
 */
final class Scopes {
  private static final Relation UNKNOWN =
      new Relation(Collections.emptyList(), Collections.emptyList(), false);

  private final HiveConf conf;
  private final PlanningBudget budget = new PlanningBudget();
  private final IdentityHashMap<Tree, Relation> relationByNode = new IdentityHashMap<>();
  private final Map<String, Relation> views = new HashMap<>();
  private final Map<List<String>, Optional<Table>> tableByName = new HashMap<>();

  Scopes(HiveConf conf) {
    this.conf = conf;
  }

  /** The aliases of a query block or a MERGE. Each is looked up only if it is asked for. */
  Map<String, Supplier<Relation>> aliasesOf(ASTNode block) {
    Map<String, Supplier<Relation>> aliases = new LinkedHashMap<>();
    ASTNode from = Syntax.TOK_MERGE.is(block) ? block : Trees.child(block, Syntax.TOK_FROM);
    if (from != null) {
      addSources(from, aliases);
    }
    return aliases;
  }

  static String nameOf(Tree identifier) {
    return unescapeIdentifier(identifier.getText()).toLowerCase(Locale.ROOT);
  }

  private void addSources(ASTNode node, Map<String, Supplier<Relation>> aliases) {
    budget.charge(1);
    if (Syntax.TOK_TABREF.is(node)) {
      aliases.put(getAlias(node), () -> resolveTableReference(node));
    } else if (Syntax.TOK_SUBQUERY.is(node)) {
      aliases.put(nameOf(node.getChild(1)), () -> resolveOnce(node, () -> subquery(node)));
    } else if (Syntax.TOK_LATERAL_VIEW.is(node) || Syntax.TOK_LATERAL_VIEW_OUTER.is(node)) {
      addSources((ASTNode) node.getChild(1), aliases);
      Map<String, Supplier<Relation>> inputs = new LinkedHashMap<>(aliases);
      budget.charge(inputs.size());
      ASTNode call = (ASTNode) node.getChild(0).getChild(0);
      aliases.put(
          nameOf(call.getChild(call.getChildCount() - 1).getChild(0)),
          () ->
              resolveOnce(
                  node, () -> new SelectList(inputs, budget).resolve((ASTNode) node.getChild(0))));
    } else if (Syntax.TOK_PTBLFUNCTION.is(node) && Syntax.Identifier.is(node.getChild(1))) {
      aliases.put(
          nameOf(node.getChild(1)),
          () ->
              resolveOnce(node, () -> new Relation(Collections.emptyList(), scansIn(node), false)));
    } else if (!Syntax.TOK_SUBQUERY_EXPR.is(node)) {
      Trees.children(node).forEach(child -> addSources(child, aliases));
    }
  }

  private Relation subquery(ASTNode subquery) {
    Relation query = query((ASTNode) subquery.getChild(0));
    if (subquery.getChildCount() < 3) {
      return query;
    }
    List<Column> renamed = new ArrayList<>(query.columns());
    Tree names = subquery.getChild(2);
    for (int i = 0; i < Math.min(renamed.size(), names.getChildCount()); i++) {
      renamed.set(i, renamed.get(i).renamed(nameOf(names.getChild(i))));
    }
    return new Relation(renamed, query.scans(), query.isComplete());
  }

  /**
   * Memoized, since CTEs or lateral views that each read the last one twice would take exponential
   * time.
   */
  private Relation resolveOnce(ASTNode node, Supplier<Relation> resolver) {
    Relation relation = relationByNode.putIfAbsent(node, UNKNOWN);
    if (relation == null) {
      relation = resolver.get();
      budget.charge(relation.size());
      relationByNode.put(node, relation);
    }
    return relation;
  }

  private Relation query(ASTNode query) {
    return resolveOnce(query, () -> resolveQuery(query));
  }

  private Relation resolveQuery(ASTNode query) {
    ASTNode insert = Trees.child(query, Syntax.TOK_INSERT);
    if (insert != null) {
      Relation selected =
          new SelectList(aliasesOf(query), budget).resolve((ASTNode) insert.getChild(1));
      return new Relation(selected.columns(), scansIn(query), selected.isComplete());
    }
    return query.getChildCount() >= 2
        ? query((ASTNode) query.getChild(0)).union(query((ASTNode) query.getChild(1)))
        : UNKNOWN;
  }

  private List<Scan> scansIn(ASTNode root) {
    List<Scan> scans = new ArrayList<>();
    for (ASTNode source :
        Trees.findOutermost(
            root,
            node ->
                Syntax.TOK_TABREF.is(node) || (Syntax.TOK_QUERY.is(node) && !node.equals(root)))) {
      List<Scan> sourceScans =
          (Syntax.TOK_QUERY.is(source) ? query(source) : resolveTableReference(source)).scans();
      budget.charge(sourceScans.size());
      scans.addAll(sourceScans);
    }
    return scans;
  }

  private Relation resolveTableReference(ASTNode reference) {
    return resolveOnce(reference, () -> tableOrCte(reference, getAlias(reference)));
  }

  private static String getAlias(ASTNode reference) {
    Tree name = reference.getChild(0);
    ASTNode alias = Trees.child(reference, Syntax.Identifier);
    return nameOf(alias != null ? alias : name.getChild(Math.min(1, name.getChildCount() - 1)));
  }

  private Relation tableOrCte(ASTNode reference, String alias) {
    Tree name = reference.getChild(0);
    ASTNode cte = name.getChildCount() == 1 ? cteNamed(nameOf(name.getChild(0)), reference) : null;
    if (cte != null) {
      // Hive may store a CTE in a temporary table of that name, and scan that.
      return subquery(cte).alsoStoredAs(nameOf(name.getChild(0)), alias);
    }
    boolean qualified = name.getChildCount() > 1;
    String database =
        qualified ? nameOf(name.getChild(0)) : SessionState.get().getCurrentDatabase();
    Table table =
        tableByName
            .computeIfAbsent(
                Arrays.asList(database, nameOf(name.getChild(qualified ? 1 : 0))), this::findTable)
            .orElse(null);
    if (table == null) {
      return UNKNOWN;
    }
    return table.isView()
        ? view(table)
        : new Relation(
            Relation.columnsOf(table),
            Collections.singletonList(new Scan(table.getTableName(), alias)),
            true);
  }

  private Optional<Table> findTable(List<String> databaseAndName) {
    try {
      return Optional.ofNullable(
          Hive.get(conf).getTable(databaseAndName.get(0), databaseAndName.get(1), false));
    } catch (HiveException leftToHive) {
      return Optional.empty();
    }
  }

  private Relation view(Table view) {
    Relation known = views.putIfAbsent(view.getCompleteName(), UNKNOWN);
    if (known != null) {
      return known;
    }
    ASTNode definition = Trees.parse(view.getViewExpandedText(), conf);
    definition.freshenParentAndChildIndexesDeeply();
    Relation query = query(definition);
    List<Column> columns = new ArrayList<>();
    Column unknown = Column.computedFrom("", query.columns());
    for (Column declared : Relation.columnsOf(view)) {
      boolean lined = query.isComplete() && columns.size() < query.columns().size();
      columns.add((lined ? query.columns().get(columns.size()) : unknown).declaredAs(declared));
    }
    Relation resolved = new Relation(columns, query.scans(), true);
    views.put(view.getCompleteName(), resolved);
    return resolved;
  }

  /** The innermost CTE of that name, unless the reference is inside it. */
  private @Nullable ASTNode cteNamed(String name, ASTNode reference) {
    List<Tree> ancestors = new ArrayList<>();
    for (Tree node = reference; node != null; node = node.getParent()) {
      ancestors.add(node);
      ASTNode with = Trees.child((ASTNode) node, Syntax.TOK_CTE);
      budget.charge(1L + (with == null ? 0 : with.getChildCount()));
      for (ASTNode cte : with == null ? Collections.<ASTNode>emptyList() : Trees.children(with)) {
        if (nameOf(cte.getChild(1)).equals(name) && !ancestors.contains(cte)) {
          return cte;
        }
      }
    }
    return null;
  }
}
