package io.bloomery.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.error.StoreException;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.SimulatedDisk.Kind;
import io.bloomery.rig.SimulatedDisk.Operation;
import io.bloomery.rig.Sweeps;
import io.bloomery.rig.WorkSeen;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Replay one workload with {@code -Dbloomery.seed=N}. */
@ExtendWith(QuietLog.class)
class CrashSweepTest {
  private static final int CRASHES = Fixtures.LONG ? 900_000 : 25_000;
  private static final int STEPS = 80;

  private final Crashes crashes = new Crashes();
  private final WorkSeen work = new WorkSeen();
  private final Set<Kind> covered = EnumSet.noneOf(Kind.class);

  @Test
  void aCrashAtAnyOperationLeavesWholeBatchesAndEverySyncedWrite() {
    Sweeps.forSeeds(this::isEnough, this::sweep);

    System.out.printf(
        "crash sweep: %,d crashes, %,d of them while recovering from another; under snapshots: %s%n",
        crashes.count(), crashes.duringRecovery(), work);
    if (Sweeps.SEED == null) {
      assertThat(crashes.count()).isGreaterThanOrEqualTo(CRASHES);
      assertThat(crashes.duringRecovery()).isGreaterThan(CRASHES / 10);
      assertThat(covered).containsAll(EnumSet.range(Kind.CREATE, Kind.SYNC_DIRECTORY));
      assertThat(work.kinds()).containsAll(WorkSeen.EVERY_KIND);
    }
  }

  /** Goes on for a while if a rare kind of merge has not been reached. */
  private boolean isEnough() {
    return crashes.count() >= (work.kinds().containsAll(WorkSeen.EVERY_KIND) ? 1L : 4L) * CRASHES;
  }

  private void sweep(long seed) {
    Workload workload = new Workload(seed);
    crashes.reseed(seed);
    workload.reportTo(work);
    if (seed % 3 == 1) {
      workload.startWithRareShapes();
    }
    workload.interfere(operation -> crashBefore(operation, workload), () -> {});
    for (int step = 0; step < STEPS; step++) {
      workload.step();
    }
    crashes.crash(workload);
  }

  private boolean crashBefore(Operation operation, Workload workload) {
    if (operation.kind().changesDisk()) {
      covered.add(operation.kind());
      try {
        crashes.crash(workload);
      } catch (RuntimeException | AssertionError e) {
        throw workload.abort("a crash before " + operation, e);
      }
    }
    return false;
  }

  /** On one thread, the only way to have two merges at once is to write from inside the first. */
  @Test
  void aCrashWhileTwoMergesRunLosesNothingEither() {
    Sweeps.forSeeds(4, seed -> new WritesDuringAMerge(seed).run());
  }

  /**
   * Each flush that fails leaves a memtable frozen, with a log of its own that no sync has reached.
   */
  @Test
  void aCrashWithSeveralFrozenMemtablesLosesNothingEither() {
    Sweeps.forSeeds(
        14,
        seed -> {
          ManualClock clock = new ManualClock();
          History history = new History(clock);
          SimulatedDisk disk = Sweeps.disk(seed);
          Options options = Sweeps.options(seed).memtableBytes(1 << 20).clock(clock).build();
          Store store = Sweeps.open(disk, Sweeps.FOLDER, options);
          AtomicBoolean tablesFail = new AtomicBoolean(true);
          List<Throwable> failures = new ArrayList<>();
          disk.failWhen(
              operation -> {
                if (operation.kind().changesDisk()) {
                  try (Store recovered =
                      Sweeps.open(disk.afterPowerLoss(), Sweeps.FOLDER, options)) {
                    history.check(recovered, true);
                  } catch (RuntimeException | AssertionError e) {
                    failures.add(new AssertionError("a crash before " + operation, e));
                  }
                }
                return tablesFail.get() && operation.is(Kind.CREATE, ".sst");
              });
          for (int frozen = 0; frozen < 3; frozen++) {
            history.put(store, frozen, 100, null);
            history.put(store, 5, 100, null);
            assertThatThrownBy(store::flush).isInstanceOf(StoreException.class);
          }
          history.put(store, 5, 100, null);
          assertThat(DiskScenario.files(disk, ".log")).hasSize(4);
          if (seed % 2 == 0) {
            store.sync();
            history.synced();
          }
          tablesFail.set(false);
          store.flush();
          history.synced();
          store.close();
          assertThat(failures).isEmpty();
        });
  }

  @Test
  void aSeedDecidesEveryOperation() {
    for (long seed = 0; seed < 8; seed++) {
      assertThat(trace(seed)).hasSizeGreaterThan(STEPS).isEqualTo(trace(seed));
    }
  }

  private static List<String> trace(long seed) {
    List<String> trace = new ArrayList<>();
    Workload workload = new Workload(seed);
    workload.interfere(
        operation -> !trace.add(operation.toString().replaceAll("\\w+\\.partial", "")), () -> {});
    for (int step = 0; step < STEPS; step++) {
      workload.step();
    }
    return trace;
  }
}
