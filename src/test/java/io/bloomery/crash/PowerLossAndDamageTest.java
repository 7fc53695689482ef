package io.bloomery.crash;

import static io.bloomery.crash.DiskScenario.OPTIONS;
import static io.bloomery.crash.DiskScenario.batchesIn;
import static io.bloomery.crash.DiskScenario.batchesOn;
import static io.bloomery.crash.DiskScenario.contentsOf;
import static io.bloomery.crash.DiskScenario.files;
import static io.bloomery.crash.DiskScenario.open;
import static io.bloomery.crash.DiskScenario.write;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.admin.Repairer;
import io.bloomery.internal.admin.Verifier;
import io.bloomery.options.Durability;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.Sweeps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Ways in which a power loss or a damaged file has cost other stores their data. */
@ExtendWith(QuietLog.class)
class PowerLossAndDamageTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);

  @Test
  void aTornLogTailEndsAtAWholeBatchAndDoesNotPoisonLaterWrites() {
    Store killed = open(disk);
    Path log = files(disk, ".log").get(0);
    List<Integer> ends = new ArrayList<>();
    for (int n = 0; n < 3; n++) {
      write(killed, n, n + 1);
      ends.add(disk.bytesOf(log).length);
    }
    byte[] whole = disk.bytesOf(log);
    for (int cut = 0; cut <= whole.length; cut++) {
      for (byte[] tail : List.of(new byte[0], new byte[300], noise(cut, 300))) {
        byte[] torn = Arrays.copyOf(whole, cut + tail.length);
        System.arraycopy(tail, 0, torn, cut, tail.length);
        int differsAt = Arrays.mismatch(whole, torn);
        int intact = (int) ends.stream().filter(end -> differsAt < 0 || end <= differsAt).count();
        SimulatedDisk copy = disk.afterKill();
        copy.replace(log, torn);

        Store store = open(copy);
        assertThat(batchesIn(store)).isEqualTo(intact);
        write(store, intact, 5);
        assertThat(batchesOn(copy.afterKill())).isEqualTo(5);
      }
    }
  }

  @Test
  void damageInTheMiddleOfASyncedLogIsNotTakenForItsEnd() {
    Store killed =
        Sweeps.open(disk, FOLDER, OPTIONS.toBuilder().durability(Durability.SYNCED).build());
    Path log = files(disk, ".log").get(0);
    write(killed, 0, 499);
    int start = disk.bytesOf(log).length;
    write(killed, 499, 500);
    int end = disk.bytesOf(log).length;
    write(killed, 500, 1000);
    for (int at = start; at < end; at++) {
      SimulatedDisk copy = disk.afterPowerLoss();
      byte[] bytes = copy.bytesOf(log);
      bytes[at] ^= 1;
      copy.replace(log, bytes);
      Map<Path, String> before = contentsOf(copy);

      assertThatThrownBy(() -> open(copy))
          .isInstanceOf(CorruptionException.class)
          .hasMessageContaining(log + " is damaged at offset " + start + ":");
      assertThat(contentsOf(copy)).isEqualTo(before);
    }
  }

  @Test
  void aPowerLossAcrossALogSwitchLeavesNoHole() {
    int written = writeAcrossALogSwitch(openWithoutFlushes());
    Set<Integer> recovered = new HashSet<>();
    for (int crash = 0; crash < 500; crash++) {
      recovered.add(batchesOn(disk.afterPowerLoss()));
    }
    assertThat(recovered).contains(0).hasSizeGreaterThan(2).allMatch(batches -> batches <= written);
    assertThat(batchesOn(disk.afterKill())).isEqualTo(written);
  }

  @Test
  void aSyncAfterALogSwitchCoversBothLogs() {
    Store store = openWithoutFlushes();
    int written = writeAcrossALogSwitch(store);
    store.sync();
    for (int crash = 0; crash < 50; crash++) {
      assertThat(batchesOn(disk.afterPowerLoss())).isEqualTo(written);
    }
  }

  @Test
  void aGapBetweenLogsEndsTheHistoryAndTheLogsAreKept() {
    writeAcrossALogSwitch(openWithoutFlushes());
    SimulatedDisk copy = withTheFirstLogCutAfterItsFirstBatch();
    List<byte[]> logs = files(copy, ".log").stream().map(copy::bytesOf).toList();

    assertThat(Verifier.verify(copy, FOLDER).problems()).hasSize(1);
    assertThat(batchesOn(copy)).isOne();
    assertThat(files(copy, ".torn")).map(copy::bytesOf).containsExactlyElementsOf(logs);
  }

  @Test
  void aGapBeforeALogThatWasSyncedIsDamage() {
    Store store = openWithoutFlushes();
    int written = writeAcrossALogSwitch(store);
    store.sync();
    write(store, written, written + 1);
    SimulatedDisk copy = withTheFirstLogCutAfterItsFirstBatch();

    assertThatThrownBy(() -> open(copy))
        .isInstanceOf(CorruptionException.class)
        .hasMessageContaining("follows write 2");
    assertThat(Repairer.repair(copy, FOLDER, FOLDER.resolveSibling("repaired")).losses())
        .hasSize(1);
  }

  private Store openWithoutFlushes() {
    return Sweeps.open(
        disk, FOLDER, OPTIONS.toBuilder().memtableBytes(1000).executor(task -> {}).build());
  }

  /** Returns the number of batches, of which the last two are in a second log. */
  private int writeAcrossALogSwitch(Store store) {
    int written = 0;
    for (; files(disk, ".log").size() < 2; written++) {
      write(store, written, written + 1);
    }
    write(store, written, written + 1);
    return written + 1;
  }

  private SimulatedDisk withTheFirstLogCutAfterItsFirstBatch() {
    SimulatedDisk copy = disk.afterKill();
    Path first = files(copy, ".log").get(0);
    copy.replace(first, Arrays.copyOf(copy.bytesOf(first), 100));
    return copy;
  }

  @Test
  void syncedWritesSurviveWhicheverDirectoryChangesDo() {
    Store store = open(disk);
    write(store, 0, 5);
    store.flush();
    write(store, 5, 10);
    store.sync();
    List<SimulatedDisk> crashed = new ArrayList<>();
    disk.failWhen(
        operation -> {
          for (int i = 0; i < 8 && operation.kind().changesDisk(); i++) {
            crashed.add(disk.afterPowerLoss());
          }
          return false;
        });
    store.compact();
    store.close();

    assertThat(crashed).isNotEmpty().allSatisfy(copy -> assertThat(batchesOn(copy)).isEqualTo(10));
  }

  @Test
  void aMissingEmptyOrShortFileNeverMakesANewStore() {
    try (Store store = open(disk)) {
      write(store, 0, 5);
      store.flush();
      write(store, 5, 10);
    }
    List<Path> needed = files(disk, "").stream().filter(file -> !file.endsWith("LOCK")).toList();
    assertThat(needed).hasSize(3);
    for (Path file : needed) {
      byte[] bytes = disk.bytesOf(file);
      assertRefused(file, copy -> copy.delete(file));
      assertRefused(file, copy -> copy.replace(file, new byte[0]));
      assertRefused(file, copy -> copy.replace(file, Arrays.copyOf(bytes, bytes.length / 2)));
    }
    disk.delete(FOLDER.resolve("LOCK"));
    assertThat(batchesOn(disk)).isEqualTo(10);
  }

  private void assertRefused(Path file, Consumer<SimulatedDisk> damage) {
    SimulatedDisk copy = disk.afterKill();
    damage.accept(copy);
    Map<Path, String> before = contentsOf(copy);
    assertThatThrownBy(() -> open(copy))
        .isInstanceOf(CorruptionException.class)
        .hasMessageContaining(file.toString());
    assertThat(contentsOf(copy)).isEqualTo(before);
  }

  @Test
  void aFolderOfUnrelatedFilesIsLeftAlone() {
    new io.bloomery.internal.disk.StoreFolder(disk, FOLDER).create();
    disk.replace(FOLDER.resolve("notes.txt"), noise(0, 10));
    Map<Path, String> before = contentsOf(disk);

    assertThatThrownBy(() -> open(disk)).hasMessageContaining("not a Bloomery store");
    assertThat(contentsOf(disk)).isEqualTo(before);
  }

  @Test
  void aDamagedBlockThrowsByEveryRoute() {
    try (Store store = open(disk)) {
      write(store, 0, 5);
      store.flush();
    }
    Path table = files(disk, ".sst").get(0);
    byte[] bytes = disk.bytesOf(table);
    bytes[30] ^= 1;
    disk.replace(table, bytes);

    try (Store store =
            Sweeps.open(disk, FOLDER, OPTIONS.toBuilder().blockCacheBytes(1 << 20).build());
        Snapshot snapshot = store.snapshot()) {
      List<ThrowingCallable> routes = new ArrayList<>();
      for (StoreReader reader : List.of(store, snapshot)) {
        routes.add(() -> reader.get(key(3)));
        routes.add(() -> reader.contains(key(3)));
        routes.add(() -> reader.getAll(List.of(key(99), key(3))));
        routes.add(() -> Fixtures.keysOf(reader, KeyRange.all()));
        routes.add(() -> Fixtures.keysOf(reader, KeyRange.all().reversed()));
        routes.add(() -> Fixtures.keysOf(reader, KeyRange.prefix(key(3))));
      }
      routes.add(() -> store.explain(key(3)));
      routes.add(() -> store.putIfAbsent(key(3), key(3)));
      routes.add(store::compact);
      for (ThrowingCallable route : routes) {
        assertThatThrownBy(route)
            .isInstanceOf(CorruptionException.class)
            .hasMessageContaining(table.toString());
      }
    }
    assertThat(disk.bytesOf(table)).isEqualTo(bytes);
  }
}
