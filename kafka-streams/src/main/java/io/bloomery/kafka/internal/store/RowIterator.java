package io.bloomery.kafka.internal.store;

import static java.util.Objects.requireNonNull;

import io.bloomery.Cursor;
import io.bloomery.options.KeyRange;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.function.Function;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.WindowStoreIterator;
import org.apache.kafka.streams.state.internals.ManagedKeyValueIterator;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's iterator over a list of ranges. It opens each range when it gets there, which is all that
 * it needs the store's lock for, and reads a row ahead when it is asked to peek. The adapter that
 * gives a plain store timestamps casts a query's result to this interface.
 */
class RowIterator<K> implements ManagedKeyValueIterator<K, byte[]> {
  private final BytesStore store;
  private final Iterator<KeyRange> ranges;
  private final Function<byte[], @Nullable K> keyOf;
  private Runnable onClose = () -> {};

  /** The ranges that are open, in their order. */
  private final Queue<Cursor> cursors = new ArrayDeque<>(1);

  private @Nullable KeyValue<K, byte[]> ahead;
  private volatile boolean isClosed;

  /** {@code keyOf} turns a stored key into Kafka's, or into null to leave the row out. */
  RowIterator(BytesStore store, List<KeyRange> ranges, Function<byte[], @Nullable K> keyOf) {
    this.store = store;
    this.ranges = ranges.iterator();
    this.keyOf = keyOf;
  }

  /** Opens every range now, so that later writes are not seen. The caller holds the lock. */
  final RowIterator<K> opened() {
    while (ranges.hasNext()) {
      openNext();
    }
    return this;
  }

  @Override
  public boolean hasNext() {
    if (isClosed) {
      throw new InvalidStateStoreException("An iterator of store " + store.name() + " is closed");
    }
    return store.state.advance(this::readAhead);
  }

  private boolean readAhead() {
    while (ahead == null) {
      Cursor cursor = cursors.peek();
      if (cursor == null) {
        if (!ranges.hasNext()) {
          return false;
        }
        openNext();
      } else if (cursor.next()) {
        K key = keyOf.apply(cursor.key());
        ahead = key == null ? null : KeyValue.pair(key, cursor.value());
      } else {
        cursors.remove().close();
      }
    }
    return true;
  }

  private void openNext() {
    cursors.add(store.read(rows -> rows.scan(ranges.next())));
  }

  @Override
  public K peekNextKey() {
    return peek().key;
  }

  @Override
  public KeyValue<K, byte[]> next() {
    KeyValue<K, byte[]> row = peek();
    ahead = null;
    return row;
  }

  private KeyValue<K, byte[]> peek() {
    if ((ahead == null || !store.isOpen()) && !hasNext()) {
      throw new NoSuchElementException();
    }
    return requireNonNull(ahead);
  }

  @Override
  public void onClose(Runnable callback) {
    onClose = callback;
  }

  @Override
  public void close() {
    isClosed = true;
    ahead = null;
    cursors.forEach(Cursor::close);
    onClose.run();
  }

  /** Kafka's contract has an iterator over one key end when its store closes. The others throw. */
  static class OfOneKey<K> extends RowIterator<K> {
    OfOneKey(BytesStore store, List<KeyRange> ranges, Function<byte[], @Nullable K> keyOf) {
      super(store, ranges, keyOf);
    }

    @Override
    public boolean hasNext() {
      return super.store.isOpen() && super.hasNext();
    }
  }

  /** The windows of one key, by their starts. */
  static final class OfWindows extends OfOneKey<Long> implements WindowStoreIterator<byte[]> {
    OfWindows(BytesStore store, List<KeyRange> ranges, Function<byte[], @Nullable Long> startOf) {
      super(store, ranges, startOf);
    }
  }
}
