package io.bloomery.internal.memtable;

import io.bloomery.internal.base.Prefetch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A leaf of the tree, which is a plain array so that a search waits for memory only once.
 *
 * <pre>
 * order | prefix length | a head for each slot | an entry's address for each slot
 * </pre>
 *
 * <p>Slots fill in the order of arrival, and never change. The first word sorts them, as in
 * Masstree (Mao, Kohler and Morris, 2012): its lowest four bits count the entries, and each next
 * four name the slot of the next entry. So one write shows readers a new entry in its place.
 *
 * <p>Every key that can belong in the leaf has the same prefix, and a head is what follows that.
 */
final class Leaf {
  static final int SLOTS = 15;

  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int FIELD_BITS = 4;
  private static final int FIELD_MASK = 15;

  private static final int ORDER = 0;
  private static final int PREFIX_LENGTH = 1;
  private static final int HEADS = 2;
  private static final int ADDRESSES = HEADS + SLOTS;
  private static final int WORDS = ADDRESSES + SLOTS;

  /** With the array's header. */
  static final int BYTES = (2 + WORDS) * Long.BYTES;

  private Leaf() {}

  static long[] empty(int prefixLength) {
    long[] leaf = new long[WORDS];
    leaf[PREFIX_LENGTH] = prefixLength;
    return leaf;
  }

  /** Returns the order of the entries so far. It stays true of those, whatever is added later. */
  static long order(long[] leaf) {
    return (long) WORD.getAcquire(leaf, ORDER);
  }

  static int count(long order) {
    return (int) order & FIELD_MASK;
  }

  static int prefixLength(long[] leaf) {
    return (int) leaf[PREFIX_LENGTH];
  }

  static long head(long[] leaf, long order, int rank) {
    return leaf[HEADS + slot(order, rank)];
  }

  static long address(long[] leaf, long order, int rank) {
    return leaf[ADDRESSES + slot(order, rank)];
  }

  private static int slot(long order, int rank) {
    return (int) (order >>> (FIELD_BITS * (rank + 1))) & FIELD_MASK;
  }

  /** Returns how many entries come before {@code target}. Only equal heads make it read one. */
  static int rank(long[] leaf, long order, Target target) {
    long head = target.headAfter(prefixLength(leaf));
    int low = 0;
    int high = 0;
    for (int slot = 0; slot < count(order); slot++) {
      low += leaf[HEADS + slot] < head ? 1 : 0;
      high += leaf[HEADS + slot] <= head ? 1 : 0;
    }
    if (high - low > 1) { // Each step below would wait for memory on its own.
      long sum = 0;
      for (int rank = low; rank < high; rank++) {
        sum += target.touch(address(leaf, order, rank));
      }
      Prefetch.keep(sum);
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (target.isAfter(address(leaf, order, middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Adds an entry to a leaf that is not full. */
  static void insert(long[] leaf, int rank, long head, long address) {
    long order = leaf[ORDER];
    int slot = count(order);
    leaf[HEADS + slot] = head;
    leaf[ADDRESSES + slot] = address;
    int shift = FIELD_BITS * (rank + 1);
    long before = order & ((1L << shift) - 1);
    long after = (order - before) << FIELD_BITS;
    WORD.setRelease(leaf, ORDER, (after | ((long) slot << shift) | before) + 1);
  }
}
