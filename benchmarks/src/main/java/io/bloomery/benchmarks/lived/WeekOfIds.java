package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Defaults;
import java.time.Duration;

/** What does a store write and keep, when rows expire as fast as they come? */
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
    return "Random ids arrive evenly for five weeks on a moved clock, "
        + count(idsIn(WEEK))
        + " a week, and each is kept for a week. The store may catch up at the end of each day."
        + " Space is looked at every hour after the first week, also in the middle of a"
        + " compaction, and is divided by the bytes of the live keys and values. Write"
        + " amplification is the bytes of flushes and compactions over those of all rows put."
        + " The rate leaves out the pauses. "
        + ExpiringRows.CAVEAT;
  }

  @Override
  public void run(Opener opener, Figures figures) {
    MovedClock clock = new MovedClock();
    try (ScratchStore store = opener.open(Defaults.PLAIN.withClock(clock))) {
      Caller caller = new Caller(store.engine(), Data.RANDOM);
      ExpiringRows ids = new ExpiringRows(store, caller, clock, Duration.ofHours(WEEK));
      long nanos = 0;
      long largest = 0;
      long largestIdle = 0;
      for (int hour = 1; hour <= HOURS; hour++) {
        nanos += fill(hour, ids);
        if (hour > WEEK) {
          largest = Math.max(largest, store.space());
          caller.expectAbsent(idsIn(hour - WEEK) - 1);
          caller.expectPresent(idsIn(hour - WEEK));
        }
        if (hour % DAY == 0) {
          ids.pause(scale.tick());
          largestIdle = hour > WEEK ? Math.max(largestIdle, store.space()) : 0;
        }
      }
      store.awaitIdle(scale.quiet());
      double live = Data.RANDOM.bytes(idsIn(WEEK));
      double written = store.engine().upkeep().bytesWritten();
      figures.put(
          "Write amplification (target: at most 3)", written / Data.RANDOM.bytes(idsIn(HOURS)));
      figures.put("Space ÷ live rows, at the end (target: at most 2)", store.space() / live);
      figures.put("Space ÷ live rows, largest seen", Math.max(largest, largestIdle) / live);
      figures.put("Space ÷ live rows, largest after a day's pause", largestIdle / live);
      figures.written(store.engine().upkeep());
      figures.space(store.space());
      figures.rate("Ids", idsIn(HOURS), nanos);
      figures.tail("put", caller.putNanos());
      caller.expectOnly(idsIn(HOURS - WEEK), idsIn(HOURS));
    }
  }

  /** Puts the ids of an hour, counted from 1, and returns the real nanoseconds taken. */
  private long fill(int hour, ExpiringRows ids) {
    // The step divides an hour exactly, so just one week's ids are live at the end of each hour.
    Duration step = Duration.ofHours(1).dividedBy(idsAnHour());
    long start = System.nanoTime();
    for (long id = idsIn(hour - 1); id < idsIn(hour); id++) {
      ids.pass(step);
      ids.put(id);
    }
    return System.nanoTime() - start;
  }
}
