package io.bloomery.internal.entry;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted cursors into one, with a heap that has the next entry at its top.
 *
 * <p>Place 0 has the one child 1, and any other place i has 2i and 2i + 1. Most entries come from
 * the largest run, one after another, and so each takes a single comparison to stay on top.
 */
public final class MergingCursor implements EntryCursor {
  private static final class Source {
    final EntryCursor cursor;
    Entry entry;

    /** What follows the shared prefix in the entry's key, which decides most comparisons. */
    long head;

    Source(EntryCursor cursor, Entry entry, long head) {
      this.cursor = cursor;
      this.entry = entry;
      this.head = head;
    }
  }

  private final List<EntryCursor> cursors;
  private final boolean reversed;
  private final int prefixLength;
  private final Source[] heap;
  private int size;
  private boolean started;

  /** All of {@code cursors} must run in the given direction. None is read before the first step. */
  public MergingCursor(List<EntryCursor> cursors, boolean reversed) {
    this(cursors, reversed, 0);
  }

  /** As above, for cursors whose keys all start with the same {@code prefixLength} bytes. */
  public MergingCursor(List<EntryCursor> cursors, boolean reversed, int prefixLength) {
    this.cursors = cursors;
    this.prefixLength = prefixLength;
    this.reversed = reversed;
    this.heap = new Source[cursors.size()];
  }

  @Override
  public @Nullable Entry next() {
    if (!started) {
      start();
    } else if (size > 0) {
      advanceTop();
    }
    return size == 0 ? null : heap[0].entry;
  }

  private void start() {
    started = true;
    for (EntryCursor cursor : cursors) {
      Entry first = cursor.next();
      if (first != null) {
        heap[size++] = new Source(cursor, first, first.headAfter(prefixLength));
      }
    }
    for (int i = size / 2; i >= 0; i--) {
      sink(i);
    }
  }

  private void advanceTop() {
    Source top = heap[0];
    Entry entry = top.cursor.next();
    if (entry == null) {
      heap[0] = heap[--size];
    } else {
      top.entry = entry;
      top.head = entry.headAfter(prefixLength);
    }
    sink(0);
  }

  private void sink(int parent) {
    for (int child = Math.max(1, 2 * parent); child < size; child = 2 * parent) {
      if (parent > 0 && child + 1 < size && comesFirst(heap[child + 1], heap[child])) {
        child++;
      }
      if (!comesFirst(heap[child], heap[parent])) {
        return;
      }
      Source sinking = heap[parent];
      heap[parent] = heap[child];
      heap[child] = sinking;
      parent = child;
    }
  }

  private boolean comesFirst(Source a, Source b) {
    int order =
        a.head != b.head ? Long.compareUnsigned(a.head, b.head) : a.entry.compareOrder(b.entry);
    return reversed ? order > 0 : order < 0;
  }
}
