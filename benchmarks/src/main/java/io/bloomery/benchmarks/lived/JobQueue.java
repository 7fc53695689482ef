package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Scan;
import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.util.Arrays;

/** Does the scan for a queue's head get slower with every job that was deleted before it? */
record JobQueue(Scale scale) implements Script {
  private static final KeyRange ALL_JOBS = KeyRange.prefix(Data.prefix());
  private static final int TENTHS = 10;

  private int jobs() {
    return scale.of(200_000);
  }

  private int backlog() {
    return scale.of(10_000);
  }

  @Override
  public String method() {
    return "A job is a put at the tail, a scan of the prefix for the head, and a delete"
        + " of the head. "
        + count(jobs())
        + " jobs run with no backlog, and on another store with a backlog of "
        + count(backlog())
        + ", each after a warm-up on a store that is thrown away. A run is stopped after "
        + scale.queueLimit().toSeconds()
        + " s, and **its figures then cover only the jobs that it finished**, which flatters an"
        + " engine whose cost grows. The target for the rate is 10 times RocksDB's.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    measure(opener, 0, figures.under("No backlog"));
    measure(opener, backlog(), figures.under("Backlog"));
  }

  private void measure(Opener opener, int backlog, Figures figures) {
    try (ScratchStore warmUp = opener.open()) {
      work(
          warmUp,
          new Caller(warmUp.engine(), Data.ASCENDING),
          backlog,
          scale.queueLimit().dividedBy(10));
    }
    try (ScratchStore store = opener.open()) {
      Caller caller = new Caller(store.engine(), Data.ASCENDING);
      long[] elapsed = work(store, caller, backlog, scale.queueLimit());
      int done = elapsed.length - 1;
      int tenth = done / TENTHS;
      double first = elapsed[tenth];
      double last = elapsed[done] - elapsed[done - tenth];
      figures.put("Last tenth ÷ first tenth (target: at most 3)", last / first);
      figures.put("A job in the first tenth, µs", first / tenth / 1e3);
      figures.put("A job in the last tenth, µs", last / tenth / 1e3);
      figures.put("Jobs finished (higher is better)", done);
      figures.rate("Jobs", done, elapsed[done]);
      figures.tail("put", caller.putNanos());
      figures.written(store.engine().upkeep());
      figures.space(store.space());
      caller.expectOnly(done, (long) done + backlog);
    }
  }

  /** Returns, at each index, the nanoseconds that so many jobs took. */
  private long[] work(ScratchStore store, Caller caller, int backlog, Duration limit) {
    caller.load(backlog);
    caller.putNanos().reset();
    long[] elapsed = new long[jobs() + 1];
    int done = 0;
    long start = System.nanoTime();
    while (done < jobs() && (done < TENTHS || elapsed[done] < limit.toNanos())) {
      caller.put((long) done + backlog);
      try (Scan scan = store.engine().scan(ALL_JOBS)) {
        caller.expectNext(scan, done);
      }
      caller.delete(done);
      done++;
      elapsed[done] = System.nanoTime() - start;
    }
    return Arrays.copyOf(elapsed, done + 1);
  }
}
