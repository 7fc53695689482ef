package io.bloomery.crash;

import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.rig.Sweeps;
import io.bloomery.stats.Stats;
import java.util.List;

/**
 * One {@link ShortLife} up to an error, and the checks after it. It is public and made of the JDK's
 * types, because it is called from another class loader.
 */
public final class ErrorTrial {
  /** Longer than a job rests after the failures of one step. */
  private static final int TICKS = 4;

  /** Enough overwrites to make a merge due. */
  private static final int FLUSHES = 5;

  private final ShortLife life;

  private ErrorTrial(boolean isSynced) {
    life = new ShortLife(isSynced);
  }

  /** Returns the life and the checks. Each is for a thread of its own, as locks are reentrant. */
  public static List<Runnable> halves(boolean isSynced) {
    ErrorTrial trial = new ErrorTrial(isSynced);
    return List.of(trial::liveUntilStruck, trial::check);
  }

  private void liveUntilStruck() {
    for (Runnable step : life.steps()) {
      try {
        FailingHeap.during(step);
      } catch (RuntimeException | OutOfMemoryError e) {
        if (!comesFromTheStrike(e)) {
          throw e;
        }
      }
      if (FailingHeap.thrown() != null) {
        return;
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // It must be that very error.
  private static boolean comesFromTheStrike(Throwable e) {
    return e != null && (e == FailingHeap.thrown() || comesFromTheStrike(e.getCause()));
  }

  private void check() {
    life.disk.heal();
    if (life.store() != null) {
      life.read();
      if (hasEndedWrites()) {
        checkEveryWriteIsRefused();
      } else {
        checkBackgroundWorkResumes();
        List.<Runnable>of(life::write, life::sync, life::flush, life::compact, life::read)
            .forEach(Runnable::run);
      }
      life.close();
    }
    assertThat(life.isTicking()).as("a timer outlives its store").isFalse();
    try (Store survivor = Sweeps.open(life.disk.afterPowerLoss(), FOLDER, life.options)) {
      life.history().check(survivor, true);
    }
    life.open(); // Throws if the folder is still locked.
    life.history().check(life.store(), false);
    life.close();
  }

  private boolean hasEndedWrites() {
    try {
      life.store().sync();
      return false;
    } catch (WritesRefusedException e) {
      assertThat(e.needsReopen()).isTrue();
      assertThat(comesFromTheStrike(e)).as("refused for the error: %s", e).isTrue();
      return true;
    }
  }

  private void checkEveryWriteIsRefused() {
    for (Runnable call : List.<Runnable>of(life::write, life::flush, life::compact)) {
      assertThatThrownBy(call::run).isInstanceOf(WritesRefusedException.class);
    }
  }

  /** Work runs on the thread that starts it, so any that is still due belongs to a stuck job. */
  private void checkBackgroundWorkResumes() {
    assertThat(life.isTicking()).as("the timer goes on").isTrue();
    Stats before = life.store().stats();
    for (int tick = 0; tick < TICKS; tick++) {
      life.tick();
    }
    for (int put = 0; put <= FLUSHES; put++) {
      life.put(put % 2, (int) life.options.memtableBytes(), null);
    }
    life.tick();
    life.tick();
    Stats after = life.store().stats();
    assertThat(after.backgroundWorkPending()).as("work is due, and nothing starts it").isFalse();
    assertThat(after.writeFailure()).isEmpty();
    Stats since = after.minus(before);
    assertThat(since.backgroundFailures()).as("new failures").isZero();
    assertThat(since.compactions()).as("merges").isPositive();
  }
}
