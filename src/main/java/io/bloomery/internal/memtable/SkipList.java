package io.bloomery.internal.memtable;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.filter.KeyHash;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Entries in order, in a skip list (Pugh, 1990) with one writer and any number of readers.
 *
 * <p>Every node is on the lowest list, and a quarter of each list's nodes are also on the next. A
 * search runs along the highest list and drops down whenever it would overshoot. A node is complete
 * before the first link to it is set, so a reader either misses it or sees all of it.
 *
 * <p>A node is a few words: the first sixteen bytes of its key, its entry's address, and a link for
 * each list. Most comparisons therefore never leave the node.
 */
final class SkipList {
  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int MAX_HEIGHT = 12;

  /**
   * Taller nodes are kept together. Every search passes many of them, and so they stay in the
   * processor's cache.
   */
  private static final int SHORT_HEIGHT = 2;

  private static final int FAIR_SAMPLE = 16;
  private static final int KEY_HEAD = 0;
  private static final int KEY_NECK = 1;
  private static final int ENTRY = 2;
  private static final int LINKS = 3;

  /** The node before the first. No link leads to it, so as a link it means "no more nodes". */
  private static final long START = 0;

  private final Arena arena = new Arena();
  private final long[] writerPath = new long[MAX_HEIGHT];
  private final Target writerTarget = new Target();
  private long nodes;

  SkipList() {
    arena.allocateWords(LINKS + MAX_HEIGHT, true);
  }

  /** Copies {@code entry} in, and returns the bytes that it takes. */
  int add(Entry entry) {
    return add(entry, null);
  }

  /** Returns the last node before {@code key} on each list. Any thread may ask. */
  long[] pathTo(byte[] key) {
    long[] path = new long[MAX_HEIGHT];
    lastBefore(new Target().at(key, Entry.NEWEST), path);
    return path;
  }

  /**
   * As {@link #add(Entry)}, with the search done: nodes never leave, so an earlier {@link #pathTo}
   * is at most a few steps short.
   */
  int add(Entry entry, long @Nullable [] path) {
    Target target = writerTarget.at(entry);
    if (path == null) {
      path = writerPath;
      lastBefore(target, path);
    }
    int height = drawHeight();
    long node = arena.allocateWords(LINKS + height, height > SHORT_HEIGHT);
    long[] page = arena.page(node);
    int at = Arena.position(node);
    page[at + KEY_HEAD] = target.head;
    page[at + KEY_NECK] = target.neck;
    page[at + ENTRY] = arena.store(entry);
    for (int level = 0; level < height; level++) {
      long previous = lastBefore(target, path[level], level);
      page[at + LINKS + level] = next(previous, level);
      WORD.setRelease(arena.page(previous), Arena.position(previous) + LINKS + level, node);
    }
    target.forget();
    return entry.encodedLength() + (LINKS + height) * Long.BYTES;
  }

  long heapBytes() {
    return arena.heapBytes();
  }

  /** Each pair of trailing zero bits has a chance of one in four, and adds a list. */
  private int drawHeight() {
    return Math.min(MAX_HEIGHT, 1 + Long.numberOfTrailingZeros(KeyHash.draw(nodes++, 0)) / 2);
  }

  @Nullable Entry find(byte[] key, long sequence) {
    Target target = new Target().at(key, sequence);
    long node = firstAtOrAfter(target);
    if (node == START) {
      return null;
    }
    Entry entry = load(node, target.window);
    return entry.compareKey(key) == 0 ? entry : null;
  }

  /** Returns the entries from {@code key} on, less its versions that are after {@code sequence}. */
  EntryCursor forwardFrom(byte[] key, long sequence) {
    Target target = new Target().at(key, sequence);
    return new EntryCursor() {
      private long node = firstAtOrAfter(target);

      @Override
      public @Nullable Entry next() {
        if (node == START) {
          return null;
        }
        Entry entry = load(node, target.window);
        node = SkipList.this.next(node, 0);
        return entry;
      }
    };
  }

