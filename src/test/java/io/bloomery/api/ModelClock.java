package io.bloomery.api;

import static io.bloomery.rig.Fixtures.hexOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.rig.ManualMachine;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;

/**
 * The time of one history, which passes, and jumps both ways. A row that is live again after a jump
 * back is either as it was or gone for good, and no older value ever takes its place.
 */
final class ModelClock {
  final ManualMachine machine = new ManualMachine();

  /** Whether the store takes this clock for the user's, or for the system's. */
  final boolean isTrusted;

  private final Instant start = machine.clock.instant();
  private Duration passed = Duration.ZERO;

  /** The latest time at which a merge may have removed what had expired. */
  private Instant believed = start;

  private Instant latest = start;
  private long rowsReturned;
  private long rowsGone;

  ModelClock(boolean isTrusted) {
    this.isTrusted = isTrusted;
  }

  long rowsReturned() {
    return rowsReturned;
  }

  long rowsGone() {
    return rowsGone;
  }

  void pass(Duration time) {
    machine.pass(time);
    passed = passed.plus(time);
    noteTime();
  }

  /**
   * Jumps by seconds or by a year, or to the true time, and has the model learn what was removed.
   */
  void jump(Random random, Store store, SortedMapModel model) {
    Duration error = Duration.between(start.plus(passed), machine.clock.instant());
    Duration step =
        random.nextBoolean() && !error.isZero()
            ? error.negated()
            : Duration.ofSeconds(random.nextInt(3) == 0 ? 365 * 86_400 : random.nextInt(1, 60))
                .multipliedBy(random.nextBoolean() || error.toDays() < 0 ? 1 : -1);
    machine.clock.advance(step);
    noteTime();
    if (step.isNegative()) {
      settle(store, model);
    }
  }

  /**
   * The system's clock is never ahead for an hour in a history, unless the history is that long.
   */
  private void noteTime() {
    Instant now = machine.clock.instant();
    latest = now.isAfter(latest) ? now : latest;
    believed = isTrusted || passed.toHours() > 0 ? latest : start.plus(passed);
  }

  private void settle(Store store, SortedMapModel model) {
    try (Snapshot snapshot = store.snapshot()) {
      for (byte[] key : model.returnedSince(latest)) {
        if (snapshot.contains(key)) {
          assertThat(hexOf(snapshot.get(key))).isEqualTo(model.get(key));
          rowsReturned++;
        } else {
          assertThat(model.expiresAt(key)).as("removed too early").isBeforeOrEqualTo(believed);
          model.delete(key);
          rowsGone++;
        }
      }
    }
  }
}
