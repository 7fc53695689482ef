package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Scan;
import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.util.Arrays;

/**
 * Does the scan for a queue's head get slower with every job that was deleted before it? A job is a
 * put at the tail, a scan of the prefix for the head, and a delete of the head. A queue that is
 * stopped at its time limit counts only the jobs that it finished, which flatters an engine whose
 * cost grows.
 */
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
    return "Does a queue stay fast? "
        + count(jobs())
        + " jobs are put, found by a scan and deleted,"
        + " behind "
        + count(backlog())
        + " others. A queue is stopped after "
        + scale.queueLimit().toSeconds()
        + " s, finished or not.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    try (ScratchStore warmUp = opener.open()) {
      work(warmUp, new Caller(warmUp.engine(), Data.ASCENDING), scale.queueLimit().dividedBy(10));
    }
    try (ScratchStore store = opener.open()) {
      Caller caller = new Caller(store.engine(), Data.ASCENDING);
      long[] elapsed = work(store, caller, scale.queueLimit());
      int done = elapsed.length - 1;
      int tenth = done / TENTHS;
      double first = elapsed[tenth];
      double last = elapsed[done] - elapsed[done - tenth];
      figures.put("Queue: a job in the first tenth, µs", first / tenth / 1e3);
      figures.put("Queue: a job in the last tenth, µs", last / tenth / 1e3);
      figures.longestPut("Queue", caller.putNanos());
      figures.put("Queue: tables written, MB", store.engine().tableBytesWritten() / 1e6);
      caller.expectOnly(done, (long) done + backlog());
    }
  }

  /** Returns, at each index, the nanoseconds that so many jobs took. */
  private long[] work(ScratchStore store, Caller caller, Duration limit) {
    int backlog = backlog();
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
