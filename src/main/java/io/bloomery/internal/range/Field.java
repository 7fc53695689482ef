package io.bloomery.internal.range;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A guess at where a later field of some keys starts, such as the time after a user's id.
 *
 * <p>Neighbours part either early, within the id, or late, within the time, and hardly ever just
 * before that. So write the keys one below the other, and count where each parts from the one
 * above: a field shows as a gap and then a peak. After ids of many lengths, it shows only when the
 * keys are flush right.
 *
 * @param position bytes from the start of a key, or if negative from its end; 0 for no field
 * @param evidence how many keys part late in the highest peak
 */
record Field(int position, int evidence) {
  static final Field NONE = new Field(0, 0);

  private static final int GAP_BYTES = 2;
  private static final int PEAK_BYTES = 3;

  /** A field starts at most so far before its peak. */
  private static final int MAX_LEAD_BYTES = 12;

  /** Less than this part of the keys is chance. */
  private static final int CHANCE_IS_ONE_IN = 100;

  /** This part of a peak counts as few. */
  private static final int FEW_IS_ONE_IN = 8;

  /** Finds the first field of the keys from {@code from} up to {@code to}. */
  static Field of(KeyList keys, int from, int to) {
    Field fromStart = new Columns(keys, from, to, false).firstField();
    Field fromEnd = new Columns(keys, from, to, true).firstField();
    return fromEnd.evidence > fromStart.evidence ? fromEnd : fromStart;
  }

  /** Returns where the field starts in {@code key}, if that is long enough to have it. */
  int startIn(byte[] key) {
    return Math.max(0, Math.min(key.length, position < 0 ? key.length + position : position));
  }

  private record Columns(KeyList keys, int from, int to, boolean flushRight) {
    private static final int WIDTH = RangeFilter.MAX_KEY_BYTES;

    Field firstField() {
      int[] all = partingsBefore(i -> true);
      int[] late = partingsBefore(i -> isLater(i, i - 1) || isLater(i, i + 1));
      for (int at = GAP_BYTES; at < WIDTH; at++) {
        int few = inPeak(all, at) / FEW_IS_ONE_IN;
        if (inPeak(late, at) > chance() && all[at] - all[at - GAP_BYTES] <= few) {
          int peak = at;
          while (all[peak + 1] - all[peak] <= few) {
            peak++;
          }
          int evidence =
              IntStream.range(at, WIDTH).map(later -> inPeak(late, later)).max().orElseThrow();
          int start = afterConstantColumns(endOfId(peak, evidence), peak);
          return new Field(start - (flushRight ? WIDTH : 0), evidence);
        }
      }
      return NONE;
    }

    private static int inPeak(int[] partingsBefore, int column) {
      return partingsBefore[column + PEAK_BYTES] - partingsBefore[column];
    }

    /** Returns how many of the chosen keys part from the one above before each column. */
    private int[] partingsBefore(IntPredicate isChosen) {
      int[] counts = new int[WIDTH + PEAK_BYTES + 1];
      for (int i = from + 1; i < to - 1; i++) {
        counts[indentOf(i) + keys.shared(i) + 1] += isChosen.test(i) ? 1 : 0;
      }
      for (int at = 1; at < counts.length; at++) {
        counts[at] += counts[at - 1];
      }
      return counts;
    }

    private boolean isLater(int key, int other) {
      return keys.shared(key) > keys.shared(other) + GAP_BYTES;
    }

    /** Goes back from the peak to the columns in which keys part early. */
    private int endOfId(int peak, int evidence) {
      int[] early = partingsBefore(i -> isLater(i - 1, i) || isLater(i + 1, i));
      int end = peak;
      while (end > Math.max(0, peak - MAX_LEAD_BYTES)
          && early[peak] - early[end - 1] <= evidence / 4) {
        end--;
      }
      return end;
    }

    /**
     * A user's rows may lie minutes apart, and so part late in a field that starts with the day.
     * But a field tends to follow bytes that all keys have, such as "/2026-". This finds the most
     * of them.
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

    private boolean isConstant(int column) {
      int changes = 0;
      for (int i = from + 1; i < to; i++) {
        changes += byteAt(i, column) == byteAt(i - 1, column) ? 0 : 1;
      }
      return changes <= chance();
    }

    private int chance() {
      return (to - from) / CHANCE_IS_ONE_IN;
    }

    private int byteAt(int index, int column) {
      int at = column - indentOf(index);
      return at >= 0 && at < keys.get(index).length ? keys.get(index)[at] : Integer.MAX_VALUE;
    }

    private int indentOf(int index) {
      return flushRight ? WIDTH - keys.get(index).length : 0;
    }
  }
}
