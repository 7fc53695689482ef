package io.bloomery.map;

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

  /** What no page has covered yet, or null after the last page. */
  private @Nullable KeyRange rest;

  private Queue<Row> page = new ArrayDeque<>(0);
  private int pageRows = FIRST_PAGE_ROWS;
  private byte @Nullable [] lastKey;

  private PagedIterator(
      TypedKeyspace<?, ?> space,
      KeyRange range,
      boolean readsValues,
      BiFunction<byte[], byte[], T> decode) {
    this.space = space;
    this.rest = range;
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
    if (page.isEmpty() && rest != null) {
      readPage(rest);
    }
    return !page.isEmpty();
  }

  /** A read that fails changes nothing here, so it is never taken for the end. */
  private void readPage(KeyRange range) {
    Queue<Row> rows = new ArrayDeque<>();
    KeyRange after = null;
    try (Cursor cursor = space.reader.scan(range)) {
      long bytes = 0;
      while (after == null && cursor.next()) {
        Row row = new Row(cursor.key(), readsValues ? cursor.value() : UNREAD);
        rows.add(row);
        bytes += row.key.length + row.value.length;
        if (rows.size() == pageRows || bytes >= MAX_PAGE_BYTES) {
          after = range.after(row.key);
        }
      }
    }
    page = rows;
    rest = after;
    pageRows = Math.min(GROWTH * pageRows, MAX_PAGE_ROWS);
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Row row = page.remove();
    lastKey = row.key;
    return decode.apply(row.key, row.value);
  }

  @Override
  public void remove() {
    if (lastKey == null) {
      throw new IllegalStateException("remove() must follow next()");
    }
    space.writer().delete(lastKey);
    lastKey = null;
  }
}
