package io.bloomery.crash;

import static io.bloomery.crash.DiskScenario.OPTIONS;
import static io.bloomery.crash.DiskScenario.batchesIn;
import static io.bloomery.crash.DiskScenario.batchesOn;
import static io.bloomery.crash.DiskScenario.contentsOf;
import static io.bloomery.crash.DiskScenario.files;
import static io.bloomery.crash.DiskScenario.write;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.admin.Repairer;
import io.bloomery.internal.admin.Verifier;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.schedule.SharedThreads;
import io.bloomery.options.Durability;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ForwardingDisk;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.SimulatedDisk.Kind;
import io.bloomery.rig.SimulatedDisk.Operation;
import io.bloomery.rig.Sweeps;
import io.bloomery.rig.Warnings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each tick syncs the log, which bounds a power loss and tells damage from an unfinished write. */
class BackgroundSyncTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);
  private final ManualTicker ticker = new ManualTicker();
  private final Warnings warnings = new Warnings();

  @AfterEach
  void stopListening() {
    warnings.close();
  }

  /** The executor never runs anything, as if it were busy with other stores' merges. */
  private Store open(Options.Builder options) {
    return StoreBridge.open(
        FOLDER, options.executor(task -> {}).build(), new Environment(disk, ticker));
  }

  @ParameterizedTest
  @ValueSource(ints = {1500, 1 << 20})
  void aPowerLossTakesNothingFromBeforeTheLastTick(int memtableBytes) {
    Store store = open(OPTIONS.toBuilder().memtableBytes(memtableBytes));
    for (int batches = 1; batches < 40; batches++) {
      write(store, batches - 1, batches);
      ticker.tick();
      assertThat(batchesOn(disk.afterPowerLoss())).isEqualTo(batches);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anIdleStoreDoesNothing(Durability durability) {
    Store store = open(OPTIONS.toBuilder().durability(durability));
    write(store, 0, 3);
    ticker.tick();
    List<Operation> operations = new ArrayList<>();
    disk.failWhen(operation -> !operations.add(operation));
    for (int second = 0; second < 5; second++) {
      ticker.tick();
      store.sync();
    }
    assertThat(operations).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"SYNC", "WRITE"})
  void aFailureEndsWritesAsThatOfAnySyncDoes(Kind kind) {
    Store store = open(OPTIONS.toBuilder());
    write(store, 0, 3);
    disk.failWhen(operation -> operation.is(kind, ".log"));
    ticker.tick();
    disk.heal();
    ticker.tick();

    assertThat(warnings.texts()).singleElement().asString().contains("refuses writes");
    assertThat(store.stats().writeFailure()).isPresent();
    assertThatThrownBy(() -> write(store, 3, 4))
        .isInstanceOfSatisfying(
            WritesRefusedException.class, e -> assertThat(e.needsReopen()).isTrue());
    assertThatThrownBy(store::sync).isInstanceOf(StoreException.class);
    assertThat(batchesIn(store)).isEqualTo(3);
    assertThat(batchesOn(disk.afterKill())).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a tick", "sync()", "synced writes and a tick"})
  void aBitThatFlipsInAnyWriteOfAKilledStoreIsDamage(String after) {
    Store store =
        open(
            OPTIONS.toBuilder()
                .durability(after.startsWith("synced") ? Durability.SYNCED : Durability.BUFFERED));
    write(store, 0, 4);
    Path log = files(disk, ".log").get(0);
    int written = disk.bytesOf(log).length;
    if (after.endsWith("tick")) {
      ticker.tick();
    } else {
      store.sync();
    }

    for (int at = 0; at < written; at++) {
      SimulatedDisk killed = killedWithABitFlipped(log, at);
      Map<Path, String> before = contentsOf(killed);
      assertThatThrownBy(() -> batchesOn(killed))
          .isInstanceOfSatisfying(
              CorruptionException.class, e -> assertThat(e.file()).isEqualTo(log));
      assertThat(Verifier.verify(killed, FOLDER).isIntact()).isFalse();
      assertThat(contentsOf(killed)).isEqualTo(before);
    }
  }

  private SimulatedDisk killedWithABitFlipped(Path log, int at) {
    SimulatedDisk killed = disk.afterKill();
    byte[] bytes = killed.bytesOf(log);
    bytes[at] ^= 4;
    killed.replace(log, bytes);
    return killed;
  }

  @Test
  void intactWritesAfterAGapThatNoSyncReachedAreKeptAndReported() {
    Store store = open(OPTIONS.toBuilder());
    write(store, 0, 10);
    Path log = files(disk, ".log").get(0);
    int gap = disk.bytesOf(log).length;
    write(store, 10, 100);
    SimulatedDisk killed = killedWithABitFlipped(log, gap + 30);
    byte[] bytes = killed.bytesOf(log);

    assertThat(Verifier.verify(killed, FOLDER).problems())
        .singleElement()
        .matches(problem -> problem.file().equals(log) && problem.offset() == gap);
    Path repaired = FOLDER.resolveSibling("repaired");
    assertThat(Repairer.repair(killed, FOLDER, repaired).losses()).hasSize(1);
    try (Store saved = Sweeps.open(killed, repaired, OPTIONS)) {
      assertThat(saved.stats().estimatedKeys()).isEqualTo(2 * 99);
    }

    Path kept = FOLDER.resolve(log.getFileName() + ".torn");
    List<SimulatedDisk> crashes = new ArrayList<>();
    killed.failWhen(
        operation -> operation.kind().changesDisk() && !crashes.add(killed.afterPowerLoss()));
    assertThat(batchesOn(killed)).isEqualTo(10);
    killed.heal();
    assertThat(warnings.texts()).singleElement().asString().contains(kept.toString(), "gap");

    crashes.add(killed);
    for (SimulatedDisk each : crashes) {
      assertThat(batchesOn(each)).isEqualTo(10);
      assertThat(each.bytesOf(kept)).isEqualTo(bytes);
    }
    assertThat(Verifier.verify(killed, FOLDER).problems())
        .map(CorruptionException::file)
        .containsExactly(kept);
    assertThat(Repairer.repair(killed, FOLDER, FOLDER.resolveSibling("later")).losses()).hasSize(1);
    killed.delete(kept);
    assertThat(Verifier.verify(killed, FOLDER).isIntact()).isTrue();
  }

  @Test
  void aTailWithNothingIntactAfterItIsNoProblem() {
    write(open(OPTIONS.toBuilder()), 0, 10);
    Path log = files(disk, ".log").get(0);
    SimulatedDisk killed = killedWithABitFlipped(log, disk.bytesOf(log).length - 1);

    assertThat(Verifier.verify(killed, FOLDER).isIntact()).isTrue();
    assertThat(batchesOn(killed)).isEqualTo(9);
    assertThat(files(killed, ".torn")).isEmpty();
    assertThat(warnings.texts()).isEmpty();
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aSyncThatHangsHoldsUpNeitherItsWritersNorAnotherStore(@TempDir Path folder)
      throws InterruptedException {
    CompletableFuture<Void> hangs = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    ForwardingDisk slow =
        new ForwardingDisk(new LocalDisk()) {
          @Override
          protected void sync(Path path, WritableFile file) {
            if (path.toString().endsWith(".log")) {
              hangs.complete(null);
              release.join();
            }
          }
        };
    Environment environment = new Environment(slow, SharedThreads::everySecond);
    try (Store stuck = StoreBridge.open(folder.resolve("a"), OPTIONS, environment);
        Store other = Store.open(folder.resolve("b"))) {
      try {
        stuck.put(key(0), key(0));
        hangs.join();
        Fixtures.fill(stuck, 1, 100, 1);
        other.put(key(0), key(0));
        while (other.stats().logSyncs() == 0) {
          Thread.sleep(10);
        }
        assertThat(stuck.stats().logSyncs()).isZero();
      } finally {
        release.complete(null);
      }
    }
  }
}
