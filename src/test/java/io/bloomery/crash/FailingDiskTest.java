package io.bloomery.crash;

import static io.bloomery.crash.DiskScenario.OPTIONS;
import static io.bloomery.crash.DiskScenario.batchesIn;
import static io.bloomery.crash.DiskScenario.batchesOn;
import static io.bloomery.crash.DiskScenario.contentsOf;
import static io.bloomery.crash.DiskScenario.files;
import static io.bloomery.crash.DiskScenario.open;
import static io.bloomery.crash.DiskScenario.write;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.StoreException;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Options;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.SimulatedDisk.Kind;
import io.bloomery.rig.Sweeps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ways in which a failing or full disk has cost other stores their data. */
@ExtendWith(QuietLog.class)
class FailingDiskTest {
  /** Enough for each failed operation to take effect in some runs, and not in others. */
  private static final int SEEDS = 20;

  @Test
  void nothingIsAppendedAfterHalfAnAppend() {
    for (int seed = 0; seed < SEEDS; seed++) {
      SimulatedDisk disk = new SimulatedDisk(seed);
      Store store = open(disk);
      write(store, 0, 3);
      disk.failWhen(operation -> operation.is(Kind.WRITE, ".log"));
      assertThatThrownBy(() -> write(store, 3, 4)).isInstanceOf(StoreException.class);
      disk.heal();

      assertRefusesWrites(store, "cannot WRITE");
      assertThat(batchesIn(store)).isEqualTo(3);
      store.close();
      assertThat(batchesOn(disk.afterPowerLoss())).isBetween(3, 4);
    }
  }

