package io.bloomery.benchmarks.everyday;

import io.bloomery.benchmarks.engine.PeerKind;

/** What can be measured on the everyday yardstick, in the order in which it is shown. */
public enum Question {
  MISS,
  BATCH,
  HIT,
  SEEK,
  LOAD,
  SYNCED,
  MAPPED,
  SKEW;

  /** Returns whether the store has a like call. */
  boolean isFor(PeerKind kind) {
    return switch (this) {
      case MISS, HIT, SEEK, LOAD -> true;
      case BATCH, SYNCED, SKEW -> kind.isEngine();
      case MAPPED -> kind == PeerKind.BLOOMERY || kind == PeerKind.LMDB;
    };
  }

  boolean readsLoadedStore() {
    return this != LOAD && this != SYNCED;
  }
}
