package io.skewjoin.itests;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.security.HiveAuthenticationProvider;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizerFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizerImpl;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzPluginException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzSessionContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveMetastoreClientFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAccessControllerWrapper;
import org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizationValidator;

/**
 * SQL-standard authorization that also shows, of the table {@code masked}, only the rows with a
 * positive {@code id} and only the first letter of {@code region}.
 */
public final class RegionMaskingAuthorizer implements HiveAuthorizerFactory {
  @Override
  public HiveAuthorizer createHiveAuthorizer(
      HiveMetastoreClientFactory metastore,
      HiveConf conf,
      HiveAuthenticationProvider user,
      HiveAuthzSessionContext session)
      throws HiveAuthzPluginException {
    SQLStdHiveAccessControllerWrapper grants =
        new SQLStdHiveAccessControllerWrapper(metastore, conf, user, session);
    return new HiveAuthorizerImpl(
        grants, new SQLStdHiveAuthorizationValidator(metastore, conf, user, grants, session)) {
      @Override
      public boolean needTransform() {
        return true;
      }

      @Override
      public List<HivePrivilegeObject> applyRowFilterAndColumnMasking(
          HiveAuthzContext context, List<HivePrivilegeObject> tables) {
        List<HivePrivilegeObject> masked = new ArrayList<>();
        for (HivePrivilegeObject table : tables) {
          if (table.getObjectName().equals("masked")) {
            table.setRowFilterExpression("id > 0");
            table.setCellValueTransformers(
                table.getColumns().stream()
                    .map(column -> column.equals("region") ? "substr(region, 1, 1)" : column)
                    .collect(toList()));
            masked.add(table);
          }
        }
        return masked;
      }
    };
  }
}
