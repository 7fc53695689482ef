package io.bloomery.crash;

import static io.bloomery.crash.DiskScenario.OPTIONS;
import static io.bloomery.crash.DiskScenario.batchesIn;
import static io.bloomery.crash.DiskScenario.batchesOn;
import static io.bloomery.crash.DiskScenario.open;
import static io.bloomery.crash.DiskScenario.write;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreNotFoundException;
import io.bloomery.internal.admin.Repairer;
import io.bloomery.internal.admin.Verifier;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.SimulatedDisk.Kind;
import io.bloomery.rig.Sweeps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Checkpoints and opens around a crash: what they are named, and what they leave behind. */
class CopiesAfterACrashTest {
  private static final Path TARGET = FOLDER.resolveSibling("target");
  private static final Options READ_ONLY = OPTIONS.toBuilder().readOnly(true).build();

  private SimulatedDisk disk = new SimulatedDisk(1);
  private final Map<String, String> tablesByName = new HashMap<>();
  private int checkpoints;

  @Test
  void noNameIsGivenToTwoContents() {
    Path folder = FOLDER;
    for (int round = 0; round < 12; round++) {
      Store store = Sweeps.open(disk, folder, OPTIONS);
      store.put(key(0), noise(round, 8));
      Path copy = checkpoint(store);
      store.put(key(0), noise(-round - 1, 8));
      disk = disk.afterKill();
      try (Store reader = Sweeps.open(disk, folder, READ_ONLY)) {
        checkpoint(reader);
      }
      folder = round % 3 == 2 ? copy : folder;
    }
    assertThat(tablesByName).hasSizeGreaterThan(24);
  }

  private Path checkpoint(Store store) {
    Path copy = FOLDER.resolveSibling("copy" + checkpoints++);
    store.checkpoint(copy);
    for (String name : disk.list(copy)) {
      if (name.endsWith(".sst")) {
        String contents = Fixtures.hexOf(disk.bytesOf(copy.resolve(name)));
        assertThat(tablesByName.computeIfAbsent(name, first -> contents)).isEqualTo(contents);
      }
    }
    return copy;
  }

  @Test
  void aLaterTableOfTheSameNameSizeAndKeysIsRefused() {
    SimulatedDisk other = new SimulatedDisk(2);
    try (Store store = open(disk);
        Store twin = open(other)) {
      store.put(key(0), key(1));
      store.flush();
      twin.put(key(0), key(1));
      twin.put(key(0), key(2));
      twin.flush();
    }
    Path table = DiskScenario.files(disk, ".sst").get(0);
    assertThat(other.bytesOf(table)).hasSameSizeAs(disk.bytesOf(table));
    disk.replace(table, other.bytesOf(table));

    assertThatThrownBy(() -> open(disk)).isInstanceOf(CorruptionException.class);
    assertThat(Verifier.verify(disk, FOLDER).problems()).hasSize(1);
    assertThat(Repairer.repair(disk, FOLDER, TARGET).losses()).hasSize(1);
  }

  @Test
  void aPreparedFolderIsUntouchedRefusedOrWholeAfterAnyCrashOrFailure() {
    try (Store store = open(disk)) {
      write(store, 0, 5);
      store.flush();
      write(store, 5, 10);
    }
    new StoreFolder(disk, TARGET).create();
    List<SimulatedDisk> outcomes = new ArrayList<>();
    boolean hasFailed = true;
    for (int failing = 0; hasFailed; failing++) {
      SimulatedDisk trial = disk.afterKill();
      Store store = Sweeps.open(trial, FOLDER, READ_ONLY);
      int[] left = {failing};
      trial.failWhen(
          operation -> {
            outcomes.addAll(List.of(trial.afterKill(), trial.afterPowerLoss()));
            return left[0]-- == 0;
          });
      try {
        store.checkpoint(TARGET);
        assertThat(batchesIn(Sweeps.open(trial.afterPowerLoss(), TARGET, OPTIONS))).isEqualTo(10);
      } catch (StoreException e) {
        assertThat(e).hasMessageContaining("Input/output error");
        outcomes.add(trial.afterKill());
      }
      hasFailed = left[0] < 0;
    }
    int refused = 0;
    for (SimulatedDisk outcome : outcomes) {
      try {
        if (!outcome.list(TARGET).isEmpty()) {
          assertThat(batchesIn(Sweeps.open(outcome, TARGET, OPTIONS))).isEqualTo(10);
        }
      } catch (StoreNotFoundException e) {
        assertThat(e).hasMessageContaining("has not finished");
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void theNextCheckpointClearsUpAfterOneThatWasKilledButNotAfterOneThatIsRunning() {
    Store store = open(disk);
    write(store, 0, 5);
    store.flush();
    List<SimulatedDisk> killed = new ArrayList<>();
    disk.failWhen(
        operation -> {
          if (operation.is(Kind.CREATE, "MANIFEST.next") && killed.isEmpty()) {
            killed.add(disk.afterKill());
            store.checkpoint(FOLDER.resolveSibling("meanwhile"));
          }
          return false;
        });
    store.checkpoint(TARGET);
    assertThat(batchesIn(Sweeps.open(disk, TARGET, READ_ONLY))).isEqualTo(5);

    SimulatedDisk later = killed.get(0);
    assertThat(later.list(FOLDER.getParent())).anyMatch(name -> name.endsWith(".partial"));
    StoreFolder notOurs = new StoreFolder(later, FOLDER.resolveSibling("download.1.partial"));
    notOurs.create();
    later.replace(notOurs.table(1), new byte[1]);
    Sweeps.open(later, FOLDER, READ_ONLY).checkpoint(FOLDER.resolveSibling("tomorrow"));
    assertThat(later.list(FOLDER.getParent()))
        .containsExactly("download.1.partial", "store", "tomorrow");
  }

  @Test
  void aMergeThatFilledTheDiskDoesNotBlockTheNextOpen() {
    Store store = open(disk);
    write(store, 0, 200);
    store.flush();
    write(store, 100, 300);
    store.flush();
    List<SimulatedDisk> killed = new ArrayList<>();
    disk.failWhen(operation -> operation.is(Kind.SYNC, ".sst") && !killed.add(disk.afterKill()));
    store.compact();

    SimulatedDisk full = killed.get(0);
    full.setFreeBytes(0);
    assertThat(batchesOn(full)).isEqualTo(300);
  }
}
