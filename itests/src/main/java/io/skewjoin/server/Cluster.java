package io.skewjoin.server;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/** Starts the four daemons of HDFS and YARN in the server's JVM. They end with it. */
final class Cluster {
  private Cluster() {}

  static void start() throws IOException, InterruptedException {
    DefaultMetricsSystem.setMiniClusterMode(true);
    // HDFS insists on these class path directories, and its jar has none.
    for (String name : new String[] {"hdfs", "datanode", "static"}) {
      Files.createDirectories(Paths.get("webapps", name));
    }
    if (!Files.exists(
        Paths.get(URI.create(new HdfsConfiguration().get("dfs.namenode.name.dir"))))) {
      NameNode.format(new HdfsConfiguration());
    }
    NameNode nameNode = NameNode.createNameNode(new String[0], new HdfsConfiguration());
    DataNode.createDataNode(new String[0], new HdfsConfiguration());
    start(new ResourceManager());
    start(new NodeManager());
    while (nameNode.isInSafeMode()) {
      Thread.sleep(100);
    }
  }

  private static void start(Service daemon) {
    daemon.init(new YarnConfiguration());
    daemon.start();
  }
}
