package io.skewjoin.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Paths;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.common.LogUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.io.IOUtils;
import org.apache.hive.service.Service;
import org.apache.hive.service.cli.thrift.ThriftCLIService;
import org.apache.hive.service.server.HiveServer2;

/** The process behind {@link HiveServer}: stock HiveServer2, set up by its hive-site.xml. */
public final class ServerMain {
  private ServerMain() {}

  public static void main(String[] arguments) throws Exception {
    new Thread(ServerMain::haltWithParent, "parent-watch").start();
    try {
      LogUtils.initHiveLog4j();
      // As HiveServer2.main does.
      HiveConf.setLoadHiveServer2Config(true);
      HiveConf conf = new HiveConf();
      if (!conf.getBoolean("tez.local.mode", false)) {
        Cluster.start();
      }
      MetastoreSchema.createIfAbsent(conf.get("javax.jdo.option.ConnectionURL"));
      HiveServer2 server = new HiveServer2();
      server.init(conf);
      bindToLoopback(server);
      server.start();
    } catch (Throwable failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  /** Hive 3.1.3 reads the bind setting into a local variable that hides this field. */
  private static void bindToLoopback(HiveServer2 server) throws IllegalAccessException {
    for (Service service : server.getServices()) {
      if (service instanceof ThriftCLIService) {
        FieldUtils.writeField(service, "hiveHost", "127.0.0.1", true);
      }
    }
  }

  /** Standard input ends when the parent does, however it dies. */
  private static void haltWithParent() {
    try {
      IOUtils.copyBytes(System.in, new IOUtils.NullOutputStream(), 1, false);
      new Containers(Paths.get("").toAbsolutePath()).killAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
