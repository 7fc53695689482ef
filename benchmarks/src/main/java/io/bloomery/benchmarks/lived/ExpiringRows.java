package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.engine.Engine;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;

/**
 * Puts rows that all have one lifetime. Where the engine cannot let a row expire, this deletes it
 * when its time has come, as an application would have to. RocksDB has no expiry for a single key,
 * and its TtlDB reads the real clock. The list of due rows is kept in memory, so it adds no bytes
 * to RocksDB's.
 */
final class ExpiringRows {
  private record Due(long row, Instant time) {}

  private final ScratchStore store;
  private final Caller caller;
  private final MovedClock clock;
  private final Duration lifetime;
  private final Optional<Engine.ExpiringPut> expiring;
  private final Queue<Due> toDelete = new ArrayDeque<>();

  ExpiringRows(ScratchStore store, Caller caller, MovedClock clock, Duration lifetime) {
    this.store = store;
    this.caller = caller;
    this.clock = clock;
    this.lifetime = lifetime;
    this.expiring = store.engine().expiringPut();
  }

  void put(long row) {
    if (expiring.isPresent()) {
      caller.put(row, expiring.get(), lifetime);
    } else {
      caller.put(row);
      toDelete.add(new Due(row, clock.instant().plus(lifetime)));
    }
  }

  /** Moves the clock. Rows whose lifetime has passed are absent afterwards. */
  void pass(Duration time) {
    clock.advance(time);
    while (!toDelete.isEmpty() && !toDelete.element().time().isAfter(clock.instant())) {
      caller.delete(toDelete.remove().row());
    }
  }

  /** Lets the store catch up. Only one that watches the clock needs a tick to notice it. */
  void pause(Duration tick) {
    store.awaitIdle(expiring.isPresent() ? tick : Duration.ZERO);
  }
}
