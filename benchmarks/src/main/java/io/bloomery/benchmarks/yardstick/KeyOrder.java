package io.bloomery.benchmarks.yardstick;

import io.bloomery.benchmarks.engine.Scan;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.LongStream;

/** The rows in the order of their keys, so that a short scan can be checked for a skipped row. */
public final class KeyOrder {
  public static final int ROWS_PER_SEEK = 20;

  private final Rows rows;
  private final long[] ids;

  public KeyOrder(Rows rows) {
    this.rows = rows;
    // With the top bit flipped, ids sort as their keys do.
    this.ids =
        LongStream.range(0, rows.count())
            .map(row -> Rows.id(row) ^ Long.MIN_VALUE)
            .sorted()
            .map(flipped -> flipped ^ Long.MIN_VALUE)
            .toArray();
  }

  /** Returns the number of the row at this place, counted from the least key. */
  public long rowAt(int place) {
    return Rows.row(ids[place]);
  }

  /**
   * Returns one thread's call that seeks to a random row, and reads {@link #ROWS_PER_SEEK} keys and
   * values from there. It throws {@link IllegalStateException} unless they are exactly the next
   * rows.
   */
  public Runnable seeks(Function<byte[], Scan> seek) {
    SplittableRandom random = new SplittableRandom(1);
    byte[] from = new byte[Rows.KEY_BYTES];
    byte[] keyBuffer = new byte[Rows.KEY_BYTES];
    byte[] valueBuffer = new byte[Rows.VALUE_BYTES];
    return () -> {
      int first = random.nextInt(ids.length - ROWS_PER_SEEK + 1);
      try (Scan scan = seek.apply(rows.key(rowAt(first), from))) {
        for (int place = first; place < first + ROWS_PER_SEEK; place++) {
          if (!scan.next()
              || !isKeyAt(place, scan.key(keyBuffer))
              || !Rows.isValue(ids[place], scan.value(valueBuffer))) {
            throw new IllegalStateException("a seek did not give row " + rowAt(place));
          }
        }
      }
    };
  }

  private boolean isKeyAt(int place, byte[] key) {
    return rows.idIn(key) == ids[place] && rows.isKey(key);
  }
}
