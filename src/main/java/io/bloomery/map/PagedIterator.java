package io.bloomery.map;

import static java.util.Objects.requireNonNull;

import io.bloomery.Cursor;
import io.bloomery.options.KeyRange;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An iterator that needs no closing. It opens a cursor, copies a page of rows, and closes the
 * cursor at once. The next page starts after the last key, in the store as it is then. So no key
 * comes twice, and none that stays in the map is missed.
 *
 * <p>The first page is small, since most scans are short. Later ones grow, so that the seek for
 * each costs next to nothing. Rows are decoded only as they are handed out.
 *
 * <p>A transaction must see its own writes. So after one of those the page is thrown away, and the
 * pages start again at one row, since another write is likely.
 */
final class PagedIterator<T> implements Iterator<T> {
  private static final int FIRST_PAGE_ROWS = 32;
  private static final int GROWTH = 4;
  private static final int MAX_PAGE_ROWS = 2048;

  /** A page ends with the row that takes it past this. */
  private static final int MAX_PAGE_BYTES = 256 << 10;

  private static final byte[] UNREAD = {};

  @SuppressWarnings("ArrayRecordComponent") // Rows are never compared with equals.
  private record Row(byte[] key, byte[] value) {}

  private final TypedKeyspace<?, ?> space;
  private final boolean readsValues;
  private final BiFunction<byte[], byte[], T> decode;
  private final KeyRange range;

  private Queue<Row> page = new ArrayDeque<>(0);
  private boolean isLastPage;
  private int nextPageRows = FIRST_PAGE_ROWS;
  private int ownWritesInPage;

  /** What {@link #hasNext} has promised: a row, or with {@link #hasEnded} that there is none. */
  private @Nullable Row next;

  private boolean hasEnded;
  private byte @Nullable [] lastKey;
  private boolean canRemove;

  private PagedIterator(
      TypedKeyspace<?, ?> space,
      KeyRange range,
      boolean readsValues,
      BiFunction<byte[], byte[], T> decode) {
    this.space = space;
    this.range = range;
    this.readsValues = readsValues;
    this.decode = decode;
  }

  static <K> Iterator<K> ofKeys(TypedKeyspace<K, ?> space, KeyRange range) {
    return new PagedIterator<>(space, range, false, (key, unread) -> space.key(key));
  }

  /** Hands out what {@code decode} makes of each key and value. */
  static <T> Iterator<T> ofRows(
      TypedKeyspace<?, ?> space, KeyRange range, BiFunction<byte[], byte[], T> decode) {
    return new PagedIterator<>(space, range, true, decode);
  }

  @Override
  public boolean hasNext() {
    if (next == null && !hasEnded) {
      if (ownWritesInPage != space.ownWrites()) {
        readPage(1);
      } else if (page.isEmpty() && !isLastPage) {
        readPage(nextPageRows);
      }
      next = page.poll();
      hasEnded = next == null;
    }
    return !hasEnded;
  }

  /** A read that fails changes nothing here, so it is never taken for the end. */
  private void readPage(int maxRows) {
    Queue<Row> rows = new ArrayDeque<>();
    boolean isFull = false;
    try (Cursor cursor = space.reader.scan(lastKey == null ? range : range.after(lastKey))) {
      long bytes = 0;
      while (!isFull && cursor.next()) {
        Row row = new Row(cursor.key(), readsValues ? cursor.value() : UNREAD);
        rows.add(row);
        bytes += row.key.length + row.value.length;
        isFull = rows.size() == maxRows || bytes >= MAX_PAGE_BYTES;
      }
    }
    ownWritesInPage = space.ownWrites();
    page = rows;
    isLastPage = !isFull;
    nextPageRows = Math.min(GROWTH * maxRows, MAX_PAGE_ROWS);
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Row row = requireNonNull(next);
    next = null;
    lastKey = row.key;
    canRemove = true;
    return decode.apply(row.key, row.value);
  }

  @Override
  public void remove() {
    if (!canRemove) {
      throw new IllegalStateException("remove() must follow next()");
    }
    space.writer().delete(requireNonNull(lastKey));
    canRemove = false;
  }
}
