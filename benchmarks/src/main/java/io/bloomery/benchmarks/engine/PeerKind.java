package io.bloomery.benchmarks.engine;

import java.nio.file.Path;

/** The stores that are compared on the everyday yardstick. */
public enum PeerKind {
  BLOOMERY("Bloomery"),
  ROCKSDB("RocksDB"),
  LMDB("LMDB"),
  MVSTORE("MVStore");

  private final String title;

  PeerKind(String title) {
    this.title = title;
  }

  /** Returns the name that heads the store's column. */
  public String title() {
    return title;
  }

  /** Returns whether {@link #open} gives an {@link Engine}. */
  public boolean isEngine() {
    return this == BLOOMERY || this == ROCKSDB;
  }

  /** Opens or creates the store in {@code directory}, which must exist. */
  public Peer open(Path directory, PeerSettings settings) {
    return switch (this) {
      case BLOOMERY -> new BloomeryEngine(directory, settings);
      case ROCKSDB -> new RocksEngine(directory, settings);
      case LMDB -> new LmdbPeer(directory, settings);
      case MVSTORE -> new MvStorePeer(directory, settings);
    };
  }
}