  /** Returns the entries before {@code key}, or all if it is null. Each step is a new search. */
  EntryCursor backwardFrom(byte @Nullable [] key) {
    Target target = key == null ? new Target() : new Target().at(key, Entry.NEWEST);
    Entry window = new Entry();
    return () -> {
      long node = lastBefore(target, null);
      if (node == START) {
        return null;
      }
      target.at(load(node, window));
      return window;
    };
  }

  /**
   * Counts about how many entries lie from one key up to another, on the highest list that has a
   * fair sample. For the writer.
   */
  long estimateCount(byte[] from, byte[] until) {
    lastBefore(new Target().at(from, Entry.NEWEST), writerPath);
    Target end = new Target().at(until, Entry.NEWEST);
    for (int level = MAX_HEIGHT - 1; ; level--) {
      long count = 0;
      for (long node = next(writerPath[level], level);
          node != START && isBefore(node, end);
          node = next(node, level)) {
        count++;
      }
      if (count >= FAIR_SAMPLE || level == 0) {
        return count << (2 * level);
      }
    }
  }

  private long firstAtOrAfter(Target target) {
    long node = next(lastBefore(target, null), 0);
    // The writer may have added nodes after the one that the search ended on.
    while (node != START && isBefore(node, target)) {
      node = next(node, 0);
    }
    return node;
  }

  /** Returns the last node before {@code target}, and notes that of each list in {@code path}. */
  private long lastBefore(Target target, long @Nullable [] path) {
    long node = START;
    for (int level = MAX_HEIGHT - 1; level >= 0; level--) {
      node = lastBefore(target, node, level);
      if (path != null) {
        path[level] = node;
      }
    }
    return node;
  }

  /** Runs along one list from {@code node}. */
  private long lastBefore(Target target, long node, int level) {
    long next;
    while ((next = next(node, level)) != START && isBefore(next, target)) {
      node = next;
    }
    return node;
  }

  private boolean isBefore(long node, Target target) {
    long[] page = arena.page(node);
    int at = Arena.position(node);
    if (page[at + KEY_HEAD] != target.head) {
      return Long.compareUnsigned(page[at + KEY_HEAD], target.head) < 0;
    }
    if (page[at + KEY_NECK] != target.neck) {
      return Long.compareUnsigned(page[at + KEY_NECK], target.neck) < 0;
    }
    return target.isAfter(load(node, target.window));
  }

  private long next(long node, int level) {
    return (long) WORD.getAcquire(arena.page(node), Arena.position(node) + LINKS + level);
  }

  private Entry load(long node, Entry window) {
    return arena.load(arena.page(node)[Arena.position(node) + ENTRY], window);
  }

  /** A place in the order of entries. Until it is given one, it lies after every entry. */
  private static final class Target {
    final Entry window = new Entry();
    long head = -1;
    long neck = -1;
    private byte @Nullable [] data;
    private int from;
    private int to;
    private long sequence;

    Target at(byte[] key, long sequence) {
      return at(key, 0, key.length, sequence);
    }

    Target at(Entry entry) {
      int start = entry.keyStart();
      return at(entry.array(), start, start + entry.keyLength(), entry.sequence());
    }

    private Target at(byte[] data, int from, int to, long sequence) {
      this.data = data;
      this.from = from;
      this.to = to;
      this.sequence = sequence;
      head = Bytes.head(data, from, to);
      neck = Bytes.head(data, from + Long.BYTES, to);
      return this;
    }

    /** Lets go of the key's array, which may be a whole batch. */
    void forget() {
      data = null;
    }

    boolean isAfter(Entry entry) {
      if (data == null) {
        return true;
      }
      int start = entry.keyStart();
      int order = Bytes.compare(entry.array(), start, start + entry.keyLength(), data, from, to);
      return order != 0 ? order < 0 : entry.sequence() > sequence;
    }
  }
}
