package io.bloomery.internal.range;

import org.jspecify.annotations.Nullable;

/** Measures and writes the trie of one group of keys, as {@link TrieShape} lays it out. */
final class TrieWriter {
  /**
   * A key's code, and the bit of it at which its {@link Field} starts. Without one, that is its
   * first.
   */
  private record Key(BitString code, int fieldBit) {}

  /** What some keys share, from bit {@code start} up to {@code end}. A leaf's edge has no end. */
  private static final class Node {
    final Key key;
    final int start;
    final int end;
    @Nullable Node zero;
    @Nullable Node one;

    /** What this takes with its children, in the shape that was measured last. */
    int bits;

    Node(Key key, int start, int end) {
      this.key = key;
      this.start = start;
      this.end = end;
    }
  }

  private static final int MAX_SAMPLE_BITS = 14;

  /** A search reads a fork with one word, so this cannot be much more. */
  private static final int MAX_SAMPLE_BITS_OF_WORDS = 20;

  private static final int SHORT_LEAVES_PAY_AT_ONE_IN = 5;

  private final int skippedBytes;
  private final Key[] keys;

  /** For each code, how many bits it shares with the one before. */
  private final int[] sharedBits;

  private final Node root;
  private boolean hasJumps;
  private int shortLeaves;

  TrieWriter(KeyList all, int from, int to, int skippedBytes, KeyCode code, Field field) {
    this.skippedBytes = skippedBytes;
    keys = new Key[to - from];
    sharedBits = new int[keys.length];
    for (int i = 0; i < keys.length; i++) {
      byte[] key = all.get(from + i);
      BitString bits = TrieSearch.newCode();
      int start = field.startIn(key);
      int fieldByte = start == Field.NOWHERE ? skippedBytes : Math.max(skippedBytes, start);
      code.encode(key, skippedBytes, fieldByte, bits);
      keys[i] = new Key(bits, bits.length());
      code.encode(key, fieldByte, key.length, bits);
      sharedBits[i] = i == 0 ? 0 : bits.mismatch(keys[i - 1].code);
    }
    root = nodeOf(0, keys.length, 0);
  }

  private Node nodeOf(int from, int to, int depth) {
    int split = from + 1;
    for (int i = from + 2; i < to; i++) {
      split = sharedBits[i] < sharedBits[split] ? i : split;
    }
    Node node = new Node(keys[from], depth, split == to ? Integer.MAX_VALUE : sharedBits[split]);
    if (split < to) {
      node.zero = nodeOf(from, split, node.end + 1);
      node.one = nodeOf(split, to, node.end + 1);
    }
    hasJumps |= jumps(node);
    shortLeaves += split == to && endsSoon(node) ? 1 : 0;
    return node;
  }

  private static boolean jumps(Node node) {
    return node.start + TrieShape.MIN_JUMP_BITS <= node.key.fieldBit
        && node.key.fieldBit <= node.end;
  }

  private static boolean endsSoon(Node leaf) {
    return leaf.key.code.length() <= startAfterJump(leaf) + TrieShape.SHORT_LEAF_BITS;
  }

  private boolean hasShortLeaves() {
    return SHORT_LEAVES_PAY_AT_ONE_IN * shortLeaves > keys.length;
  }

  /** A range that comes to a leaf by chance needs no more. One that is like a word may. */
  int maxSampleBits() {
    return hasShortLeaves() ? MAX_SAMPLE_BITS_OF_WORDS : MAX_SAMPLE_BITS;
  }

  private TrieShape shapeWith(int sampleBits) {
    return new TrieShape(skippedBytes, sampleBits, hasJumps, hasShortLeaves());
  }

  /** Returns the bits that the trie takes with samples of this size. */
  int bitsWith(int sampleBits) {
    return TrieShape.HEAD_BITS + measure(root, shapeWith(sampleBits));
  }

  private static int measure(Node node, TrieShape shape) {
    int bits =
        shape.leafMarkBits() + shape.leafSampleBits(shape.hasShortLeaves() && endsSoon(node));
    if (node.zero != null && node.one != null) {
      bits =
          shape.forkHeadBits(node.end - startAfterJump(node))
              + measure(node.zero, shape)
              + measure(node.one, shape);
      // The size of the child is part of the fork, and so may make itself wider.
      bits += TrieShape.childSizeBits(bits + TrieShape.childSizeBits(bits));
    }
    node.bits = bits;
    return withJump(node, shape);
  }

  private static int withJump(Node node, TrieShape shape) {
    return node.bits + (jumps(node) ? shape.jumpNodeBits() : 0);
  }

  private static int startAfterJump(Node node) {
    return jumps(node) ? node.key.fieldBit : node.start;
  }

  void writeTo(BitString out, int sampleBits) {
    TrieShape shape = shapeWith(sampleBits);
    measure(root, shape);
    shape.writeTo(out);
    write(root, shape, out);
  }

  private static void write(Node node, TrieShape shape, BitString out) {
    BitString code = node.key.code;
    if (jumps(node)) {
      int count = shape.jumpSampleBits();
      out.append(0b11, 2);
      out.append(code.get(node.start, count), count);
    }
    int start = startAfterJump(node);
    if (node.zero == null || node.one == null) {
      boolean isShort = shape.hasShortLeaves() && endsSoon(node);
      out.append(isShort ? 1 : 0, shape.leafMarkBits());
      out.append(code.get(start, shape.leafSampleBits(isShort)), shape.leafSampleBits(isShort));
      return;
    }
    int length = node.end - start;
    int count = Math.min(length, shape.sampleBits());
    out.append(1L << (shape.forkMarkBits() - 1), shape.forkMarkBits());
    out.append(length + 1, TrieShape.gammaBits(length + 1));
    out.append(code.get(start, count), count);
    if (node.bits > TrieShape.SMALL_BITS) {
      out.append(withJump(node.zero, shape), TrieShape.childSizeBits(node.bits));
    }
    write(node.zero, shape, out);
    write(node.one, shape, out);
  }
}
