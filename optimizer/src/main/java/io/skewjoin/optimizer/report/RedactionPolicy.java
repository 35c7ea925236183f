package io.skewjoin.optimizer.report;

import static java.util.stream.Collectors.toList;

import io.skewjoin.optimizer.plan.Catalog;
import io.skewjoin.optimizer.plan.Failures;
import io.skewjoin.optimizer.rule.Candidate;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Says whether the user could have selected a join's keys and counted its rows. CBO may run a join
 * before the join or subquery that restricts its rows, so the plan alone cannot tell.
 */
public final class RedactionPolicy {
  private RedactionPolicy() {}

  public static boolean isAllowed(Candidate candidate, Catalog catalog) {
    return candidate.scans.stream()
            .allMatch(
                scan -> catalog.inputOf(scan).filter(RedactionPolicy::isReadDirectly).isPresent())
        && !mayHavePolicy(catalog);
  }

  /**
   * Whether a column mask or row filter applies to any table. True if the authorizer cannot say.
   */
  public static boolean mayHavePolicy(Catalog catalog) {
    try {
      return hasPolicy(catalog.tables());
    } catch (HiveException | RuntimeException failure) {
      Failures.log(failure);
      return true;
    }
  }

  /** Only then was the user, and not a view's owner, authorized for the table. */
  private static boolean isReadDirectly(ReadEntity input) {
    return input.isDirect()
        && input.getParents().isEmpty()
        && !input.getTable().isMaterializedView();
  }

  private static boolean hasPolicy(List<ReadEntity> tables) throws HiveException {
    SessionState session = SessionState.get();
    HiveAuthorizer authorizer = session.getAuthorizerV2();
    if (authorizer == null || !authorizer.needTransform()) {
      return false;
    }
    List<HivePrivilegeObject> objects = new ArrayList<>();
    for (ReadEntity input : tables) {
      Table table = input.getTable();
      List<String> columns =
          table.getAllCols().stream().map(FieldSchema::getName).collect(toList());
      objects.add(new HivePrivilegeObject(table.getDbName(), table.getTableName(), columns));
    }
    HiveAuthzContext.Builder request = new HiveAuthzContext.Builder();
    request.setUserIpAddress(session.getUserIpAddress());
    request.setForwardedAddresses(session.getForwardedAddresses());
    List<HivePrivilegeObject> restricted =
        authorizer.applyRowFilterAndColumnMasking(request.build(), objects);
    return restricted != null && !restricted.isEmpty();
  }
}
