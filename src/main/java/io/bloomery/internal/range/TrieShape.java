package io.bloomery.internal.range;

/**
 * The head of one trie, which says how wide the parts of its nodes are. The nodes follow in
 * preorder.
 *
 * <pre>
 * leaf = 0  | the next sampleBits of its key
 * fork = 1  | edge length + 1, in Elias's gamma code | up to sampleBits of the edge
 *           | size of the 0-child, if the fork is large | 0-child | 1-child
 * jump = 11 | the next jumpSampleBits | the node that goes on where the {@link Field} starts
 * </pre>
 *
 * <p>Keys such as words often end soon after they part. Their trie has short leaves too: a 01, and
 * the last {@link #SHORT_LEAF_BITS} of a code. Its other leaves start with 00.
 *
 * <p>In a trie that has jumps, a fork starts with 10. A fork is large if it takes over {@link
 * #SMALL_BITS} with its children. A search passes over a smaller child by reading through it.
 *
 * @param skippedBytes the codes leave out this start of the keys, which the trie's bounds share
 */
record TrieShape(int skippedBytes, int sampleBits, boolean hasJumps, boolean hasShortLeaves) {
  static final int SMALL_BITS = 192;

  /** A jump passes over at least so many bits, and its sample lies within those. */
  static final int MIN_JUMP_BITS = 6;

  static final int SHORT_LEAF_BITS = 4;

  private static final int POSITION_BITS = 10;
  private static final int WIDTH_BITS = 5;
  static final int HEAD_BITS = POSITION_BITS + WIDTH_BITS + 2;

  static TrieShape read(BitString in, int at) {
    return new TrieShape(
        (int) in.get(at, POSITION_BITS),
        (int) in.get(at + POSITION_BITS, WIDTH_BITS),
        in.get(at + POSITION_BITS + WIDTH_BITS, 1) == 1,
        in.get(at + POSITION_BITS + WIDTH_BITS + 1, 1) == 1);
  }

  void writeTo(BitString out) {
    out.append(skippedBytes, POSITION_BITS);
    out.append(sampleBits, WIDTH_BITS);
    out.append(hasJumps ? 1 : 0, 1);
    out.append(hasShortLeaves ? 1 : 0, 1);
  }

  /** A jump needs fewer than a leaf, since a range must get past the node after it too. */
  int jumpSampleBits() {
    return Math.min(MIN_JUMP_BITS, (sampleBits + 1) / 2);
  }

  int leafMarkBits() {
    return hasShortLeaves ? 2 : 1;
  }

  int leafSampleBits(boolean isShort) {
    return isShort ? SHORT_LEAF_BITS : sampleBits;
  }

  int jumpNodeBits() {
    return 2 + jumpSampleBits();
  }

  int forkMarkBits() {
    return hasJumps ? 2 : 1;
  }

  /** Returns the bits of a fork before the size of its 0-child. */
  int forkHeadBits(int edgeLength) {
    return forkMarkBits() + gammaBits(edgeLength + 1) + Math.min(edgeLength, sampleBits);
  }

  /** Returns the bits in which a fork of so many says how large its 0-child is. */
  static int childSizeBits(int forkBits) {
    return forkBits > SMALL_BITS ? widthOf(forkBits) : 0;
  }

  /** The gamma code is a number after one zero for each of its bits but the first. */
  static int gammaBits(int number) {
    return 2 * widthOf(number) - 1;
  }

  static int widthOf(int number) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(number);
  }
}
