package io.skewjoin.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewjoin.server.HiveServer;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * top_keys for a user who is no admin, under SQL-standard authorization and masking, with the hook
 * in hiveserver2-site.xml.
 */
final class TopKeysAuthorizationIT {
  private static HiveServer server;
  private static Session reader;

  @BeforeAll
  static void start() throws IOException, InterruptedException, SQLException {
    server =
        HiveServer.start(
            new ServerOptions()
                .addToClassPath(HiveServer.pluginJar())
                .setForHiveServer2("hive.semantic.analyzer.hook", Session.HOOK)
                .set("hive.security.authorization.enabled", "true")
                .set("hive.security.authorization.manager", RegionMaskingAuthorizer.class.getName())
                .set(
                    "hive.security.authenticator.manager",
                    "org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator"));
    try (Session owner = new Session(server.url(), "owner")) {
      owner.execute(
          "CREATE TABLE masked (id int, region string)",
          "INSERT INTO masked VALUES (1, 'east'), (2, 'east'), (3, 'eden'), (4, 'west'), (-5, 'west')",
          "CREATE TABLE secret (id int)",
          "GRANT SELECT ON masked TO USER reader");
    }
    reader = new Session(server.url(), "reader");
  }

  @AfterAll
  static void stop() throws SQLException {
    try {
      reader.close();
    } finally {
      server.close();
    }
  }

  @Test
  void countsOnlyWhatTheUserMaySee() throws SQLException {
    assertThat(reader.run("SELECT top_keys(5, region) FROM masked").rows())
        .containsExactly("e|3|0.75|0|('e')", "w|1|0.25|0|('w')");
    // Masking parses the statement again, from text.
    assertThat(reader.run("SELECT top_keys(5, region IS NOT NULL) FROM masked").rows())
        .containsExactly("true|4|1.0|0|(TRUE)");
  }

  @Test
  void refusesWhatMaskingWouldParseAsTheShortForm() {
    assertThatThrownBy(() -> reader.run("SELECT top_keys(5, region) FROM masked GROUP BY region"))
        .hasMessageContaining("GROUP BY is not supported with a UDTF");
    assertThatThrownBy(
            () -> reader.run("SELECT top_keys(5, rank() OVER (ORDER BY id)) FROM masked"))
        .hasMessageContainingAll("top_keys: ", "must move to a subquery in FROM");
  }

  @Test
  void needsTheRightToSelect() {
    assertThatThrownBy(() -> reader.run("SELECT top_keys(5, id) FROM secret"))
        .hasMessageContainingAll("Permission denied", "secret");
  }
}