  @Test
  void aSecondSyncOfTheLogIsNotTrusted() {
    for (int seed = 0; seed < SEEDS; seed++) {
      SimulatedDisk disk = new SimulatedDisk(seed);
      Store store = open(disk);
      write(store, 0, 10);
      disk.failWhen(operation -> operation.is(Kind.SYNC, ".log"));
      assertThatThrownBy(store::sync).isInstanceOf(StoreException.class);
      disk.heal();

      assertRefusesWrites(store, "cannot SYNC");
      assertThatThrownBy(store::close).hasMessageContaining("not durable");
      // The cache still shows the dropped pages, so the reopened store has to write them again.
      Store reopened = open(disk);
      write(reopened, 10, 12);
      reopened.sync();
      assertThat(batchesOn(disk.afterPowerLoss())).isEqualTo(12);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RENAME", "SYNC_DIRECTORY"})
  void aFailedManifestChangeKeepsTheTablesOfBothManifests(Kind kind) {
    for (int seed = 0; seed < SEEDS; seed++) {
      SimulatedDisk disk = new SimulatedDisk(seed);
      Store store = withTwoTables(disk);
      Path next = FOLDER.resolve("MANIFEST.next");
      disk.failWhen(
          operation ->
              operation.kind() == kind
                  && (kind == Kind.SYNC_DIRECTORY
                      ? !disk.exists(next)
                      : operation.path().equals(next)));
      assertThatThrownBy(store::compact).isInstanceOf(StoreException.class);
      disk.heal();

      assertRefusesWrites(store, "cannot " + kind);
      store.close();
      assertThat(files(disk, ".sst")).hasSize(3);
      assertThat(batchesOn(disk.afterPowerLoss())).isEqualTo(10);
      assertThat(batchesOn(disk)).isEqualTo(10);
    }
  }

  @Test
  void aManifestThatCouldNotBeStagedLeavesNoDoubtAndNoFile() {
    SimulatedDisk disk = new SimulatedDisk(0);
    Store store = withTwoTables(disk);
    Map<Path, String> before = contentsOf(disk);
    disk.failWhen(operation -> operation.is(Kind.SYNC, ".next"));
    assertThatThrownBy(store::compact).hasMessageContaining("cannot SYNC");
    disk.heal();

    assertThat(contentsOf(disk)).isEqualTo(before);
    write(store, 10, 11);
    store.compact();
    assertThat(batchesOn(disk.afterPowerLoss())).isEqualTo(11);
  }

  @Test
  void aFailedFlushIsTriedAgainLessAndLessOftenAndWritersHearOfItOnlyWhenTheyCannotGoOn() {
    SimulatedDisk disk = new SimulatedDisk(0);
    ManualTicker ticker = new ManualTicker();
    Store store =
        StoreBridge.open(
            FOLDER, OPTIONS.toBuilder().memtableBytes(1600).build(), new Environment(disk, ticker));
    disk.failWhen(operation -> operation.is(Kind.WRITE, ".sst"));
    write(store, 0, 20);
    assertThat(store.stats().backgroundFailures()).isOne();
    assertThat(store.stats().writeFailure()).isEmpty();
    assertThat(store.stats().backgroundWorkPending()).isFalse();
    IntStream.range(0, 1 + 2 + 4 + 8).forEach(second -> ticker.tick());
    assertThat(store.stats().backgroundFailures()).isEqualTo(5);

    assertThatThrownBy(() -> write(store, 20, 100))
        .isInstanceOfSatisfying(
            WritesRefusedException.class, e -> assertThat(e.needsReopen()).isFalse())
        .hasMessageContaining("cannot WRITE");
    assertThat(store.stats().writeFailure()).isPresent();
    assertThat(files(disk, ".sst")).isEmpty();
    int written = batchesIn(store);

    disk.heal();
    IntStream.range(0, 16).forEach(second -> ticker.tick());
    assertThat(store.stats().flushes()).isOne();
    assertThat(store.stats().writeFailure()).isEmpty();
    write(store, written, 100);
    store.close();
    assertThat(batchesOn(disk.afterPowerLoss())).isEqualTo(100);
  }

  /** Where the space ends: in the first write to a file with this suffix. */
  enum Place {
    LOG(".log", store -> write(store, 11, 12)),
    FLUSH(".sst", Store::flush),
    MANIFEST(".next", Store::flush),
    CLOSE(".next", Store::close);

    final String suffix;

    @SuppressWarnings("ImmutableEnumChecker") // The calls capture nothing.
    final Consumer<Store> call;

    Place(String suffix, Consumer<Store> call) {
      this.suffix = suffix;
      this.call = call;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFullDiskGivesAClearErrorAndLosesNothing(Place place) {
    SimulatedDisk disk = new SimulatedDisk(0);
    Store store = withTwoTables(disk);
    write(store, 10, 11);
    disk.failWhen(
        operation -> {
          if (operation.is(Kind.WRITE, place.suffix)) {
            disk.setFreeBytes(7);
          }
          return false;
        });

    assertThatThrownBy(() -> place.call.accept(store))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("No space left");
    if (place != Place.CLOSE) {
      assertThat(batchesIn(store)).isEqualTo(11);
      disk.heal();
      store.close();
    }
    disk.heal();
    assertThat(batchesOn(disk)).isEqualTo(11);
  }

  @Test
  void aMergeThatFillsTheDiskGivesItsSpaceBack() {
    SimulatedDisk disk = new SimulatedDisk(0);
    Store store = withTwoTables(disk);
    Map<Path, String> before = contentsOf(disk);
    disk.failWhen(
        operation -> {
          if (operation.is(Kind.WRITE, ".sst")) {
            disk.setFreeBytes(100); // As if another program had just taken the rest.
          }
          return false;
        });

    assertThatThrownBy(store::compact).hasMessageContaining("No space left");
    assertThat(batchesIn(store)).isEqualTo(10);
    store.close();
    assertThat(contentsOf(disk)).isEqualTo(before);
  }

  @Test
  void aFullDiskRefusesAWriterButStillServesAReader() {
    SimulatedDisk running = new SimulatedDisk(0);
    write(withTwoTables(running), 10, 11);
    SimulatedDisk disk = running.afterKill();
    disk.setFreeBytes(0);

    assertThatThrownBy(() -> open(disk)).hasMessageContaining("No space left");
    try (Store reader = Sweeps.open(disk, FOLDER, OPTIONS.toBuilder().readOnly(true).build())) {
      assertThat(batchesIn(reader)).isEqualTo(11);
    }
    disk.heal();
    assertThat(batchesOn(disk)).isEqualTo(11);
  }

  @Test
  void aReaderThatCannotWriteItsTemporaryTablesLeavesNothingBehind() {
    SimulatedDisk running = new SimulatedDisk(0);
    Store writer = open(running);
    IntStream.range(0, 10).forEach(row -> writer.put(key(row), new byte[1 << 20]));
    SimulatedDisk disk = running.afterKill();
    Options reader = OPTIONS.toBuilder().readOnly(true).memtableBytes(1).build();
    List<String> before = disk.list(FOLDER.getRoot());
    disk.failWhen(operation -> operation.is(Kind.SYNC, ".sst"));

    assertThatThrownBy(() -> Sweeps.open(disk, FOLDER, reader)).hasMessageContaining("cannot SYNC");
    assertThat(disk.list(FOLDER.getRoot())).isEqualTo(before);
    assertThat(disk.handles()).isZero();
  }

  @Test
  void aParentFolderLeftByAFailedOpenIsMadeDurable() {
    for (int seed = 0; seed < SEEDS; seed++) {
      SimulatedDisk disk = new SimulatedDisk(seed);
      disk.failWhen(operation -> operation.is(Kind.SYNC_DIRECTORY, "data"));
      assertThatThrownBy(() -> open(disk)).isInstanceOf(StoreException.class);
      disk.heal();

      withTwoTables(disk).close();
      assertThat(batchesOn(disk.afterPowerLoss())).isEqualTo(10);
    }
  }

  @Test
  void theFirstLogNeverOutlivesAManifestThatWasNotSynced() {
    for (int seed = 0; seed < SEEDS; seed++) {
      SimulatedDisk running = new SimulatedDisk(seed);
      Path manifest = FOLDER.resolve("MANIFEST");
      running.failWhen(operation -> running.exists(manifest));
      assertThatThrownBy(() -> open(running)).isInstanceOf(StoreException.class);
      SimulatedDisk disk = running.afterKill();
      disk.failWhen(operation -> operation.is(Kind.CLOSE, ".log"));
      assertThatThrownBy(() -> open(disk)).isInstanceOf(StoreException.class);

      for (int crash = 0; crash < 4; crash++) {
        assertThat(batchesOn(disk.afterPowerLoss())).isZero();
      }
    }
  }

  @Test
  void aCheckpointWhoseNameWasNeverSyncedKeepsWhatIsWrittenToIt() {
    Path copy = FOLDER.resolveSibling("copy");
    for (int seed = 0; seed < SEEDS; seed++) {
      SimulatedDisk disk = new SimulatedDisk(seed);
      Store store = withTwoTables(disk);
      disk.failWhen(operation -> operation.kind() == Kind.SYNC_DIRECTORY && disk.exists(copy));
      assertThatThrownBy(() -> store.checkpoint(copy)).isInstanceOf(StoreException.class);
      disk.heal();

      try (Store writer = Sweeps.open(disk, copy, OPTIONS)) {
        write(writer, 10, 12);
      }
      assertThat(batchesIn(Sweeps.open(disk.afterPowerLoss(), copy, OPTIONS))).isEqualTo(12);
    }
  }

  @Test
  void aCheckpointThatCannotLinkIsCopiedDurably() {
    SimulatedDisk disk = new SimulatedDisk(0);
    Path copy = FOLDER.resolveSibling("copy");
    disk.failWhen(operation -> operation.kind() == Kind.LINK);
    withTwoTables(disk).checkpoint(copy);

    assertThat(disk.failures()).hasSize(2);
    for (int crash = 0; crash < SEEDS; crash++) {
      assertThat(batchesIn(Sweeps.open(disk.afterPowerLoss(), copy, OPTIONS))).isEqualTo(10);
    }
  }

  private static Store withTwoTables(SimulatedDisk disk) {
    Store store = open(disk);
    write(store, 0, 5);
    store.flush();
    write(store, 5, 10);
    store.flush();
    return store;
  }

  private static void assertRefusesWrites(Store store, String firstCause) {
    List<ThrowingCallable> writes =
        List.of(() -> store.delete(key(0)), store::sync, store::flush, store::compact);
    for (ThrowingCallable write : writes) {
      assertThatThrownBy(write)
          .isInstanceOf(StoreException.class)
          .hasMessageContainingAll("refuses writes", firstCause);
    }
  }
}
