package io.skewjoin.itests.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.server.HiveServer;
import io.skewjoin.server.HiveSite;
import io.skewjoin.server.Jvm;
import io.skewjoin.server.Loopback;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The hive4 jar in the Driver of Hive 4.1 or 4.2. bin/test-newer-hive sets the properties. */
@EnabledIfSystemProperty(named = "newer.version", matches = ".+")
class NewerHiveIT {
  private final List<Process> processes = new ArrayList<>();
  private final ScheduledExecutorService timeLimit = Executors.newSingleThreadScheduledExecutor();
  @TempDir Path home;
  private Process driver;
  private ObjectInputStream answers;

  @AfterEach
  void stop() throws InterruptedException {
    timeLimit.shutdownNow();
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  @TestFactory
  List<DynamicTest> coreCases() throws Exception {
    startDriver(System.getProperty("newer.version"));
    run("ADD JAR " + HiveServer.pluginJar());
    run("SET hive.semantic.analyzer.hook=" + Session.HOOK);
    CoreCases core = new CoreCases(this::run);
    List<DynamicTest> cases = new ArrayList<>();
    for (String hint : Arrays.asList(CoreCases.DISCOVERY, CoreCases.LISTED)) {
      cases.addAll(core.joins(hint));
    }
    cases.add(core.topKeys());
    return cases;
  }

  private void startDriver(String version) throws Exception {
    int port = Loopback.freePort();
    HiveSite.write(home, port, new ServerOptions());
    start(Jvm.home(), Jvm.classPath(), MetastoreMain.class, Integer.toString(port));

    List<String> classPath = new ArrayList<>(Jvm.classPath());
    classPath.removeIf(entry -> !new File(entry).isDirectory());
    classPath.addAll(
        Files.readAllLines(Paths.get("runtimes/target/hive-" + version + ".classpath")));
    Path javaHome = Paths.get(System.getProperty("newer.java.home"));
    driver = start(javaHome, classPath, DriverMain.class, "thrift://127.0.0.1:" + port);
    Object unused = timeLimit.schedule(driver::destroyForcibly, 10, MINUTES);
    answers = new ObjectInputStream(driver.getInputStream());
    assertThat(answers.readObject()).isEqualTo(version);
  }

  private Process start(Path javaHome, List<String> libraries, Class<?> main, String argument)
      throws IOException {
    List<String> classPath = new ArrayList<>(HiveSite.classPath(home));
    classPath.addAll(libraries);
    List<String> command = Jvm.command(javaHome);
    command.addAll(Arrays.asList("-Xmx3g", "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + home));
    command.addAll(Arrays.asList("-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(Arrays.asList(main.getName(), argument));
    File log = new File("target", main.getSimpleName() + ".log");
    Process process =
        new ProcessBuilder(command).directory(home.toFile()).redirectError(log).start();
    processes.add(process);
    return process;
  }

  private List<String> run(String sql) throws IOException, ClassNotFoundException {
    driver.getOutputStream().write((sql + "\n").getBytes(UTF_8));
    driver.getOutputStream().flush();
    Object answer = answers.readObject();
    assertThat(answer).as(sql).isInstanceOf(String[].class);
    return Arrays.asList((String[]) answer);
  }
}
