package io.skewjoin.itests.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.server.HiveServer;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's two set-up lines in Hive's own beeline, with a jar that was copied elsewhere. */
class BeelineIT {
  @Test
  void showsNoticesAndRows(@TempDir Path directory) throws Exception {
    Path jar = Files.copy(HiveServer.pluginJar(), directory.resolve("copied.jar"));
    Path script = directory.resolve("script.sql");
    Files.write(
        script,
        Arrays.asList(
            "ADD JAR " + jar + ";",
            "SET hive.semantic.analyzer.hook=" + Session.HOOK + ";",
            "SET hive.auto.convert.join=false;",
            "SELECT " + CoreCases.DISCOVERY + " 'joined', count(*)",
            "FROM fact f JOIN dim d ON f.k = d.k;",
            "SELECT top_keys(1, k) FROM fact;"));

    // At INFO, like a stock server's root logger.
    try (HiveServer server =
            HiveServer.start(new ServerOptions().jvmOption("-Dserver.log.level=INFO"));
        Session session = server.connect()) {
      new CoreCases(sql -> session.run(sql).rows());
      String count = session.run("SELECT count(*) FROM fact f JOIN dim d ON f.k = d.k").text();

      assertThat(beeline(server, script, directory.resolve("output")))
          .containsPattern("(?m)^INFO *: skewjoin: rewrote ")
          .contains("\njoined," + count + "\n", "\n7,600,");
    }
  }

  private static String beeline(HiveServer server, Path script, Path output) throws Exception {
    Process beeline =
        new ProcessBuilder(
                "../bin/beeline",
                "-u",
                server.url(),
                "-n",
                System.getProperty("user.name"),
                "--outputformat=csv2",
                "-f",
                script.toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      boolean ended = beeline.waitFor(10, MINUTES);
      String text = new String(Files.readAllBytes(output), UTF_8);
      assertThat(ended && beeline.exitValue() == 0).as("beeline succeeded:%n%s", text).isTrue();
      return text;
    } finally {
      beeline.destroyForcibly();
    }
  }
}
