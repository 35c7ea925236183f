package io.skewjoin.hooks;

import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hive.common.util.HiveVersionInfo;

/** Whether this jar was built for the server's major version of Hive. */
final class HiveLine {
  private static final String OF_JAR = major(HiveLine.class.getPackage().getSpecificationVersion());
  private static final String OF_SERVER = major(HiveVersionInfo.getVersion());

  private HiveLine() {}

  static boolean matches() {
    return OF_JAR.equals(OF_SERVER);
  }

  static SemanticException mismatch() {
    return new SemanticException(
        String.format(
            "skewjoin: this is hive-skewjoin-hive%s.jar, but the server runs Hive %s; install the"
                + " hive3 jar on Hive 3.1 and the hive4 jar on Hive 4",
            OF_JAR, HiveVersionInfo.getVersion()));
  }

  private static String major(String version) {
    return StringUtils.substringBefore(String.valueOf(version), ".");
  }
}
