package io.skewjoin.server;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** How a {@link HiveServer} differs from the default one: local mode, tuned for tiny tables. */
public final class ServerOptions {
  final Map<String, String> site = new LinkedHashMap<>();
  final Map<String, String> hiveServer2Site = new LinkedHashMap<>();
  final List<String> classPath = new ArrayList<>();
  final List<String> jvmOptions = new ArrayList<>();
  boolean largeTables;
  boolean yarn;
  @Nullable Path dataDirectory;

  /** Adds an entry to hive-site.xml. */
  public ServerOptions set(String name, String value) {
    site.put(name, value);
    return this;
  }

  /** Adds an entry to hiveserver2-site.xml, which no other Hive process reads. */
  public ServerOptions setForHiveServer2(String name, String value) {
    hiveServer2Site.put(name, value);
    return this;
  }

  /** Adds to the class path of the server, but not of YARN containers. */
  public ServerOptions addToClassPath(Path entry) {
    classPath.add(entry.toString());
    return this;
  }

  public ServerOptions jvmOption(String option) {
    jvmOptions.add(option);
    return this;
  }

  /** Keeps the stock buffer sizes and the optimizing JIT compiler. */
  public ServerOptions forLargeTables() {
    largeTables = true;
    return this;
  }

  /** Runs on HDFS and YARN, with room for one session's application master and two tasks. */
  public ServerOptions onYarn() {
    yarn = true;
    return this;
  }

  /** Keeps the metastore and the tables in this directory, for the next server of the same mode. */
  public ServerOptions keepDataIn(Path directory) {
    dataDirectory = directory.toAbsolutePath().normalize();
    return this;
  }
}
