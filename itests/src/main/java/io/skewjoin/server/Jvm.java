package io.skewjoin.server;

import static java.util.stream.Collectors.toList;

import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What it takes to start another JVM that runs Hive. */
public final class Jvm {
  private static final String OPENED_PACKAGES =
      "java.lang java.lang.reflect java.net java.nio java.io java.time java.util"
          + " java.util.concurrent java.util.concurrent.atomic java.util.regex sun.nio.ch";

  private Jvm() {}

  public static Path home() {
    return Paths.get(System.getProperty("java.home"));
  }

  /** The start of a command line: the launcher and its options. */
  public static List<String> command(Path javaHome) {
    List<String> command = new ArrayList<>(options());
    command.add(0, javaHome.resolve("bin/java").toString());
    return command;
  }

  static List<String> options() {
    // JDK 8 has no --add-opens, and needs none.
    List<String> options =
        new ArrayList<>(Arrays.asList("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseParallelGC"));
    for (String name : OPENED_PACKAGES.split(" ", -1)) {
      options.add("--add-opens=java.base/" + name + "=ALL-UNNAMED");
    }
    return options;
  }

  /** This JVM's class path, which never holds the plug-in. */
  public static List<String> classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> new File(entry).getAbsolutePath())
        .collect(toList());
  }
}
