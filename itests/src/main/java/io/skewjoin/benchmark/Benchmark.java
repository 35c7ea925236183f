package io.skewjoin.benchmark;

import io.skewjoin.server.HiveServer;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.annotation.Nullable;
import org.apache.hive.common.util.HiveVersionInfo;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The program behind bin/benchmark. */
@Command(
    name = "bin/benchmark",
    description = "Times the hint against stock Hive and hand-written rewrites.",
    showDefaultValues = true,
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  enum Engine {
    tez,
    mr
  }

  @Parameters(paramLabel = "WORKLOAD", description = "Workloads to run, or 'all'.")
  List<String> workloads = Collections.singletonList("reference");

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description =
          "Only these: stock, union, salting, values, hint, auto, scans, hive-skewjoin (mr only).")
  @Nullable
  List<String> contenders;

  @Option(names = "--local", description = "Local mode, one task at a time, instead of YARN.")
  boolean local;

  @Option(names = "--engine", description = "tez or mr.")
  Engine engine = Engine.tez;

  @Option(names = "--scale", description = "Multiplies the size of every table.")
  BigDecimal scale = BigDecimal.ONE;

  @Option(names = "--runs", description = "Timed runs of each contender.")
  int runs = 3;

  @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting for all contenders.")
  @Nullable
  Map<String, String> settings;

  @Option(names = "--no-warm-up", description = "Skips the untimed round on small tables.")
  boolean noWarmUp;

  @Option(
      names = "--data",
      paramLabel = "DIRECTORY",
      description = "Keeps the tables for later runs.")
  @Nullable
  Path data;

  @Option(names = "--output", paramLabel = "DIRECTORY", description = "Where the report goes.")
  Path output = Paths.get("target", "benchmark");

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) throws IOException {
    CommandLine command = new CommandLine(new Benchmark());
    command.getCommandSpec().usageMessage().footer("Workloads: " + Workload.names());
    System.exit(command.execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    List<String> names = workloads.contains("all") ? Workload.names() : workloads;
    if (!Workload.names().containsAll(names) || runs < 1 || scale.signum() <= 0) {
      System.err.println("Give a positive scale and runs, and workloads from " + Workload.names());
      return CommandLine.ExitCode.USAGE;
    }
    Report report = new Report(output, describe());

    // The metastore's format and the tables' locations differ between these.
    Path kept = data == null ? null : data.resolve(HiveVersionInfo.getVersion() + "-" + mode());
    System.out.println(describe() + "\nStarting the server ...");
    boolean agreed = true;
    try (HiveServer server = HiveServer.start(serverOptions(kept));
        Session session = server.connect()) {
      session.execute("ADD JAR " + HiveServer.pluginJar());
      Tables tables = new Tables(session, kept == null ? server.home() : kept);
      if (!noWarmUp) {
        System.out.println("Warming up ...");
        Workload small = new Workload("../warm-up", BigDecimal.ONE, tables);
        new BenchmarkRunner(session, small, small.contenders()).run(1);
      }
      for (String name : names) {
        Workload workload = new Workload(name, scale, tables);
        BenchmarkRunner runner = new BenchmarkRunner(session, workload, contendersOf(workload));
        runner.run(runs);
        report.add(name, runner.runs, runner.problems);
        report.write(name + ".plans.txt", runner.plans());
        agreed &= runner.problems.isEmpty();
      }
    }
    System.out.println(
        (agreed ? "All results were equal." : "SOME CONTENDERS FAILED.") + " See " + output);
    return agreed ? 0 : 1;
  }

  private ServerOptions serverOptions(@Nullable Path kept) {
    ServerOptions options =
        new ServerOptions()
            .forLargeTables()
            .set("hive.query.results.cache.enabled", "false")
            .set("hive.execution.engine", engine.name());

    if (settings != null) {
      settings.forEach(options::set);
    }
    if (kept != null) {
      options.keepDataIn(kept);
    }
    return local ? options : options.onYarn();
  }

  private List<String> contendersOf(Workload workload) {
    List<String> chosen = new ArrayList<>(workload.contenders());
    if (contenders != null) {
      chosen.retainAll(contenders);
    }
    if (engine != Engine.mr) {
      // Tez ignores hive.optimize.skewjoin.
      chosen.remove("hive-skewjoin");
    }
    return chosen;
  }

  private String mode() {
    return local ? "local" : "yarn";
  }

  private String describe() {
    return String.format(
        "Hive %s, engine %s, mode %s, scale %s, runs %d%s. Java %s, %d cores.",
        HiveVersionInfo.getVersion(),
        engine,
        mode(),
        scale.toPlainString(),
        runs,
        settings == null ? "" : ", settings " + settings,
        System.getProperty("java.version"),
        Runtime.getRuntime().availableProcessors());
  }
}
