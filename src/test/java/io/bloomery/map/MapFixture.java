package io.bloomery.map;

import io.bloomery.Store;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.RealFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store with no cache and a clock that stands still, and one map in it. */
abstract class MapFixture {
  final ManualClock clock = new ManualClock();
  @TempDir Path folder;
  Store store;
  StoreMap<String, Long> counts;

  @BeforeEach
  void open() {
    store = RealFiles.openUnsynced(folder, Fixtures.manual().clock(clock).executor(Runnable::run));
    counts = StoreMap.of(store, "counts", Codec.STRING, Codec.LONG);
  }

  @AfterEach
  void close() {
    store.close();
  }
}
