package io.bloomery.internal.range;

/**
 * Turns keys into bits that sort as the keys do, with few bits for a likely byte and none for a
 * certain one. {@link KeyCodeTrainer} makes one for a set of keys. Immutable.
 *
 * <p>A byte's code depends on its context, which is a few clues: the bytes before it, nearest
 * first. For keys with fields of fixed width, the first clue is its position. The contexts form a
 * tree, in which a child knows one more clue than its parent. Each is a stretch of one array:
 *
 * <pre>
 * first child's clue | children | first byte with a code | codes | each child's place | each code
 * </pre>
 *
 * <p>The end of a key sorts before every byte. So its code is all zeros, and need not be written.
 */
final class KeyCode {
  static final int HEAD_CELLS = 4;

  /** A code has a 1 before its bits, which shows its length. This flag comes above both. */
  static final int UNSEEN = 1 << 15;

  static final int NO_CLUE = -1;

  private final char[] cells;
  private final boolean usesPosition;

  KeyCode(char[] cells, boolean usesPosition) {
    this.cells = cells;
    this.usesPosition = usesPosition;
  }

  /** Returns a clue to the byte at {@code position}, from 0 to 255, if the key has so many. */
  static int clue(byte[] key, int position, int number, boolean usesPosition) {
    int back = position - number - (usesPosition ? 0 : 1);
    return back == position ? position & 0xFF : back < 0 ? NO_CLUE : key[back] & 0xFF;
  }

  /**
   * Appends the codes of {@code key[from, to)}, and returns true.
   *
   * <p>A bound may have a byte that no key has in that context. It then sorts among the keys as the
   * next greater byte does. This writes that one, or adds one to the bits so far if there is none,
   * and returns false.
   */
  boolean encode(byte[] key, int from, int to, BitString out) {
    // Gathered in a word first, since each append would wait for the memory of the one before.
    long bits = 0;
    int count = 0;
    for (int at = from; at < to; at++) {
      int context = contextAt(key, at);
      int index = (key[at] & 0xFF) - cells[context + 2];
      if (index >= cells[context + 3]) {
        out.append(bits, count);
        out.increment();
        return false;
      }
      int cell = cells[context + HEAD_CELLS + cells[context + 1] + Math.max(0, index)];
      int code = cell & ~UNSEEN;
      int length = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(code);
      if (count + length >= Long.SIZE) {
        out.append(bits, count);
        bits = 0;
        count = 0;
      }
      bits = (bits << length) | (code - (1 << length));
      count += length;
      if (index < 0 || cell >= UNSEEN) {
        out.append(bits, count);
        return false;
      }
    }
    out.append(bits, count);
    return true;
  }

  /** Returns the deepest context that there is. The root is at 0, so 0 also means "no child". */
  private int contextAt(byte[] key, int position) {
    int context = 0;
    for (int number = 0; cells[context + 1] > 0; number++) {
      int index = clue(key, position, number, usesPosition) - cells[context];
      int child =
          index >= 0 && index < cells[context + 1] ? cells[context + HEAD_CELLS + index] : 0;
      if (child == 0) {
        break;
      }
      context = child;
    }
    return context;
  }

  long memoryBytes() {
    return (long) Character.BYTES * cells.length;
  }
}
