package io.skewjoin.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Addresses that only this machine can reach. No server here asks for a password. */
public final class Loopback {
  private Loopback() {}

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  static String freeAddress() throws IOException {
    return "localhost:" + freePort();
  }
}
