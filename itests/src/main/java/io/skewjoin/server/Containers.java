package io.skewjoin.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.util.Shell;

/** A server's running YARN containers. Each leads a process group that would outlive the server. */
public final class Containers {
  private final Path home;

  Containers(Path home) {
    this.home = home;
  }

  static Path getLocalDirectory(Path home) {
    return home.resolve("nodemanager");
  }

  /** Process ids by container id, from the files that the NodeManager keeps while they run. */
  public SortedMap<String, String> running() throws IOException {
    SortedMap<String, String> processes = new TreeMap<>();
    File launched = getLocalDirectory(home).resolve("nmPrivate").toFile();
    if (launched.isDirectory()) {
      for (File file : FileUtils.listFiles(launched, new String[] {"pid"}, true)) {
        try {
          String process = new String(Files.readAllBytes(file.toPath()), UTF_8).trim();
          processes.put(file.getName().replace(".pid", ""), process);
        } catch (NoSuchFileException ignored) {
          // The container has just ended.
        }
      }
    }
    return processes;
  }

  /** Returns whether the process was still there. */
  public boolean kill(String process) throws IOException {
    try {
      Shell.execCommand(Shell.getSignalKillCommand(9, process));
      return true;
    } catch (Shell.ExitCodeException gone) {
      return false;
    }
  }

  /** Deletes what finished tasks have written for their consumers, as the loss of a disk would. */
  public void deleteShuffleOutput() throws IOException {
    for (File file :
        FileUtils.listFiles(
            getLocalDirectory(home).resolve("usercache").toFile(), new String[] {"out"}, true)) {
      Files.deleteIfExists(file.toPath());
    }
  }

  void killAll() throws IOException {
    for (String process : running().values()) {
      kill(process);
    }
  }
}
