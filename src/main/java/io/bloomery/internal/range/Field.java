package io.bloomery.internal.range;

import java.util.function.IntPredicate;

/**
 * A guess at where a later field of some keys starts, such as the time after a user's id.
 *
 * <p>Neighbours part either early, within the id, or where the time starts, and hardly ever just
 * before that. So a field shows as a gap and then a peak among the positions at which neighbours
 * part. After an id of any length, the peak is sharper when positions are counted from the end.
 *
 * @param position bytes from the start of a key, or if negative from its end; 0 for no field
 * @param peak how many keys part from the one before in the field's first bytes
 */
record Field(int position, int peak) {
  static final Field NONE = new Field(0, 0);

  private static final int GAP_BYTES = 2;
  private static final int PEAK_BYTES = 3;

  /** A field starts at most so far before its peak. */
  private static final int MAX_LEAD_BYTES = 12;

  /** At least this part of the keys must be in the peak. */
  private static final int ENOUGH_IS_ONE_IN = 100;

  /** At most this part of the peak may be in the gap. */
  private static final int GAP_IS_ONE_IN = 8;

  /** Finds the first field of the keys from {@code from} up to {@code to}. */
  static Field of(KeyList keys, int from, int to) {
    Field fromStart = new Columns(keys, from, to, false).firstField();
    Field fromEnd = new Columns(keys, from, to, true).firstField();
    return fromEnd.peak > fromStart.peak ? fromEnd : fromStart;
  }

  /** Keys written one below the other, flush left or flush right. */
  private record Columns(KeyList keys, int from, int to, boolean flushRight) {
    private static final int WIDTH = RangeFilter.MAX_KEY_BYTES;

    Field firstField() {
      int[] partBefore = countBefore(i -> true);
      int[] partLateBefore = countBefore(this::partsLate);
      int enough = 1 + (to - from) / ENOUGH_IS_ONE_IN;
      for (int at = GAP_BYTES; at < WIDTH; at++) {
        int peak = partLateBefore[at + PEAK_BYTES] - partLateBefore[at];
        int few = peak / GAP_IS_ONE_IN;
        if (peak >= enough
            && partBefore[at] - partBefore[at - GAP_BYTES] <= few
            && partLateBefore[at + 1] - partLateBefore[at] > few) {
          int lead = at;
          // It must not reach back into the id, where as many keys part as in the peak.
          while (lead > Math.max(0, at - MAX_LEAD_BYTES)
              && partBefore[at] - partBefore[lead - 1] < peak / 4) {
            lead--;
          }
          return new Field(afterConstantColumns(lead, at) - (flushRight ? WIDTH : 0), peak);
        }
      }
      return NONE;
    }

    /** Returns how many of the chosen keys part from their predecessor before each column. */
    private int[] countBefore(IntPredicate isChosen) {
      int[] counts = new int[WIDTH + PEAK_BYTES + 1];
      for (int i = from + 1; i < to - 1; i++) {
        counts[indentOf(i) + keys.shared(i) + 1] += isChosen.test(i) ? 1 : 0;
      }
      for (int at = 1; at < counts.length; at++) {
        counts[at] += counts[at - 1];
      }
      return counts;
    }

    private boolean partsLate(int index) {
      return keys.shared(index)
          > Math.min(keys.shared(index - 1), keys.shared(index + 1)) + GAP_BYTES;
    }

    /**
     * A user's rows may lie minutes apart, and so part late in a field that starts with the day.
     * But a field tends to follow bytes that all keys have, such as "/2026-".
     */
    private int afterConstantColumns(int lead, int peak) {
      int start = peak;
      for (int at = lead, run = 0, longest = 1; at < peak; at++) {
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
      return changes <= (to - from) / ENOUGH_IS_ONE_IN;
    }

    private int byteAt(int index, int column) {
      int at = column - indentOf(index);
      return at >= 0 && at < keys.get(index).length ? keys.get(index)[at] : Integer.MAX_VALUE;
    }

    private int indentOf(int index) {
      return flushRight ? WIDTH - keys.get(index).length : 0;
    }
  }

  /** Returns where the field starts in {@code key}, if that is long enough to have it. */
  int startIn(byte[] key) {
    return Math.max(0, Math.min(key.length, position < 0 ? key.length + position : position));
  }
}
