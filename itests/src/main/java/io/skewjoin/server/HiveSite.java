package io.skewjoin.server;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.tez.dag.api.TezConfiguration;

/** Writes a server's configuration files. The optimizer keeps its default settings. */
public final class HiveSite {
  private HiveSite() {}

  public static void write(Path home, int port, ServerOptions options) throws IOException {
    Path data = options.dataDirectory == null ? home : options.dataDirectory;
    Configuration hadoop = new Configuration(false);
    hadoop.set("hadoop.tmp.dir", home.resolve("hadoop").toString());
    hadoop.set(
        "fs.AbstractFileSystem.file.impl", ForklessFileSystem.ForFileContext.class.getName());

    Configuration hive = server(home, port);
    String database = options.dataDirectory == null ? "memory:metastore" : data + "/metastore";
    hive.set("javax.jdo.option.ConnectionURL", "jdbc:derby:" + database + ";create=true");
    if (options.yarn) {
      ClusterSite.addDaemons(hadoop, home, data);
      ClusterSite.addContainers(hive, home, options);
    } else {
      hadoop.set("fs.file.impl", LocalModeFileSystem.class.getName());
      addLocalMode(hive, home, data);
      // Local mode uses neither, but would parse and copy their thousand defaults for every task.
      for (String name : new String[] {"hdfs", "yarn"}) {
        write(new Configuration(false), home.resolve(name + "-default.xml"));
      }
    }
    if (!options.largeTables) {
      shrinkBuffers(hive);
    }
    options.site.forEach(hive::set);

    write(hive, home.resolve("hive-site.xml"));
    Configuration hiveServer2 = new Configuration(false);
    options.hiveServer2Site.forEach(hiveServer2::set);
    write(hiveServer2, home.resolve("hiveserver2-site.xml"));
    // Each daemon loads its own defaults after core-site.xml, and then only its own file.
    for (String name : new String[] {"core", "hdfs", "yarn"}) {
      write(hadoop, getHadoopDirectory(home).resolve(name + "-site.xml"));
    }
  }

  /** The directories in which a JVM finds these files. */
  public static List<String> classPath(Path home) {
    return Arrays.asList(home.toString(), getHadoopDirectory(home).toString());
  }

  static Path getHadoopDirectory(Path home) {
    return home.resolve("hadoop-conf");
  }

  private static Configuration server(Path home, int port) {
    Configuration site = new Configuration(false);
    site.set("hive.server2.thrift.bind.host", "127.0.0.1");
    site.setInt("hive.server2.thrift.port", port);
    site.set("hive.server2.webui.port", "0");
    // Or a statement could end before its last line reaches the client.
    site.set("hive.async.log.enabled", "false");
    site.set("hive.server2.enable.doAs", "false");
    site.set("hive.notification.event.poll.interval", "0s");
    site.set("hive.scheduled.queries.executor.enabled", "false");
    site.set("hive.server2.materializedviews.registry.impl", "DUMMY");
    site.set("hive.exec.local.scratchdir", home.resolve("local").toString());
    site.set(
        "hive.downloaded.resources.dir", home.resolve("resources/${hive.session.id}").toString());
    site.set("hive.server2.logging.operation.log.location", home.resolve("operations").toString());
    site.set("hive.exec.submit.local.task.via.child", "false");
    site.set("hive.execution.engine", "tez");
    site.set("tez.runtime.optimize.local.fetch", "true");
    site.set("tez.ignore.lib.uris", "true");
    site.set(TezConfiguration.TEZ_AM_RECOVERY_SERVICE_CLASS, TaskLog.class.getName());
    return site;
  }

  private static void addLocalMode(Configuration site, Path home, Path data) {
    site.set("hive.metastore.warehouse.dir", data.resolve("warehouse").toString());
    site.set("hive.exec.scratchdir", home.resolve("scratch").toString());
    site.set("hive.query.results.cache.directory", home.resolve("results").toString());
    site.set("hive.user.install.directory", home.resolve("users").toString());
    site.set("mapreduce.jobtracker.staging.root.dir", home.resolve("staging").toString());
    site.set("mapreduce.framework.name", "local");
    site.set("hive.tez.container.size", "1024");
    site.set("tez.local.mode", "true");
    site.set("tez.local.mode.without.network", "true");

    // The stock intervals are meant for a network, and add 0.25 s to every task.
    site.set("hive.tez.dag.status.check.interval", "10ms");
    site.set("tez.dag.status.pollinterval-ms", "10");
    site.set("tez.task.am.heartbeat.interval-ms", "5");
    site.set("tez.task.get-task.sleep.interval-ms.max", "1");
    site.set("hive.exec.counters.pull.interval", "10");
  }

  /** Every task would zero hundreds of megabytes to handle a few rows. */
  private static void shrinkBuffers(Configuration site) {
    site.set("tez.runtime.io.sort.mb", "16");
    site.set("tez.runtime.unordered.output.buffer.size-mb", "4");
    site.set("hive.mapjoin.optimized.hashtable.wbsize", "131072");
    site.set("mapreduce.task.io.sort.mb", "4");
  }

  private static void write(Configuration site, Path file) throws IOException {
    Files.createDirectories(file.getParent());
    try (OutputStream output = Files.newOutputStream(file)) {
      site.writeXml(output);
    }
  }
}
