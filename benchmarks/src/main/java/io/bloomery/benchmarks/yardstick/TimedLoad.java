package io.bloomery.benchmarks.yardstick;

import io.bloomery.benchmarks.engine.Peer;

/**
 * Loads an empty store. The clock runs until the store is idle, so it gains nothing by putting work
 * off. The rows are then read back, untimed. Each method returns the nanoseconds for a row.
 */
public final class TimedLoad {
  /** Enough for several flushes and a compaction, so that their code is compiled too. */
  private static final int WARM_UP_ROWS = 600_000;

  private TimedLoad() {}

  /** Returns the rows of a smaller load, to run before the timed ones. */
  public static Rows warmUpFor(Rows rows) {
    return new Rows(rows.shape(), Math.min(WARM_UP_ROWS, Math.max(1, rows.count() / 3)));
  }

  public static double inRandomOrder(Peer store, Rows rows) {
    return timed(store, rows, () -> new Client(store, rows, 0).put(0, rows.count()));
  }

  /** The sorting is not timed. */
  public static double inKeyOrder(Peer store, Rows rows) {
    KeyOrder order = new KeyOrder(rows);
    Client client = new Client(store, rows, 0);
    return timed(
        store,
        rows,
        () -> {
          for (int place = 0; place < rows.count(); place++) {
            long row = order.rowAt(place);
            client.put(row, row + 1);
          }
        });
  }

  private static double timed(Peer store, Rows rows, Runnable puts) {
    long start = System.nanoTime();
    puts.run();
    store.settle();
    double nanos = (double) (System.nanoTime() - start) / rows.count();
    CheckedScan.checkAll(store, rows);
    return nanos;
  }
}
