package io.skewjoin.itests.probes;

import static java.util.stream.Collectors.toList;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.security.HiveAuthenticationProvider;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzPluginException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzSessionContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveMetastoreClientFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory;

/**
 * SQL-standard authorization plus two policies of the kind that Ranger has: the column {@code k} of
 * {@code masked} shows only its last digit, and {@code filtered} shows only the rows whose {@code
 * id} is in {@code allowed}.
 */
public class PolicyAuthorizerFactory extends SQLStdHiveAuthorizerFactory {
  @Override
  public HiveAuthorizer createHiveAuthorizer(
      HiveMetastoreClientFactory metastore,
      HiveConf conf,
      HiveAuthenticationProvider authenticator,
      HiveAuthzSessionContext session)
      throws HiveAuthzPluginException {
    HiveAuthorizer standard = super.createHiveAuthorizer(metastore, conf, authenticator, session);
    return (HiveAuthorizer)
        Proxy.newProxyInstance(
            HiveAuthorizer.class.getClassLoader(),
            new Class<?>[] {HiveAuthorizer.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("needTransform")) {
                return true;
              }
              if (method.getName().equals("applyRowFilterAndColumnMasking")) {
                return restrict((List<?>) arguments[1]);
              }
              try {
                return method.invoke(standard, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static List<HivePrivilegeObject> restrict(List<?> tables) {
    List<HivePrivilegeObject> restricted = new ArrayList<>();
    for (Object each : tables) {
      HivePrivilegeObject table = (HivePrivilegeObject) each;
      if (table.getObjectName().equals("masked")) {
        table.setCellValueTransformers(
            table.getColumns().stream()
                .map(name -> name.equals("k") ? "k % 10" : name)
                .collect(toList()));
        restricted.add(table);
      } else if (table.getObjectName().equals("filtered")) {
        table.setRowFilterExpression("id IN (SELECT allowed.id FROM allowed)");
        restricted.add(table);
      }
    }
    return restricted;
  }
}
