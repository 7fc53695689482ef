package io.bloomery.internal.range;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Some keys, written one below the other so that a {@link Field} of each starts in column 0.
 *
 * <p>Neighbours part either early, within the id, or late, within the field, and hardly ever just
 * before that. So count where each key parts from the one above: a field shows as a gap and then a
 * peak.
 */
final class Columns {
  /** The columns run from minus this to this. */
  private static final int WIDTH = RangeFilter.MAX_KEY_BYTES;

  private static final int GAP_BYTES = 2;
  private static final int PEAK_BYTES = 3;

  /** A field starts at most so far before its peak. */
  private static final int MAX_LEAD_BYTES = 12;

  /** Less than this part of the keys is chance. */
  private static final int CHANCE_IS_ONE_IN = 100;

  /** This part of a peak counts as few. */
  private static final int FEW_IS_ONE_IN = 8;

  private final KeyList keys;
  private final int from;
  private final int to;
  private final int[] origins;
  private final Partings all;
  private final Partings late;

  /** How many keys part from the one above, before each column. */
  private final class Partings {
    private final int[] before = new int[2 * WIDTH + PEAK_BYTES + 1];

    Partings(IntPredicate isCounted) {
      for (int i = from + 1; i < to - 1; i++) {
        before[WIDTH + keys.shared(i) - origins[i - from] + 1] += isCounted.test(i) ? 1 : 0;
      }
      for (int at = 1; at < before.length; at++) {
        before[at] += before[at - 1];
      }
    }

    int between(int first, int end) {
      return before[WIDTH + end] - before[WIDTH + first];
    }

    int inPeakAt(int column) {
      return between(column, column + PEAK_BYTES);
    }
  }

  Columns(KeyList keys, int from, int to, Field origin) {
    this.keys = keys;
    this.from = from;
    this.to = to;
    this.origins =
        IntStream.range(from, to).map(i -> Math.min(WIDTH, origin.startIn(keys.get(i)))).toArray();
    this.all = new Partings(i -> true);
    this.late = new Partings(i -> isLater(i, i - 1) || isLater(i, i + 1));
  }

  private boolean isLater(int key, int other) {
    return keys.shared(key) > keys.shared(other) + GAP_BYTES;
  }

  /** Returns the first field that shows, for keys that are flush left. */
  Field firstField() {
    for (int at = 0; at < WIDTH; at++) {
      int few = all.inPeakAt(at) / FEW_IS_ONE_IN;
      if (late.inPeakAt(at) > chance() && all.between(at - GAP_BYTES, at) <= few) {
        int peak = at;
        while (all.between(peak, peak + 1) <= few) {
          peak++;
        }
        return Field.at(afterConstantColumns(endOfId(peak), peak));
      }
    }
    return Field.NONE;
  }

  /**
   * Returns how many keys part late in the highest peak from column 0 on, or 0 if that is chance.
   */
  int evidence() {
    int most = IntStream.range(0, WIDTH).map(late::inPeakAt).max().orElseThrow();
    return most > chance() ? most : 0;
  }

  /** Goes back from the peak to the columns in which keys part early. */
  private int endOfId(int peak) {
    int few = evidence() / 4;
    Partings early = new Partings(i -> isLater(i - 1, i) || isLater(i + 1, i));
    int end = peak;
    while (end > Math.max(0, peak - MAX_LEAD_BYTES) && early.between(end - 1, peak) <= few) {
      end--;
    }
    return end;
  }

  /**
   * A user's rows may lie minutes apart, and so part late in a field that starts with the day. But
   * a field tends to follow bytes that all keys have. This finds the most of them in a row.
   */
  private int afterConstantColumns(int first, int peak) {
    int start = peak;
    for (int at = first, run = 0, longest = 1; at < peak; at++) {
      run = isConstant(at) ? run + 1 : 0;
      if (run >= longest) {
        longest = run;
        start = at + 1;
      }
    }
    return start;
  }

  /**
   * Where each id has one row, no keys part late. Then the top byte of a binary time may still
   * show, as the only constant stretch between bytes that vary.
   */
  Field afterOnlyConstantStretch() {
    int first = 0;
    while (first < WIDTH && all.between(0, first) < (to - from) / 2) {
      first++;
    }
    int[] ends =
        IntStream.range(first + 1, keys.get(from).length)
            .filter(at -> isConstant(at - 1) && !isConstant(at))
            .toArray();
    return ends.length == 1 ? Field.at(ends[0]) : Field.NONE;
  }

  private boolean isConstant(int column) {
    int changes = 0;
    for (int i = from + 1; i < to && changes <= chance(); i++) {
      changes += byteAt(i, column) == byteAt(i - 1, column) ? 0 : 1;
    }
    return changes <= chance();
  }

  private int chance() {
    return (to - from) / CHANCE_IS_ONE_IN;
  }

  private int byteAt(int index, int column) {
    int at = origins[index - from] + column;
    return at < keys.get(index).length ? keys.get(index)[at] : Integer.MAX_VALUE;
  }
}
