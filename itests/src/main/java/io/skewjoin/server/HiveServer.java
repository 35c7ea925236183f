package io.skewjoin.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileUtil;

/**
 * A real HiveServer2 with its metastore on loopback, in local mode or on its own YARN.
 *
 * <p>It has a JVM of its own, so that its heap and class path are the caller's to choose, and a
 * server that hangs can be killed. The plug-in is not on that class path.
 */
public final class HiveServer implements AutoCloseable {
  private final Path home;
  private final int port;
  private final Process process;

  private HiveServer(Path home, int port, Process process) {
    this.home = home;
    this.port = port;
    this.process = process;
  }

  public static HiveServer start(ServerOptions options) throws IOException, InterruptedException {
    Path home = Files.createTempDirectory("hive-skewjoin-");
    int port = Loopback.freePort();
    HiveSite.write(home, port, options);
    ProcessBuilder builder =
        new ProcessBuilder(command(home, options))
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("server.log").toFile());
    // The NodeManager passes this on to containers.
    builder.environment().put("JAVA_HOME", Jvm.home().toString());
    HiveServer server = new HiveServer(home, port, builder.start());
    server.awaitPort();
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    return server;
  }

  /** The packaged plug-in, which the build and the scripts name in a system property. */
  public static Path pluginJar() {
    return Paths.get(System.getProperty("skewjoin.jar")).toAbsolutePath().normalize();
  }

  public String url() {
    return "jdbc:hive2://127.0.0.1:" + port + "/default";
  }

  /** The directory with the server's warehouse, scratch files and server.log. */
  public Path home() {
    return home;
  }

  /** A session that knows nothing of the plug-in. */
  public Session connect() throws SQLException {
    Session session = new Session(url(), System.getProperty("user.name"));
    session.recordTasksIn(home.resolve("tasks-" + UUID.randomUUID() + ".csv"));
    return session;
  }

  /** A session set up with the README's two lines. */
  public Session connectWithPlugin() throws SQLException {
    Session session = connect();
    session.installPlugin(pluginJar());
    return session;
  }

  /** The YARN containers; local mode has none. */
  public Containers containers() {
    return new Containers(home);
  }

  @Override
  public synchronized void close() {
    try {
      process.destroyForcibly().waitFor();
      containers().killAll();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    FileUtil.fullyDelete(home.toFile(), true);
  }

  private static List<String> command(Path home, ServerOptions options) {
    List<String> classPath = new ArrayList<>(options.classPath);
    classPath.addAll(HiveSite.classPath(home));
    classPath.addAll(Jvm.classPath());
    List<String> command = Jvm.command(Jvm.home());
    command.addAll(Arrays.asList("-Xmx3g", "-Djava.io.tmpdir=" + home));
    if (options.yarn || !options.largeTables) {
      // Only a server that itself runs long tasks earns back the optimizing compiler's time.
      command.addAll(Arrays.asList("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=400m"));
    }
    command.addAll(options.jvmOptions);
    command.addAll(
        Arrays.asList(
            "-cp", String.join(File.pathSeparator, classPath), ServerMain.class.getName()));
    return command;
  }

  private void awaitPort() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + MINUTES.toNanos(3);
    while (true) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return;
      } catch (IOException notYet) {
        if (process.waitFor(200, MILLISECONDS) || System.nanoTime() > deadline) {
          process.destroyForcibly();
          throw new IOException(
              "HiveServer2 did not start; see " + home.resolve("server.log"), notYet);
        }
      }
    }
  }
}
