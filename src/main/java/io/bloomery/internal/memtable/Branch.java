package io.bloomery.internal.memtable;

import io.bloomery.internal.base.Prefetch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * An inner node of the tree. Between two children stands a separator, which is the first entry of
 * the second. The separators never change: a branch that gains a child is copied. Only a child may
 * be replaced, by such a copy.
 */
final class Branch {
  static final int MAX_CHILDREN = 32;

  /** A separator, its head, a reference, and a share of the headers. */
  static final int BYTES_PER_CHILD = 28;

  private static final VarHandle CHILD = MethodHandles.arrayElementVarHandle(Object[].class);

  /** All leaves, or all branches. */
  private final Object[] children;

  private final long[] separators;

  /** What all the separators start with. Each copy has its own, so that it lies near in memory. */
  private final byte[] prefix;

  private final int prefixLength;

  /** What follows that prefix in each separator. */
  private final long[] heads;

  private Branch(Object[] children, long[] separators, byte[] prefix, long[] heads) {
    this.children = children;
    this.separators = separators;
    this.prefix = prefix;
    this.prefixLength = prefix.length;
    this.heads = heads;
  }

  static Branch of(Object[] children, long[] separators, Arena arena) {
    Target first = Target.at(arena, separators[0]);
    int prefixLength = first.sharedLength(Target.at(arena, separators[separators.length - 1]));
    long[] heads = new long[separators.length];
    for (int i = 0; i < heads.length; i++) {
      heads[i] = Target.at(arena, separators[i]).headAfter(prefixLength);
    }
    return new Branch(children, separators, first.prefix(prefixLength), heads);
  }

  int size() {
    return children.length;
  }

  Object child(int index) {
    return (Object) CHILD.getAcquire(children, index);
  }

  void replaceChild(int index, Object copy) {
    CHILD.setRelease(children, index, copy);
  }

  /** Returns the address of the first entry after a child, which must not be the last. */
  long separatorAfter(int index) {
    return separators[index];
  }

  /** Reads from each line of memory that {@link #indexFor} and {@link #child} may need. */
  long touch() {
    return Prefetch.touch(heads) + (children[children.length / 2] == children[0] ? 1 : 0);
  }

  /** Returns the child in which {@code target} belongs. */
  int indexFor(Target target) {
    int side = prefixLength == 0 ? 0 : target.compareWithPrefix(prefix);
    if (side != 0) {
      return side < 0 ? 0 : separators.length;
    }
    long head = target.headAfter(prefixLength);
    int low = 0;
    for (int left = heads.length; left > 1; left -= left / 2) {
      low += heads[low + left / 2 - 1] < head ? left / 2 : 0;
    }
    low += heads[low] < head ? 1 : 0;
    int high = low < heads.length && heads[low] == head ? heads.length : low;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (heads[middle] == head && target.isAfter(separators[middle])) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns a copy that has two children in the place of one. */
  Branch withSplit(int index, Object left, long separator, Object right, Arena arena) {
    Object[] more = Arrays.copyOf(children, size() + 1);
    System.arraycopy(children, index, more, index + 1, size() - index);
    more[index] = left;
    more[index + 1] = right;
    long[] moreSeparators = inserted(separators, index, separator);
    Target added = Target.at(arena, separator);
    if (added.compareWithPrefix(prefix) != 0) {
      return of(more, moreSeparators, arena);
    }
    long[] moreHeads = inserted(heads, index, added.headAfter(prefixLength));
    return new Branch(more, moreSeparators, prefix.clone(), moreHeads);
  }

  private static long[] inserted(long[] values, int index, long value) {
    long[] more = Arrays.copyOf(values, values.length + 1);
    System.arraycopy(values, index, more, index + 1, values.length - index);
    more[index] = value;
    return more;
  }

  /** Returns a branch of the children from one index up to another, of which there must be two. */
  Branch part(int from, int to, Arena arena) {
    return of(
        Arrays.copyOfRange(children, from, to),
        Arrays.copyOfRange(separators, from, to - 1),
        arena);
  }
}
