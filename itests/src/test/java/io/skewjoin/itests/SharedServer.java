package io.skewjoin.itests;

import io.skewjoin.server.HiveServer;
import io.skewjoin.server.ServerOptions;
import io.skewjoin.server.Session;
import java.io.IOException;
import java.sql.SQLException;

/** The one server that the tests of a run share. */
public final class SharedServer {
  private static HiveServer server;
  private static int databases;

  private SharedServer() {}

  public static synchronized HiveServer get() {
    if (server == null) {
      try {
        server = HiveServer.start(new ServerOptions());
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    }
    return server;
  }

  /** A session with the plug-in, in an empty database of its own. */
  public static synchronized Session newDatabase() throws SQLException {
    Session session = get().connectWithPlugin();
    String name = "test_" + ++databases;
    session.execute("CREATE DATABASE " + name, "USE " + name);
    return session;
  }
}
