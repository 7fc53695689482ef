package io.bloomery.kafka.internal.store;

import static java.util.Objects.requireNonNull;

import io.bloomery.Cursor;
import io.bloomery.kafka.internal.state.Rows;
import io.bloomery.options.KeyRange;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.WindowStoreIterator;
import org.apache.kafka.streams.state.internals.ManagedKeyValueIterator;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's iterator over a list of ranges. It opens each range when it gets there, and reads a row
 * ahead when it is asked to peek. The adapter that gives a plain store timestamps casts a query's
 * result to this interface.
 */
class RowIterator<K> implements ManagedKeyValueIterator<K, byte[]> {
  private final BytesStore store;
  private final Iterator<KeyRange> ranges;
  private final Function<byte[], @Nullable K> keyOf;
  private Runnable onClose = () -> {};
  private @Nullable Cursor cursor;
  private @Nullable KeyValue<K, byte[]> ahead;
  private volatile boolean isClosed;

  /** {@code keyOf} turns a stored key into Kafka's, or into null to leave the row out. */
  RowIterator(BytesStore store, List<KeyRange> ranges, Function<byte[], @Nullable K> keyOf) {
    this.store = store;
    this.ranges = ranges.iterator();
    this.keyOf = keyOf;
  }

  /** Opens the first range now, so that later writes to it are not seen. */
  final RowIterator<K> opened() {
    store.read(this::openNext);
    return this;
  }

  @Override
  public boolean hasNext() {
    if (isClosed) {
      throw new InvalidStateStoreException("An iterator of store " + store.name() + " is closed");
    }
    return store.read(this::readAhead);
  }

  private boolean readAhead(Rows rows) {
    try {
      while (ahead == null) {
        if (cursor != null && cursor.next()) {
          K key = keyOf.apply(cursor.key());
          ahead = key == null ? null : KeyValue.pair(key, cursor.value());
        } else if (!openNext(rows)) {
          return false;
        }
      }
      return true;
    } catch (IllegalStateException reopenedMeanwhile) {
      throw new InvalidStateStoreException(
          "Store " + store.name() + " was closed", reopenedMeanwhile);
    }
  }

  private boolean openNext(Rows rows) {
    closeCursor();
    if (ranges.hasNext()) {
      cursor = rows.scan(ranges.next());
    }
    return cursor != null;
  }

  private void closeCursor() {
    if (cursor != null) {
      cursor.close();
      cursor = null;
    }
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
    closeCursor();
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
