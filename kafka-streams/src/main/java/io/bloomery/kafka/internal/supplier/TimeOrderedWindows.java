package io.bloomery.kafka.internal.supplier;

import io.bloomery.kafka.internal.compat.TimeOrderMarker;
import io.bloomery.kafka.internal.store.Emission;
import io.bloomery.kafka.internal.store.Windows;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.query.QueryResult;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlyWindowStore;
import org.apache.kafka.streams.state.TimestampedBytesStore;
import org.apache.kafka.streams.state.WindowStore;
import org.apache.kafka.streams.state.WindowStoreIterator;
import org.apache.kafka.streams.state.internals.WrappedStateStore;
import org.jspecify.annotations.Nullable;

/**
 * A window store whose rows come by time, shown to Kafka as such.
 *
 * <p>Kafka's cache merges its own rows with the store's, so both must be in one order. Kafka has a
 * cache for each order, and picks the one for time only if it finds its own time-ordered store
 * among the wrapped ones. So this wrapper shows it a {@link TimeOrderMarker}, and sends every call
 * past that to the real store.
 */
class TimeOrderedWindows extends WrappedStateStore<StateStore, Bytes, byte[]>
    implements WindowStore<Bytes, byte[]>, TimestampedBytesStore {
  private final Windows store;
  private final StateStore marker;

  TimeOrderedWindows(Windows store, Emission emission) {
    super(store);
    this.store = store;
    this.marker = TimeOrderMarker.around(store, emission == Emission.ON_CLOSE_INDEXED);
  }

  @Override
  public StateStore wrapped() {
    return marker;
  }

  @Override
  public <R> QueryResult<R> query(Query<R> query, PositionBound bound, QueryConfig config) {
    return store.query(query, bound, config);
  }

  @Override
  public ReadOnlyWindowStore<Bytes, byte[]> readOnly(IsolationLevel level) {
    return store.readOnly(level);
  }

  @Override
  public void put(Bytes key, byte @Nullable [] value, long start) {
    store.put(key, value, start);
  }

  @Override
  public byte @Nullable [] fetch(Bytes key, long start) {
    return store.fetch(key, start);
  }

  @Override
  public WindowStoreIterator<byte[]> fetch(Bytes key, long from, long to) {
    return store.fetch(key, from, to);
  }

  @Override
  public WindowStoreIterator<byte[]> backwardFetch(Bytes key, long from, long to) {
    return store.backwardFetch(key, from, to);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> fetch(
      @Nullable Bytes first, @Nullable Bytes last, long from, long to) {
    return store.fetch(first, last, from, to);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetch(
      @Nullable Bytes first, @Nullable Bytes last, long from, long to) {
    return store.backwardFetch(first, last, from, to);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> fetchAll(long from, long to) {
    return store.fetchAll(from, to);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetchAll(long from, long to) {
    return store.backwardFetchAll(from, to);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> all() {
    return store.all();
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardAll() {
    return store.backwardAll();
  }
}
