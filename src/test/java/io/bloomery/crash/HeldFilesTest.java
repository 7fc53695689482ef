package io.bloomery.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.FileBusyException;
import io.bloomery.internal.engine.Environment;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ForwardingDisk;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.Sweeps;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another program holds a file of the store, as a virus scanner does. */
class HeldFilesTest {
  @TempDir Path folder;
  private int refusalsLeft;

  @Test
  void aManifestThatIsHeldForLongFailsOneFlushAndEndsNoWrites() {
    SimulatedDisk disk = SimulatedDisk.windows(0);
    Disk held =
        new ForwardingDisk(disk) {
          @Override
          public void rename(Path from, Path to) {
            if (refusalsLeft-- > 0) {
              throw new FileBusyException(to + " is held", null);
            }
            super.rename(from, to);
          }
        };
    try (Store store =
        StoreBridge.open(
            Sweeps.FOLDER, DiskScenario.OPTIONS, new Environment(held, new ManualTicker()))) {
      DiskScenario.write(store, 0, 5);
      refusalsLeft = 5;
      store.flush();
      DiskScenario.write(store, 5, 10);
      refusalsLeft = Integer.MAX_VALUE;
      assertThatThrownBy(store::flush).hasMessageContaining("MANIFEST is held");
      refusalsLeft = 0;
      DiskScenario.write(store, 10, 15);
      store.flush();
      assertThat(DiskScenario.batchesOn(disk.afterPowerLoss())).isEqualTo(15);
    }
  }

  @Test
  void aFileThatCouldNotBeDeletedGoesAtALaterTick() {
    SimulatedDisk disk = new SimulatedDisk(0);
    ManualTicker ticker = new ManualTicker();
    Disk held =
        new ForwardingDisk(disk) {
          @Override
          public void delete(Path path) {
            if (refusalsLeft > 0) {
              throw new StoreException(path + " is held");
            }
            super.delete(path);
          }
        };
    try (Store store =
        StoreBridge.open(Sweeps.FOLDER, DiskScenario.OPTIONS, new Environment(held, ticker))) {
      refusalsLeft = 1;
      DiskScenario.write(store, 0, 5);
      store.compact();
      ticker.tick();
      assertThat(DiskScenario.files(disk, "")).hasSize(6);
      refusalsLeft = 0;
      ticker.tick();
      assertThat(DiskScenario.files(disk, "")).hasSize(4);
      assertThat(DiskScenario.batchesOn(disk.afterKill())).isEqualTo(5);
    }
  }

  /** On Windows a stream's file can be neither replaced nor deleted. */
  @Test
  @Timeout(60)
  void aMergeOutlastsARealHoldOnEveryFile() throws Exception {
    try (Store store = Store.open(folder, Fixtures.manual().build())) {
      DiskScenario.write(store, 0, 5);
      store.flush();
      for (Path file : List.of(folder.resolve("MANIFEST"), Fixtures.files(folder, ".sst").get(0))) {
        InputStream scanner = new FileInputStream(file.toFile());
        long millis = file.endsWith("MANIFEST") ? 300 : 900;
        Executor later = CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS);
        later.execute(
            new FutureTask<>(
                () -> {
                  scanner.close();
                  return null;
                }));
      }
      store.compact();
      while (Fixtures.files(folder, ".sst").size() > 1) {
        Thread.sleep(50); // The table goes at a later tick.
      }
      DiskScenario.write(store, 5, 10);
      assertThat(DiskScenario.batchesIn(store)).isEqualTo(10);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"desktop.ini", "Thumbs.db", ".DS_Store", "._.DS_Store", ".fseventsd"})
  void whatAFileManagerLeavesDoesNotMakeAFolderOccupied(String name) throws IOException {
    Files.writeString(folder.resolve(name), "kept");
    Store.open(folder).close();
    assertThat(folder.resolve(name)).hasContent("kept");
  }
}
