package io.bloomery.api;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.onThreads;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.error.StoreException;
import io.bloomery.options.Durability;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.Sweeps;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoLogTest {
  private static final Options OPTIONS = manual().writeAheadLog(false).build();

  private final SimulatedDisk disk = new SimulatedDisk(1);

  private int rowsAfterPowerLoss() {
    try (Store store = Sweeps.open(disk.afterPowerLoss(), Sweeps.FOLDER, manual().build())) {
      return keysOf(store, KeyRange.all()).size();
    }
  }

  @Test
  void flushSyncCheckpointAndCloseEachKeepAllEarlierWrites() {
    Store store = Sweeps.open(disk, Sweeps.FOLDER, OPTIONS);
    int rows = 0;
    for (Runnable keep :
        List.<Runnable>of(
            store::flush,
            store::sync,
            () -> store.checkpoint(Sweeps.FOLDER.resolveSibling("copy")),
            store::close)) {
      fill(store, rows, rows + 10, 1);
      assertThat(store.stats().logBytesWritten()).isZero();
      assertThat(rowsAfterPowerLoss()).isEqualTo(rows);
      keep.run();
      rows += 10;
      assertThat(rowsAfterPowerLoss()).isEqualTo(rows);
    }
  }

  @Test
  void aCloseThatCannotFlushSaysSo() {
    Store store = Sweeps.open(disk, Sweeps.FOLDER, OPTIONS);
    fill(store, 0, 10, 1);
    disk.failWhen(operation -> operation.is(SimulatedDisk.Kind.WRITE, ".sst"));
    assertThatThrownBy(store::close).isInstanceOf(StoreException.class);
    assertThat(disk.handles()).isZero();
  }

  @Test
  void aWriteThatRacesTheCloseIsKeptOrRefused(@TempDir Path folder) throws Exception {
    AtomicInteger kept = new AtomicInteger();
    for (int round = 0; round < 10; round++) {
      Store store = RealFiles.openUnsynced(folder, OPTIONS.toBuilder());
      assertThat(keysOf(store, KeyRange.all())).hasSize(kept.get());
      int enough = kept.get() + 50;
      onThreads(
          2,
          thread -> {
            if (thread == 0) {
              while (kept.get() < enough) {
                Thread.onSpinWait();
              }
              store.close();
              return;
            }
            assertThatThrownBy(
                    () -> {
                      while (true) {
                        store.put(key(kept.get()), key(0));
                        kept.incrementAndGet();
                      }
                    })
                .isInstanceOf(IllegalStateException.class);
          });
    }
  }

  @Test
  void syncedWritesNeedALog() {
    assertThatThrownBy(() -> OPTIONS.toBuilder().durability(Durability.SYNCED).build())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("writeAheadLog");
  }
}
