package io.bloomery.benchmarks.engine;

import java.nio.file.Path;

/** The engines that are compared. */
public enum EngineKind {
  BLOOMERY("Bloomery"),
  ROCKSDB("RocksDB");

  private final String title;

  EngineKind(String title) {
    this.title = title;
  }

  /** Returns the name that heads the engine's column. */
  public String title() {
    return title;
  }

  /**
   * Opens the store in {@code directory}, or creates it.
   *
   * @throws io.bloomery.error.StoreLockedException from either engine, if the store is in use
   */
  public Engine open(Path directory, Settings settings) {
    return switch (this) {
      case BLOOMERY -> new BloomeryEngine(directory, settings);
      case ROCKSDB -> new RocksEngine(directory, settings);
    };
  }

  /** As {@link #open(Path, Settings)}, with the engine's own default options. */
  public Engine open(Path directory, Defaults defaults) {
    return switch (this) {
      case BLOOMERY -> new BloomeryEngine(directory, defaults);
      case ROCKSDB -> new RocksEngine(directory, RocksOptions::defaults);
    };
  }
}
