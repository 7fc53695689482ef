package io.bloomery.benchmarks.everyday;

import io.bloomery.benchmarks.engine.PeerKind;

/** What can be measured on the everyday yardstick, in the order in which it is shown. */
public enum Question {
  MISS,
  BATCH,
  HIT,
  /** Hits from two threads at once. */
  TWO,
  SEEK,
  LOAD,
  SYNCED,
  MAPPED;

  /** Returns whether the store has a like call. */
  boolean isFor(PeerKind kind) {
    return switch (this) {
      case MISS, HIT, SEEK, LOAD -> true;
      case BATCH, TWO, SYNCED -> kind.isEngine();
      case MAPPED -> kind == PeerKind.BLOOMERY || kind == PeerKind.LMDB;
    };
  }

  boolean readsLoadedStore() {
    return this != LOAD && this != SYNCED;
  }
}
