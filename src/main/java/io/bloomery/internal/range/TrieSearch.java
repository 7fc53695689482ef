package io.bloomery.internal.range;

import static io.bloomery.internal.range.BitString.top;

import io.bloomery.internal.base.Bytes;

/**
 * Asks one trie about one range. The codes of the range's keys lie from {@link #low} through {@link
 * #high}, and the search follows those two down the trie. A subtree that sorts outside them has no
 * such key. One that sorts strictly between them has.
 */
final class TrieSearch {
  // What the path so far equals. It is strictly between the two if it equals neither.
  private static final int BETWEEN = 0;
  private static final int ON_LOW = 1;
  private static final int ON_HIGH = 2;
  private static final int ON_BOTH = ON_LOW | ON_HIGH;
  private static final int OUTSIDE = 4;

  private final BitString trie;
  private final TrieShape shape;
  private final KeyCode code;
  private final Field field;
  private final byte[] from;
  private final BitString low = newCode();
  private BitString high = low;

  /** What the two bounds have in common, in bytes and in the bits of those bytes. */
  private int sharedBytes;

  private int bitsOfSharedBytes;

  /** The first bit in which the two codes differ. */
  private int partsAt;

  private TrieSearch(BitString trie, TrieShape shape, KeyCode code, Field field, byte[] from) {
    this.trie = trie;
    this.shape = shape;
    this.code = code;
    this.field = field;
    this.from = from;
  }

  /** Every code starts with a 0, so that there is always room to add one to it. */
  static BitString newCode() {
    BitString code = new BitString();
    code.append(0, 1);
    return code;
  }

  /** The range must lie within the bounds of the trie, which is {@code tries[start, end)}. */
  static boolean mayHoldKey(
      BitString tries, int start, int end, KeyCode code, Field field, byte[] from, byte[] until) {
    TrieSearch search = new TrieSearch(tries, TrieShape.read(tries, start), code, field, from);
    return search.encodeBounds(until)
        && search.descend(start + TrieShape.HEAD_BITS, end, 0, ON_BOTH);
  }

  /** Returns false if the codes alone show that the range is empty. */
  private boolean encodeBounds(byte[] until) {
    sharedBytes = Bytes.sharedLength(from, until);
    if (!code.encode(from, shape.skippedBytes(), sharedBytes, low)) {
      return false;
    }
    bitsOfSharedBytes = low.length();
    high = low.copy();
    code.encode(from, sharedBytes, from.length, low);
    code.encode(until, sharedBytes, until.length, high);
    if (!low.isBelow(high)) {
      return false;
    }
    high.stepDown();
    partsAt = low.mismatch(high);
    return true;
  }

  /**
   * Searches the subtree at bit {@code at} of the trie, whose edge starts at {@code depth}.
   *
   * @param end where the subtree ends, or one around it if that is small too
   */
  private boolean descend(int at, int end, int depth, int path) {
    while (path != BETWEEN && path != OUTSIDE) {
      long node = trie.peek(at);
      if (node >= 0) {
        // Zeros follow a short leaf's bits.
        long sample = (node << shape.leafMarkBits()) & (-1L << (Long.SIZE - storedBitsOf(node)));
        return follow(sample, shape.sampleBits(), depth, path) != OUTSIDE;
      }
      if (isJump(node)) {
        int target = field.startIn(from);
        path = follow(node << 2, shape.jumpSampleBits(), depth, path);
        path = crossBlind(path, target <= sharedBytes);
        depth = path == ON_BOTH ? bitOf(target) : depth;
        at += shape.jumpNodeBits();
        continue;
      }
      int length = edgeLength(node);
      int head = shape.forkHeadBits(length);
      int sampled = Math.min(length, shape.sampleBits());
      long sample = node << (head - sampled);
      int sizeBits = TrieShape.childSizeBits(end - at);
      int zero = at + head + sizeBits;
      int zeroEnd = sizeBits > 0 ? zero + (int) top(node << head, sizeBits) : end;
      boolean goesToOne;
      if (path == ON_BOTH && depth + length < partsAt) {
        // Most forks come before the bounds part, and one of them is enough to choose the child.
        if (top(sample ^ low.peek(depth), sampled) != 0) {
          return false;
        }
        goesToOne = low.peek(depth + length) < 0;
      } else {
        path = follow(sample, sampled, depth, path);
        if (length > sampled) {
          path = crossBlind(path, depth + length <= partsAt);
        }
        int toZero = follow(0, 1, depth + length, path);
        int toOne = follow(-1, 1, depth + length, path);
        goesToOne = toOne != OUTSIDE;
        if (goesToOne && descend(zero, zeroEnd, depth + length + 1, toZero)) {
          return true;
        }
        path = goesToOne ? toOne : toZero;
      }
      depth += length + 1;
      at = !goesToOne ? zero : sizeBits > 0 ? zeroEnd : endOf(zero);
      end = goesToOne ? end : zeroEnd;
    }
    return path == BETWEEN;
  }

  /**
   * Passes bits that the trie does not have. If the bounds agree on them, so does every key of the
   * range, and a subtree with such a key has just those bits. Otherwise nothing can be ruled out.
   */
  private static int crossBlind(int path, boolean boundsAgree) {
    return path == OUTSIDE || (path == ON_BOTH && boundsAgree) ? path : BETWEEN;
  }

  /** Returns where a byte that both bounds share starts in the code of any key between them. */
  private int bitOf(int position) {
    BitString rest = new BitString();
    code.encode(from, position, sharedBytes, rest);
    return bitsOfSharedBytes - rest.length();
  }

  /** Returns how the path stands after the top {@code count} of these bits, at {@code depth}. */
  private int follow(long bits, int count, int depth, int path) {
    long own = top(bits, count);
    long lowest = (path & ON_LOW) == 0 ? -1 : low.get(depth, count);
    long highest = (path & ON_HIGH) == 0 ? Long.MAX_VALUE : high.get(depth, count);
    if (path == OUTSIDE || own < lowest || own > highest) {
      return OUTSIDE;
    }
    return (own == lowest ? ON_LOW : 0) | (own == highest ? ON_HIGH : 0);
  }

  /** Reads through the small subtree at {@code start}. */
  private int endOf(int start) {
    int at = start;
    for (int open = 1; open > 0; ) {
      long node = trie.peek(at);
      if (node >= 0) {
        at += shape.leafMarkBits() + storedBitsOf(node);
        open--;
      } else if (isJump(node)) {
        at += shape.jumpNodeBits();
      } else {
        at += shape.forkHeadBits(edgeLength(node));
        open++;
      }
    }
    return at;
  }

  private int storedBitsOf(long leaf) {
    return shape.leafSampleBits(shape.hasShortLeaves() && top(leaf, 2) == 0b01);
  }

  private boolean isJump(long node) {
    return shape.hasJumps() && top(node, 2) == 0b11;
  }

  private int edgeLength(long fork) {
    long gamma = fork << shape.forkMarkBits();
    return (int) top(gamma, 2 * Long.numberOfLeadingZeros(gamma) + 1) - 1;
  }
}
