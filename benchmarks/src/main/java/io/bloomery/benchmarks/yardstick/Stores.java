package io.bloomery.benchmarks.yardstick;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.Stream;

/** The folder in which the benchmarks keep their stores. */
public record Stores(Path root) {
  /** The system property that names the folder. */
  public static final String PROPERTY = "bloomery.stores";

  /** Returns the folder that {@link #PROPERTY} names. */
  public static Stores configured() {
    return new Stores(Path.of(System.getProperty(PROPERTY, "target/stores")));
  }

  /** Creates the folder, unless it is there. */
  void create() {
    try {
      Files.createDirectories(root);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Creates an empty directory, which the caller deletes. */
  public Path scratch() {
    create();
    try {
      return Files.createTempDirectory(root, "scratch-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives {@code work} an empty directory, and deletes it afterwards. */
  public <T> T inScratch(Function<Path, T> work) {
    Path directory = scratch();
    try {
      return work.apply(directory);
    } finally {
      delete(directory);
    }
  }

  /** Copies a closed store to a new scratch directory, which the caller deletes. */
  public Path copy(Path store) {
    Path copy = scratch();
    try (Stream<Path> files = Files.list(store)) {
      for (Path file : files.toList()) {
        Path target = copy.resolve(file.getFileName());
        // Neither engine changes a table once it is written.
        if (file.toString().endsWith(".sst")) {
          Files.createLink(target, file);
        } else {
          Files.copy(file, target);
        }
      }
      return copy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes a store, if it exists. */
  public static void delete(Path directory) {
    if (Files.notExists(directory)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
