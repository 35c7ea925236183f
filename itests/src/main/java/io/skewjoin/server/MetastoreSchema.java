package io.skewjoin.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.commons.io.IOUtils;

/** Runs Hive's own schema script. DataNucleus alone would leave out the transaction tables. */
public final class MetastoreSchema {
  private MetastoreSchema() {}

  public static void createIfAbsent(String url) throws IOException, SQLException {
    URL script = MetastoreSchema.class.getResource("/metastore-schema.sql");
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      if (connection.getMetaData().getTables(null, "APP", "VERSION", null).next()) {
        return;
      }
      connection.setAutoCommit(false);
      for (String sql :
          IOUtils.toString(script, UTF_8).replaceAll("--.*", "").trim().split(";", 0)) {
        statement.execute(sql);
      }
      connection.commit();
    }
  }
}
