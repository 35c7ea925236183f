package io.skewjoin.demo;

import io.skewjoin.benchmark.Tables;
import io.skewjoin.benchmark.Workload;
import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind bin/demo. */
@Command(name = "bin/demo", description = "Runs a skewed join without and with the hint.")
public final class Demo implements Callable<Integer> {
  @Option(names = "--scale", description = "The tables' size; 1 is 24 million fact rows.")
  BigDecimal scale = new BigDecimal("0.25");

  @Option(names = "--serve", description = "Leaves the server up for your own queries instead.")
  boolean serve;

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Demo()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    System.out.println("Starting HiveServer2 on loopback, with Tez in local mode ...");
    ServerOptions options =
        new ServerOptions().forLargeTables().set("hive.query.results.cache.enabled", "false");
    try (HiveServer server = HiveServer.start(options);
        Session session = server.connectWithPlugin()) {
      Workload workload = new Workload("reference", scale, new Tables(session, server.home()));
      String plain = workload.query("stock");
      String hinted = workload.query("hint");
      System.out.printf(
          "fact has %s rows, 90%% of them with one of three keys. dim has %s rows.%n",
          workload.text("rows.fact"), workload.text("rows.dim"));
      if (serve) {
        printInstructions(server, hinted);
        Thread.sleep(Long.MAX_VALUE);
      }
      return compare(session, plain, hinted) ? 0 : 1;
    }
  }

  private static boolean compare(Session session, String plain, String hinted) throws SQLException {
    long start = System.nanoTime();
    List<String> plainRows = show(session, "Without the hint", plain);
    long middle = System.nanoTime();
    List<String> hintedRows = show(session, "With the hint", hinted);
    double before = (middle - start) / 1e9;
    double after = (System.nanoTime() - middle) / 1e9;

    System.out.println("\nThe plan with the hint:\n\n" + session.run("EXPLAIN " + hinted).text());
    boolean equal = plainRows.equals(hintedRows);
    System.out.printf(
        "%nThe results %s. Without the hint: %.1f s. With it: %.1f s (%.1fx).%n",
        equal ? "are equal" : "DIFFER", before, after, before / after);
    return equal;
  }

  private static List<String> show(Session session, String title, String query)
      throws SQLException {
    System.out.println("\n" + title + ":\n\n" + query + "\n\nRunning ...");
    Result result = session.run(query);
    result.notices().forEach(System.out::println);
    System.out.println("Result: " + result.text());
    return result.sortedRows();
  }

  private static void printInstructions(HiveServer server, String hinted) {
    System.out.println(
        String.join(
            "\n",
            "",
            "Connect from another terminal, with this beeline or your own:",
            "",
            "bin/beeline -u " + server.url() + " -n " + System.getProperty("user.name"),
            "",
            "Then try:",
            "",
            "ADD JAR " + HiveServer.pluginJar() + ";",
            "SET hive.semantic.analyzer.hook=" + Session.HOOK + ";",
            "SELECT top_keys(5, k) FROM fact;",
            hinted + ";",
            "",
            "Ctrl-C stops the server and deletes its data."));
  }
}
