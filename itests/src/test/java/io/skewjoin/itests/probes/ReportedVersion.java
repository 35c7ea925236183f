package io.skewjoin.itests.probes;

import java.lang.reflect.Proxy;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hive.common.HiveVersionAnnotation;
import org.apache.hive.common.util.HiveVersionInfo;

/** A function that sets the version which the server reports. */
@SuppressWarnings("deprecation") // The short way to write a function, in both major versions.
public class ReportedVersion extends UDF {
  public static final String CREATE =
      "CREATE TEMPORARY FUNCTION set_reported_version AS '" + ReportedVersion.class.getName() + "'";

  public String evaluate(String version) throws IllegalAccessException {
    Object previous = FieldUtils.readStaticField(HiveVersionInfo.class, "version", true);
    Object replacement =
        Proxy.newProxyInstance(
            HiveVersionAnnotation.class.getClassLoader(),
            new Class<?>[] {HiveVersionAnnotation.class},
            (proxy, method, arguments) ->
                method.getName().equals("version") ? version : method.invoke(previous, arguments));
    FieldUtils.writeStaticField(HiveVersionInfo.class, "version", replacement, true);
    return HiveVersionInfo.getVersion();
  }
}
