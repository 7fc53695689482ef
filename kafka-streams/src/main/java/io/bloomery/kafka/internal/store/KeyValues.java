package io.bloomery.kafka.internal.store;

import static java.util.Objects.requireNonNull;

import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.kafka.internal.keys.StoreKind;
import io.bloomery.kafka.internal.state.LocalState;
import io.bloomery.kafka.internal.state.Row;
import io.bloomery.kafka.internal.state.StoreSpec;
import io.bloomery.kafka.internal.state.TaskState;
import io.bloomery.options.KeyRange;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.query.KeyQuery;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.RangeQuery;
import org.apache.kafka.streams.query.ResultOrder;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/** Kafka's key-value store. */
public class KeyValues extends BytesStore implements KeyValueStore<Bytes, byte[]> {
  private final ValueFormat format;

  public KeyValues(String name, ValueFormat format) {
    super(
        new TaskState(new StoreSpec(name, StoreKind.KEY_VALUES, format.name(), false)),
        IsolationLevel.READ_UNCOMMITTED);
    this.format = format;
  }

  private KeyValues(KeyValues store, IsolationLevel level) {
    super(store.state, level);
    this.format = store.format;
  }

  @Override
  KeyValues at(IsolationLevel other) {
    return new KeyValues(this, other);
  }

  @Override
  public ReadOnlyKeyValueStore<Bytes, byte[]> readOnly(IsolationLevel other) {
    return at(other);
  }

  @Override
  Position copyKafkas(StateStoreContext context) {
    KeyValueBytesStoreSupplier kafkas =
        switch (format) {
          case PLAIN -> Stores.persistentKeyValueStore(name());
          case TIMESTAMPED -> Stores.persistentTimestampedKeyValueStore(name());
          case HEADERS -> Stores.persistentTimestampedKeyValueStoreWithHeaders(name());
        };
    return KafkasRows.forEach(kafkas.get(), context, KeyValueStore::all, this::put);
  }

  @Override
  public byte @Nullable [] get(Bytes key) {
    return read(rows -> rows.get(Keys.row(key)));
  }

  @Override
  public KeyValueIterator<Bytes, byte[]> range(@Nullable Bytes from, @Nullable Bytes to) {
    return scan(() -> areCrossed(from, to) ? List.of() : List.of(Keys.between(from, to)));
  }

  @Override
  public KeyValueIterator<Bytes, byte[]> reverseRange(@Nullable Bytes from, @Nullable Bytes to) {
    return scan(
        () -> areCrossed(from, to) ? List.of() : List.of(Keys.between(from, to).reversed()));
  }

  @Override
  public KeyValueIterator<Bytes, byte[]> all() {
    return range(null, null);
  }

  @Override
  public KeyValueIterator<Bytes, byte[]> reverseAll() {
    return reverseRange(null, null);
  }

  @Override
  public <S extends Serializer<P>, P> KeyValueIterator<Bytes, byte[]> prefixScan(
      P prefix, S serializer) {
    requireNonNull(prefix, "prefix cannot be null");
    requireNonNull(serializer, "prefixKeySerializer cannot be null");
    byte[] start = serializer.serialize(null, prefix);
    return scan(() -> List.of(KeyRange.prefix(Keys.row(start))));
  }

  private KeyValueIterator<Bytes, byte[]> scan(Supplier<List<KeyRange>> range) {
    return read(rows -> new RowIterator<>(this, range.get(), Keys::untagged).opened());
  }

  @Override
  public long approximateNumEntries() {
    return state.estimatedKeys();
  }

  @Override
  public void put(Bytes key, byte @Nullable [] value) {
    state.write(local -> local.write(List.of(new Row(Keys.row(key), value))));
  }

  @Override
  public byte @Nullable [] putIfAbsent(Bytes key, byte @Nullable [] value) {
    byte[] old = get(key);
    if (old == null && value != null) {
      put(key, value);
    }
    return old;
  }

  @Override
  public void putAll(List<KeyValue<Bytes, byte[]>> entries) {
    state.write(
        local ->
            local.write(
                entries.stream().map(entry -> new Row(Keys.row(entry.key), entry.value)).toList()));
  }

  @Override
  public byte @Nullable [] delete(Bytes key) {
    byte[] old = get(key);
    put(key, null);
    return old;
  }

  @Override
  void restore(LocalState local, Collection<ConsumerRecord<byte[], byte[]>> records) {
    local.write(
        records.stream().map(record -> new Row(Keys.row(record.key()), record.value())).toList());
  }

  @Override
  @Nullable Supplier<@Nullable Object> answerTo(Query<?> query) {
    if (query instanceof KeyQuery<?, ?> lookup) {
      return () -> get((Bytes) lookup.getKey());
    }
    if (query instanceof RangeQuery<?, ?> range) {
      Bytes from = (Bytes) range.getLowerBound().orElse(null);
      Bytes to = (Bytes) range.getUpperBound().orElse(null);
      return () ->
          range.resultOrder() == ResultOrder.DESCENDING ? reverseRange(from, to) : range(from, to);
    }
    return null;
  }
}
