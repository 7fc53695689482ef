package io.bloomery.internal.range;

/**
 * The head of one trie, which says how wide the parts of its nodes are. The nodes follow in
 * preorder.
 *
 * <pre>
 * leaf = 0  | the next sampleBits of its key
 * fork = 1  | edge length + 1, in Elias's gamma code | up to sampleBits of the edge
 *           | size of the 0-child, if the fork is large | 0-child | 1-child
 * jump = 11 | the next jumpSampleBits | a byte position - jumpBase | the node that goes on there
 * </pre>
 *
 * <p>In a trie that may have jumps, a fork starts with 10. A fork is large if it takes over {@link
 * #SMALL_BITS} with its children. A search passes over a smaller child by reading through it.
 *
 * @param skippedBytes the codes leave out this start of the keys, which the trie's bounds share
 * @param jumpBase the first byte that a jump may lead to, or 0 in a trie without jumps
 */
record TrieShape(int skippedBytes, int sampleBits, int jumpBits, int jumpBase) {
  static final int SMALL_BITS = 192;

  /** A jump passes over at least so many bits, and its sample lies within those. */
  static final int MIN_JUMP_BITS = 6;

  private static final int POSITION_BITS = 10;
  private static final int WIDTH_BITS = 4;
  static final int HEAD_BITS = 2 * (POSITION_BITS + WIDTH_BITS);

  static TrieShape read(BitString in, int at) {
    return new TrieShape(
        (int) in.get(at, POSITION_BITS),
        (int) in.get(at + POSITION_BITS, WIDTH_BITS),
        (int) in.get(at + POSITION_BITS + WIDTH_BITS, WIDTH_BITS),
        (int) in.get(at + POSITION_BITS + 2 * WIDTH_BITS, POSITION_BITS));
  }

  void writeTo(BitString out) {
    out.append(skippedBytes, POSITION_BITS);
    out.append(sampleBits, WIDTH_BITS);
    out.append(jumpBits, WIDTH_BITS);
    out.append(jumpBase, POSITION_BITS);
  }

  /** A jump needs fewer than a leaf, since a range must get past the node after it too. */
  int jumpSampleBits() {
    return Math.min(MIN_JUMP_BITS, sampleBits - sampleBits / 3);
  }

  int jumpNodeBits() {
    return 2 + jumpSampleBits() + jumpBits;
  }

  int forkMarkBits() {
    return jumpBase == 0 ? 1 : 2;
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
