package io.bloomery.crash;

import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.SimulatedDisk.Kind;
import io.bloomery.rig.SimulatedDisk.Operation;
import io.bloomery.rig.Sweeps;
import io.bloomery.stats.Stats;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes and flushes in the middle of a {@code compact()}, and cuts the power at every operation.
 */
final class WritesDuringAMerge {
  private final ManualClock clock = new ManualClock();
  private final History history = new History(clock);
  private final SplittableRandom random;
  private final SimulatedDisk disk;
  private final Options options;
  private final Store store;
  private final List<Throwable> failures = new ArrayList<>();
  private Stats meanwhile;
  private boolean hasBegun;

  WritesDuringAMerge(long seed) {
    random = new SplittableRandom(seed);
    disk = Sweeps.disk(seed);
    options = Sweeps.options(seed).tableBytes(16_000).clock(clock).build();
    store = Sweeps.open(disk, FOLDER, options);
  }

  void run() {
    writeAndFlush(10);
    History atSnapshot = history.frozen();
    try (Snapshot snapshot = store.snapshot()) {
      disk.failWhen(this::interfere);
      store.compact();
      assertThat(failures).isEmpty();
      assertThat(meanwhile.compactions()).isGreaterThan(1);
      atSnapshot.check(snapshot, false);
    }
    history.check(store, false);
  }

  private void writeAndFlush(int times) {
    for (int i = 0; i < times; i++) {
      history.write(store, random);
      store.flush();
      history.synced();
    }
  }

  private boolean interfere(Operation operation) {
    if (!hasBegun && operation.is(Kind.SYNC, ".sst")) {
      hasBegun = true;
      meanwhile = Fixtures.during(store, () -> writeAndFlush(20));
    }
    if (operation.kind().changesDisk()) {
      try (Store recovered = Sweeps.open(disk.afterPowerLoss(), FOLDER, options)) {
        history.check(recovered, true);
      } catch (RuntimeException | AssertionError e) {
        failures.add(new AssertionError("a crash before " + operation, e));
      }
    }
    return false;
  }
}
