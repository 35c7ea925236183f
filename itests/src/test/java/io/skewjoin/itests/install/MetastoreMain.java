package io.skewjoin.itests.install;

import io.skewjoin.server.MetastoreSchema;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;

/** A metastore on the port in its argument, for a Hive that has none on Maven Central. */
final class MetastoreMain {
  private MetastoreMain() {}

  public static void main(String[] arguments) throws Throwable {
    // Nothing reads standard output.
    System.setOut(System.err);
    HiveConf conf = new HiveConf();
    conf.set("metastore.thrift.bind.host", "127.0.0.1");
    conf.set("hive.metastore.thrift.bind.host", "127.0.0.1");
    MetastoreSchema.createIfAbsent(conf.get("javax.jdo.option.ConnectionURL"));
    HiveMetaStore.startMetaStore(
        Integer.parseInt(arguments[0]), HadoopThriftAuthBridge.getBridge(), conf);
  }
}
