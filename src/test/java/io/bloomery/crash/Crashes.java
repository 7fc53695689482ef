package io.bloomery.crash;

import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.options.Options;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.Sweeps;
import java.util.SplittableRandom;

/** Crashes copies of a workload's disk, and checks what a store recovers from each. */
final class Crashes {
  private long count;
  private long duringRecovery;
  private SplittableRandom random;

  long count() {
    return count;
  }

  long duringRecovery() {
    return duringRecovery;
  }

  void reseed(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Cuts the power at this moment of the workload, and sometimes also kills its process. */
  void crash(Workload workload) {
    SimulatedDisk disk = workload.disk().afterPowerLoss();
    Workload.Checkpoint checkpoint = workload.checkpoint();
    if (checkpoint != null && (!checkpoint.returned() || random.nextInt(8) == 0)) {
      check(disk, checkpoint, workload.options());
    }
    Workload.Backup backup = workload.backup();
    if (backup != null && (!backup.returned() || random.nextInt(8) == 0)) {
      check(disk, backup, workload.options());
    }
    recover(disk, workload.history(), true, workload.options(), random.nextInt(40) == 0);
    if (random.nextInt(20) == 0) {
      recover(
          workload.disk().afterKill(),
          workload.history(),
          workload.lostPower(),
          workload.options(),
          true);
    }
  }

  /** A checkpoint is whole, or has not been promised and is not there. */
  private static void check(SimulatedDisk disk, Workload.Checkpoint checkpoint, Options options) {
    if (checkpoint.returned() || disk.exists(checkpoint.folder())) {
      try (Store store =
          Sweeps.open(disk, checkpoint.folder(), options.toBuilder().readOnly(true).build())) {
        checkpoint.contents().check(store, true);
      }
    }
  }

  /** A backup is one of those that were made in its folder, and none older than was promised. */
  private static void check(SimulatedDisk disk, Workload.Backup backup, Options options) {
    if (backup.isPromised() || disk.exists(backup.folder().resolve("MANIFEST"))) {
      try (Store store =
          Sweeps.open(disk, backup.folder(), options.toBuilder().readOnly(true).build())) {
        assertThat(backup.contents()).anySatisfy(contents -> contents.check(store, true));
      }
    }
  }

  /** With {@code again}, also cuts the power throughout the recovery, and after one more write. */
  private void recover(
      SimulatedDisk disk, History history, boolean lostPower, Options options, boolean again) {
    count++;
    if (again) {
      disk.failWhen(
          operation -> {
            if (operation.kind().changesDisk()) {
              duringRecovery++;
              recover(disk.afterPowerLoss(), history, true, options, false);
            }
            return false;
          });
    }
    try (Store store = Sweeps.open(disk, FOLDER, options)) {
      disk.heal();
      History recovered = history.check(store, lostPower);
      if (again) {
        // What a recovery has shown must not be taken back.
        recover(disk.afterPowerLoss(), recovered, true, options, false);
        recovered.write(store, random);
        store.sync();
        recovered.synced();
        recover(disk.afterPowerLoss(), recovered, true, options, false);
      }
    }
  }
}
