package io.bloomery.kafka;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The class path of this JVM, as an application that has excluded RocksDB would have it. */
final class ClassPaths {
  static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  private ClassPaths() {}

  static List<String> withoutRocksDb() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> !entry.isEmpty() && !entry.contains("rocksdbjni"))
        .toList();
  }

  static URLClassLoader loader(List<String> entries) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : entries) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /** Returns the command for a JVM that starts quickly. */
  static ProcessBuilder java(List<String> entries, String main, List<String> arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                QUICK_START,
                "-XX:+UseSerialGC",
                "-cp",
                String.join(File.pathSeparator, entries),
                main));
    command.addAll(arguments);
    return new ProcessBuilder(command).redirectErrorStream(true);
  }
}
