package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Defaults;
import io.bloomery.benchmarks.engine.Upkeep;
import java.time.Duration;

/** How much of a large store is rewritten because a few small rows expire? */
record ShortLivedRows(Scale scale) implements Script {
  private static final Duration LIFETIME = Duration.ofMinutes(1);
  private static final Duration INTERVAL = Duration.ofHours(1);

  private int settled() {
    return scale.of(700_000);
  }

  private int shortLived() {
    // Each may cost a second of waiting, so a small form has just one row of each kind.
    return Math.max(2, 40 / scale.divisor());
  }

  @Override
  public String method() {
    return count(settled())
        + " rows with random keys are loaded, flushed and left to settle. Then "
        + shortLived()
        + " rows are put, one an hour on a moved clock, each to live for a minute. Every second"
        + " one is flushed first, and the others expire in the memtable. The store may catch up"
        + " after each. Bytes written are counted from the first of these rows. "
        + ExpiringRows.CAVEAT;
  }

  @Override
  public void run(Opener opener, Figures figures) {
    MovedClock clock = new MovedClock();
    try (ScratchStore store = opener.open(Defaults.PLAIN.withClock(clock))) {
      Caller caller = new Caller(store.engine(), Data.RANDOM);
      caller.load(settled());
      store.settle(scale.quiet());
      Upkeep before = store.engine().upkeep();
      ExpiringRows rows = new ExpiringRows(store, caller, clock, LIFETIME);
      for (int i = 0; i < shortLived(); i++) {
        int row = settled() + i;
        rows.put(row);
        if (i % 2 == 1) {
          store.settle(Duration.ZERO);
        }
        caller.expectPresent(row);
        rows.pass(INTERVAL);
        rows.pause(scale.tick());
        caller.expectAbsent(row);
      }
      store.awaitIdle(scale.quiet());
      Upkeep upkeep = store.engine().upkeep().minus(before);
      figures.megabytes(
          "Written by flushes and compactions, MB (target: at most 5)", upkeep.bytesWritten());
      figures.megabytes("Of that, by compactions, MB", upkeep.compactionBytes());
      figures.space(store.space());
      caller.expectOnly(0, settled());
    }
  }
}
