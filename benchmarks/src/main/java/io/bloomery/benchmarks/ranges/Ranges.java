package io.bloomery.benchmarks.ranges;

import static java.util.Objects.requireNonNull;

import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.BiPredicate;
import java.util.function.Supplier;

/** Ranges that all hold a row, or that all hold none. Every answer is checked. */
final class Ranges {
  private final List<byte[]> starts = new ArrayList<>();
  private final List<byte[]> ends = new ArrayList<>();
  private final boolean holdRows;

  private Ranges(boolean holdRows) {
    this.holdRows = holdRows;
  }

  static Ranges empty(int count, Supplier<KeyRange> drawn, NavigableSet<byte[]> keys) {
    Ranges ranges = new Ranges(false);
    while (ranges.size() < count) {
      KeyRange range = drawn.get();
      byte[] next = keys.ceiling(range.lowerBound());
      byte[] end = range.upperBound();
      if (end != null && (next == null || Arrays.compareUnsigned(next, end) >= 0)) {
        ranges.starts.add(range.lowerBound());
        ranges.ends.add(end);
      }
    }
    return ranges;
  }

  /** Each is the prefix of a stored key without its last byte. */
  static Ranges around(List<byte[]> keys) {
    Ranges ranges = new Ranges(true);
    for (byte[] key : keys) {
      KeyRange range = KeyRange.prefix(Arrays.copyOf(key, Math.max(1, key.length - 1)));
      ranges.starts.add(range.lowerBound());
      ranges.ends.add(requireNonNull(range.upperBound()));
    }
    return ranges;
  }

  int size() {
    return starts.size();
  }

  /** Returns a job that asks {@code hasRow} about the next range, and starts again at the end. */
  Runnable askedOf(BiPredicate<byte[], byte[]> hasRow) {
    return new Runnable() {
      private int next;

      @Override
      public void run() {
        if (hasRow.test(starts.get(next), ends.get(next)) != holdRows) {
          throw new IllegalStateException("range " + next + " got the wrong answer");
        }
        next = (next + 1) % size();
      }
    };
  }

  void askAll(BiPredicate<byte[], byte[]> hasRow) {
    Runnable ask = askedOf(hasRow);
    for (int i = 0; i < size(); i++) {
      ask.run();
    }
  }
}
