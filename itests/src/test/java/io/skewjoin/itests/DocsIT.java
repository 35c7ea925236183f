package io.skewjoin.itests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skewjoin.server.HiveServer;
import io.skewjoin.server.Result;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the SQL in the manual. {@link TopKeysIT} runs the page on {@code top_keys}. */
class DocsIT {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "README.md",
        "docs/hint.md",
        "docs/settings.md",
        "docs/deployment.md",
        "docs/maxcompute.md"
      })
  void everyExampleRunsAndEveryHintRewrites(String page) throws IOException, SQLException {
    List<Script> examples = new ArrayList<>();
    String text = new String(Files.readAllBytes(Paths.get("..", page)), UTF_8);
    for (Matcher block = Pattern.compile("(?s)```sql\n(.*?)```").matcher(text); block.find(); ) {
      examples.addAll(Script.statementsOf(block.group(1)));
    }
    assertThat(examples).isNotEmpty();
    try (Session session = SharedServer.newDatabase()) {
      session.execute(
          "CREATE TABLE orders AS SELECT stack(3, 1L, 7L, 'north', 20, 2L, 7L, 'north', 30, 3L, 42L, 'south', 5) AS (id, customer, region, amount)",
          "CREATE TABLE customers AS SELECT stack(2, 7L, 'north', 'a', 42L, 'south', 'b') AS (id, region, name)",
          "SET hive.auto.convert.join=false");
      for (Script example : examples) {
        String sql = example.sql.replaceAll("/path/to/\\S+", HiveServer.pluginJar().toString());
        Result result =
            sql.matches("(?s)(SELECT|WITH) .*") && !sql.contains("top_keys(")
                ? Rewrites.assertSameRows(session, sql)
                : session.run(sql);
        if (sql.contains("/*+ skewjoin")) {
          Rewrites.assertBroadcast(result);
        }
      }
    }
  }
}
