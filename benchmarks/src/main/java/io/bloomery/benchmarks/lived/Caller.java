package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Scan;
import io.bloomery.benchmarks.yardstick.Rows;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.LongPredicate;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * One thread's calls to an engine, by row number. It checks every answer, and times each put apart
 * from the making and checking of its row.
 */
final class Caller {
  private static final long LONGEST_NANOS = Duration.ofHours(1).toNanos();
  private static final int DIGITS = 3;

  private final Engine engine;
  private final Data data;
  private final byte[] key = new byte[Rows.KEY_BYTES];
  private final byte[] value;
  private final byte[] foundKey = new byte[Rows.KEY_BYTES];
  private final byte[] foundValue;
  private final Histogram puts = new Histogram(LONGEST_NANOS, DIGITS);

  Caller(Engine engine, Data data) {
    this.engine = engine;
    this.data = data;
    this.value = new byte[data.valueBytes()];
    this.foundValue = new byte[data.valueBytes()];
  }

  Histogram putNanos() {
    return puts;
  }

  /** Puts the rows from 0 up to, but without, {@code rows}. */
  void load(int rows) {
    for (int row = 0; row < rows; row++) {
      put(row);
    }
  }

  void put(long row) {
    data.key(row, key);
    data.value(row, value);
    long start = System.nanoTime();
    engine.put(key, value);
    puts.recordValue(System.nanoTime() - start);
  }

  void put(long row, Engine.ExpiringPut expiring, Duration lifetime) {
    data.key(row, key);
    data.value(row, value);
    long start = System.nanoTime();
    expiring.put(key, value, lifetime);
    puts.recordValue(System.nanoTime() - start);
  }

  void delete(long row) {
    engine.delete(data.key(row, key));
  }

  void expectPresent(long row) {
    check(
        Arrays.equals(get(row), data.value(row, value)), row, "is missing or has the wrong value");
  }

  void expectAbsent(long row) {
    check(get(row) == null, row, "should be gone");
  }

  private byte @Nullable [] get(long row) {
    return engine.get(data.key(row, key), foundValue);
  }

  /** Moves the scan on, which must bring it to this row. */
  void expectNext(Scan scan, long row) {
    check(scan.next(), row, "is missing from a scan");
    expectAt(scan, row);
  }

  private void expectAt(Scan scan, long row) {
    check(
        Arrays.equals(scan.key(foundKey), data.key(row, key)),
        row,
        "is not where a scan should find it");
    check(
        Arrays.equals(scan.value(foundValue), data.value(row, value)),
        row,
        "has the wrong value in a scan");
  }

  /** Scans the store, which must hold just the rows from {@code from} up to {@code to}. */
  void expectOnly(long from, long to) {
    expectOnly(to - from, row -> row >= from && row < to);
  }

  /** Scans the store, which must hold just the {@code count} rows that are {@code live}. */
  void expectOnly(long count, LongPredicate live) {
    byte[] previous = new byte[Rows.KEY_BYTES];
    long found = 0;
    try (Scan scan = engine.scan()) {
      for (; scan.next(); found++) {
        long row = data.rowOf(scan.key(foundKey));
        check(live.test(row), row, "should be gone from a scan");
        expectAt(scan, row);
        check(found == 0 || Arrays.compareUnsigned(previous, key) < 0, row, "is out of order");
        data.key(row, previous);
      }
    }
    if (found != count) {
      throw new IllegalStateException("a scan found " + found + " rows, and not " + count);
    }
  }

  private static void check(boolean holds, long row, String fault) {
    if (!holds) {
      throw new IllegalStateException("row " + row + " " + fault);
    }
  }
}
