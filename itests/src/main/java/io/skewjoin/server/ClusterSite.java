package io.skewjoin.server;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider;
import org.apache.hadoop.mapred.ShuffleHandler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler;

/** The settings of a single-node HDFS and YARN with room for a master and two tasks. */
final class ClusterSite {
  private static final int MASTER_MEGABYTES = 1024;
  private static final int TASK_MEGABYTES = 2048;

  private ClusterSite() {}

  static void addDaemons(Configuration site, Path home, Path data) throws IOException {
    // A logical name keeps the locations of kept tables valid when the port changes.
    site.set("fs.defaultFS", "hdfs://cluster");
    site.set("dfs.nameservices", "cluster");
    site.set("dfs.ha.namenodes.cluster", "only");
    site.set(
        "dfs.client.failover.proxy.provider.cluster",
        ConfiguredFailoverProxyProvider.class.getName());
    site.set("dfs.namenode.rpc-address.cluster.only", Loopback.freeAddress());
    site.set("dfs.namenode.http-address.cluster.only", "localhost:0");
    site.set("dfs.namenode.name.dir", data.resolve("namenode").toUri().toString());
    site.set("dfs.namenode.safemode.extension", "0");
    site.set("dfs.namenode.safemode.min.datanodes", "1");
    site.set("dfs.datanode.hostname", "localhost");
    site.set("dfs.datanode.address", "localhost:0");
    site.set("dfs.datanode.ipc.address", "localhost:0");
    site.set("dfs.datanode.http.address", "localhost:0");
    site.set("dfs.datanode.data.dir", data.resolve("datanode").toUri().toString());
    site.set("dfs.replication", "1");

    for (String service :
        new String[] {"", "scheduler.", "resource-tracker.", "admin.", "webapp."}) {
      site.set("yarn.resourcemanager." + service + "address", Loopback.freeAddress());
    }
    site.set("yarn.resourcemanager.scheduler.class", FifoScheduler.class.getName());
    site.set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "200");
    // A master that outlives the cluster gives up soon.
    site.set("yarn.resourcemanager.connect.max-wait.ms", "10000");
    site.set("yarn.resourcemanager.connect.retry-interval.ms", "1000");
    site.set("yarn.nodemanager.hostname", "localhost");
    site.set("yarn.nodemanager.localizer.address", Loopback.freeAddress());
    site.set("yarn.nodemanager.webapp.address", "localhost:0");
    site.set("yarn.nodemanager.local-dirs", Containers.getLocalDirectory(home).toString());
    site.set("yarn.nodemanager.log-dirs", home.resolve("container-logs").toString());
    site.setInt("yarn.nodemanager.resource.memory-mb", MASTER_MEGABYTES + 2 * TASK_MEGABYTES);
    site.set("yarn.nodemanager.container-monitor.enabled", "false");
    site.set("yarn.nodemanager.disk-health-checker.enable", "false");
    site.set("yarn.nodemanager.aux-services", "mapreduce_shuffle");
    site.set(
        "yarn.nodemanager.aux-services.mapreduce_shuffle.class", ShuffleHandler.class.getName());
    site.set("mapreduce.shuffle.port", "0");
  }

  static void addContainers(Configuration site, Path home, ServerOptions options) {
    String classPath =
        HiveSite.getHadoopDirectory(home)
            + File.pathSeparator
            + String.join(File.pathSeparator, Jvm.classPath());
    String jvm =
        String.join(" ", Jvm.options()) + (options.largeTables ? "" : " -XX:TieredStopAtLevel=1");
    String masterJvm = jvm + " -XX:TieredStopAtLevel=1 -Xmx" + MASTER_MEGABYTES * 4 / 5 + "m";
    String taskJvm = jvm + " -Xmx" + TASK_MEGABYTES * 4 / 5 + "m";

    site.set("tez.cluster.additional.classpath.prefix", classPath);
    site.setInt("tez.am.resource.memory.mb", MASTER_MEGABYTES);
    site.set("tez.am.launch.cmd-opts", masterJvm);
    site.set("tez.am.tez-ui.webservice.enable", "false");
    site.setInt("hive.tez.container.size", TASK_MEGABYTES);
    site.set("hive.tez.java.opts", taskJvm);
    // On one node, waiting for a better-placed container only idles the two there are.
    site.set("tez.am.container.reuse.locality.delay-allocation-millis", "0");
    site.set("tez.am.container.reuse.non-local-fallback.enabled", "true");
    // Every query gets the same two warm containers.
    site.set("tez.am.container.idle.release-timeout-min.millis", "3600000");
    site.set("tez.am.container.idle.release-timeout-max.millis", "3600000");
    site.set("tez.am.node-blacklisting.enabled", "false");

    site.set("mapreduce.framework.name", "yarn");
    site.set("mapreduce.application.classpath", classPath);
    site.setInt("yarn.app.mapreduce.am.resource.mb", MASTER_MEGABYTES);
    site.set("yarn.app.mapreduce.am.command-opts", masterJvm);
    // There is no history server, so Hive must get a job's last status from its master.
    site.set("mapreduce.jobhistory.address", "");
    site.set("mapreduce.job.reduce.slowstart.completedmaps", "1");
    for (String task : new String[] {"map", "reduce"}) {
      site.setInt("mapreduce." + task + ".memory.mb", TASK_MEGABYTES);
      site.set("mapreduce." + task + ".java.opts", taskJvm);
      site.set("mapreduce." + task + ".speculative", "false");
    }
  }
}
