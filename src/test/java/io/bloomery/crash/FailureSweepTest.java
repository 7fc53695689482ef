package io.bloomery.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.rig.Fixtures;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.SimulatedDisk.Kind;
import io.bloomery.rig.SimulatedDisk.Operation;
import io.bloomery.rig.Sweeps;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs each workload once for every operation in it, and fails that one. The workload reopens the
 * store and goes on, and meanwhile loses power. Replay one with {@code -Dbloomery.seed=N}.
 */
@ExtendWith(QuietLog.class)
class FailureSweepTest {
  private static final int FAILURES = Fixtures.LONG ? 25_000 : 1_500;
  private static final int CRASHES = 3 * FAILURES;
  private static final int CHANGES_PER_CRASH = Fixtures.LONG ? 12 : 48;
  private static final int STEPS = 30;
  private static final int STEPS_AFTER_FAILURE = 5;

  private enum Trouble {
    ONE_FAILURE,
    EVERY_CHANGE_FAILS,
    DISK_FULL
  }

  private static final List<Trouble> TROUBLES =
      List.of(Trouble.ONE_FAILURE, Trouble.EVERY_CHANGE_FAILS, Trouble.DISK_FULL);

  private final Crashes crashes = new Crashes();
  private final Set<Kind> covered = EnumSet.noneOf(Kind.class);
  private long failures;

  @Test
  void aFailureAtAnyOperationLosesNothing() {
    Sweeps.forSeeds(() -> failures >= FAILURES && crashes.count() >= CRASHES, this::sweep);

    System.out.printf(
        "failure sweep: %,d failures, and %,d crashes after them%n", failures, crashes.count());
    if (Sweeps.SEED == null) {
      assertThat(failures).isGreaterThanOrEqualTo(FAILURES);
      assertThat(crashes.count()).isGreaterThanOrEqualTo(CRASHES);
      assertThat(covered).containsAll(EnumSet.complementOf(EnumSet.of(Kind.LINK)));
    }
  }

  private void sweep(long seed) {
    int target = 0;
    while (new Trial(seed, target).run()) {
      target++;
    }
  }

  private final class Trial {
    private final Workload workload;
    private final SplittableRandom random;
    private final int target;
    private int seen;
    private Operation struck;
    private Trouble trouble;
    private boolean healed;

    Trial(long seed, int target) {
      this.workload = new Workload(seed);
      this.random = new SplittableRandom(seed << 20 | target);
      this.target = target;
      crashes.reseed(random.nextLong());
      workload.interfere(this::fails, this::heal);
    }

    /** Returns false if the workload ends before the target. */
    boolean run() {
      try {
        for (int step = 0; step < STEPS && struck == null; step++) {
          workload.step();
        }
        for (int step = 0; step < STEPS_AFTER_FAILURE && struck != null; step++) {
          workload.step();
        }
        crashes.crash(workload);
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(trouble + " at operation " + target + ", " + struck + ": " + e, e);
      }
      return struck != null;
    }

    private boolean fails(Operation operation) {
      if (seen++ == target) {
        return strike(operation);
      }
      if (struck == null || !operation.kind().changesDisk()) {
        return false;
      }
      if (random.nextInt(CHANGES_PER_CRASH) == 0) {
        try {
          crashes.crash(workload);
        } catch (RuntimeException | AssertionError e) {
          throw workload.abort("a crash before " + operation, e);
        }
      }
      return trouble == Trouble.EVERY_CHANGE_FAILS && !healed;
    }

    private boolean strike(Operation operation) {
      struck = operation;
      failures++;
      covered.add(operation.kind());
      boolean needsSpace = operation.kind() == Kind.WRITE || operation.kind() == Kind.CREATE;
      trouble = TROUBLES.get(random.nextInt(needsSpace ? 3 : 2));
      if (trouble == Trouble.DISK_FULL) {
        workload.disk().setFreeBytes(operation.kind() == Kind.WRITE ? random.nextInt(20) : 0);
      }
      return trouble != Trouble.DISK_FULL;
    }

    /** Sometimes the first attempt to reopen meets the same trouble. */
    private void heal() {
      if (random.nextInt(4) > 0) {
        healed = true;
        workload.disk().setFreeBytes(Integer.MAX_VALUE);
      }
    }
  }
}
