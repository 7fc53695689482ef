package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Defaults;
import java.time.Duration;

/**
 * What does a store write and keep, when rows expire as fast as they come? Random ids arrive evenly
 * on a clock that this class moves, and the store may catch up at the end of each day. Space is
 * looked at every hour after the first week, also in the middle of a compaction.
 */
record WeekOfIds(Scale scale) implements Script {
  private static final int DAY = 24;
  private static final int WEEK = 7 * DAY;
  private static final int HOURS = 5 * WEEK;

  private int idsAnHour() {
    return scale.of(4_000);
  }

  private long idsIn(int hours) {
    return (long) hours * idsAnHour();
  }

  @Override
  public String method() {
    return "What do expiring ids cost? For five simulated weeks, "
        + count(idsIn(WEEK))
        + " ids arrive a week, and each lives for one."
        + " RocksDB cannot expire single keys, so it gets deletes.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    MovedClock clock = new MovedClock();
    try (ScratchStore store = opener.open(new Defaults(clock))) {
      Caller caller = new Caller(store.engine(), Data.RANDOM);
      ExpiringRows ids = new ExpiringRows(store, caller, clock, Duration.ofHours(WEEK));
      long largest = 0;
      for (int hour = 1; hour <= HOURS; hour++) {
        fill(hour, ids);
        if (hour > WEEK) {
          largest = Math.max(largest, store.space());
          caller.expectAbsent(idsIn(hour - WEEK) - 1);
          caller.expectPresent(idsIn(hour - WEEK));
        }
        if (hour % DAY == 0) {
          ids.pause(scale.tick());
          largest = hour > WEEK ? Math.max(largest, store.space()) : 0;
        }
      }
      store.awaitIdle(scale.quiet());
      double live = Data.RANDOM.bytes(idsIn(WEEK));
      double written = store.engine().tableBytesWritten();
      figures.put("Expiry: tables written ÷ bytes put", written / Data.RANDOM.bytes(idsIn(HOURS)));
      figures.put("Expiry: peak space ÷ live bytes", largest / live);
      figures.longestPut("Expiry", caller.putNanos());
      caller.expectOnly(idsIn(HOURS - WEEK), idsIn(HOURS));
    }
  }

  /** Puts the ids of an hour, counted from 1. */
  private void fill(int hour, ExpiringRows ids) {
    // The step divides an hour exactly, so just one week's ids are live at the end of each hour.
    Duration step = Duration.ofHours(1).dividedBy(idsAnHour());
    for (long id = idsIn(hour - 1); id < idsIn(hour); id++) {
      ids.pass(step);
      ids.put(id);
    }
  }
}
