package io.bloomery.crash;

import static io.bloomery.crash.DiskScenario.OPTIONS;
import static io.bloomery.crash.DiskScenario.batchesIn;
import static io.bloomery.crash.DiskScenario.write;
import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreNotFoundException;
import io.bloomery.internal.admin.Verifier;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.SimulatedDisk.Kind;
import io.bloomery.rig.Sweeps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stops one backup at each of its steps, in each way, and then runs the next one. */
class BackupSweepTest {
  private static final Path BACKUP = FOLDER.resolveSibling("backup");
  private static final Options READ_ONLY = OPTIONS.toBuilder().readOnly(true).build();
  private static final int SEEDS = Fixtures.LONG ? 140 : 5;
  private static final int NONE = -1;
  private static final int EARLIER = 12;
  private static final int LATER = 30;

  enum Target {
    NEW_FOLDER,
    EMPTY_FOLDER,
    EARLIER_BACKUP,
    EARLIER_BACKUP_THAT_WAS_OPENED
  }

  private final Set<Integer> outcomes = new TreeSet<>();
  private int before;

  /** The second backup keeps a table, drops two, and adds two and the memtable. */
  private SimulatedDisk prepare(long seed, Target target) {
    SimulatedDisk disk = Sweeps.disk(seed);
    before = NONE;
    try (Store store = DiskScenario.open(disk)) {
      write(store, 0, 4);
      store.compact();
      write(store, 4, 8);
      store.flush();
      write(store, 8, EARLIER);
      if (target == Target.EMPTY_FOLDER) {
        new StoreFolder(disk, BACKUP).create();
      } else if (target != Target.NEW_FOLDER) {
        store.backup(BACKUP);
        before = EARLIER;
      }
      write(store, 6, 20);
      store.compactRange(KeyRange.from(Fixtures.key(12)));
      write(store, 20, 25);
      store.flush();
      write(store, 25, LATER);
    }
    if (target == Target.EARLIER_BACKUP_THAT_WAS_OPENED) {
      try (Store backup = Sweeps.open(disk, BACKUP, OPTIONS)) {
        backup.compact();
      }
    }
    return disk;
  }

  private static void backUp(SimulatedDisk disk) {
    try (Store store = Sweeps.open(disk, FOLDER, READ_ONLY)) {
      store.backup(BACKUP);
    }
  }

  private static int batchesInBackup(SimulatedDisk disk) {
    try (Store backup = Sweeps.open(disk, BACKUP, READ_ONLY)) {
      assertThat(Verifier.verify(disk, BACKUP).problems()).isEmpty();
      return batchesIn(backup);
    } catch (StoreNotFoundException e) {
      return NONE;
    }
  }

  /** One of the two backups is whole, and the next run leaves the later one and nothing else. */
  private void checkAndGoOn(SimulatedDisk disk) {
    int found = batchesInBackup(disk);
    assertThat(found).isIn(before, LATER);
    assertThat(batchesInBackup(disk.afterPowerLoss())).isIn(before, LATER);
    outcomes.add(found);

    backUp(disk);
    assertThat(batchesInBackup(disk.afterPowerLoss())).isEqualTo(LATER);
    assertThat(disk.list(BACKUP))
        .filteredOn(name -> !name.equals("LOCK") && disk.bytesOf(BACKUP.resolve(name)).length > 0)
        .hasSize(1 + (int) Verifier.verify(disk, BACKUP).tables());
    assertThat(disk.list(BACKUP.getParent())).containsExactly("backup", "store");
    assertThat(disk.handles()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aKillOrAPowerLossLeavesAWholeBackup(Target target) {
    Sweeps.forSeeds(
        SEEDS,
        seed -> {
          SimulatedDisk disk = prepare(seed, target);
          List<SimulatedDisk> crashed = new ArrayList<>();
          disk.failWhen(
              operation ->
                  operation.kind().changesDisk()
                      && !crashed.addAll(List.of(disk.afterKill(), disk.afterPowerLoss())));
          backUp(disk);
          crashed.forEach(this::checkAndGoOn);
        });
    assertThat(outcomes).containsExactly(before, LATER);
  }

  @ParameterizedTest
  @EnumSource
  void aFailureOrAFullDiskLeavesAWholeBackup(Target target) {
    Sweeps.forSeeds(
        SEEDS,
        seed -> {
          SimulatedDisk start = prepare(seed, target);
          for (int step = 0; failAt(step, start.afterKill(), seed % 2 == 0); ) {
            step++;
          }
        });
    assertThat(outcomes).containsExactly(before, LATER);
  }

  /** Returns false if the backup has fewer steps. */
  private boolean failAt(int step, SimulatedDisk disk, boolean fillsUp) {
    List<String> names = before == NONE ? List.of() : disk.list(BACKUP);
    int[] left = {step};
    disk.failWhen(
        operation -> {
          boolean counts = !fillsUp || operation.kind().changesDisk();
          if (!counts || left[0]-- != 0) {
            return false;
          }
          if (fillsUp) {
            disk.setFreeBytes(operation.kind() == Kind.WRITE ? 10 : 0);
          }
          return !fillsUp;
        });
    try {
      backUp(disk);
      disk.heal();
      assertThat(batchesInBackup(disk.afterPowerLoss())).isEqualTo(LATER);
    } catch (StoreException e) {
      disk.heal();
      assertThat(e).hasMessageMatching(".*(Input/output error|o space left).*");
      if (fillsUp && before != NONE) {
        assertThat(disk.list(BACKUP)).as("the room is given back").isEqualTo(names);
      }
    }
    checkAndGoOn(disk);
    return left[0] < 0;
  }
}
