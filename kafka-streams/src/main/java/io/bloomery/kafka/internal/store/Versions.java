package io.bloomery.kafka.internal.store;

import io.bloomery.kafka.internal.keys.StoreKind;
import io.bloomery.kafka.internal.state.LocalState;
import io.bloomery.kafka.internal.state.StoreSpec;
import io.bloomery.kafka.internal.state.TaskState;
import java.time.Instant;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.query.MultiVersionedKeyQuery;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.ResultOrder;
import org.apache.kafka.streams.query.VersionedKeyQuery;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.VersionedBytesStore;
import org.apache.kafka.streams.state.VersionedRecord;
import org.apache.kafka.streams.state.VersionedRecordIterator;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's versioned store, over a {@link History}. Kafka makes it a key-value store too, and so it
 * must have methods that it can only refuse.
 */
public final class Versions extends BytesStore implements VersionedBytesStore {
  private final Segments segments;
  private final History history;

  /** The retention is in milliseconds. */
  public Versions(String name, long retention) {
    this(name, new Segments(name, retention, StoreKind.VERSIONS, false));
  }

  private Versions(String name, Segments segments) {
    this(
        new TaskState(
            new StoreSpec(name, StoreKind.VERSIONS, "versions " + segments.layout(), false)),
        IsolationLevel.READ_UNCOMMITTED,
        segments);
  }

  private Versions(TaskState state, IsolationLevel level, Segments segments) {
    super(state, level);
    this.segments = segments;
    this.history = new History(segments);
  }

  @Override
  Versions at(IsolationLevel other) {
    return new Versions(state, other, segments);
  }

  @Override
  public VersionedBytesStore readOnly(IsolationLevel other) {
    return at(other);
  }

  @Override
  void start(StateStoreContext context) {
    read(rows -> segments.load(rows, context));
  }

  @Override
  Position copyKafkas(StateStoreContext context) {
    throw unversioned("all");
  }

  @Override
  public long put(Bytes key, byte @Nullable [] value, long time) {
    long[] validTo = new long[1];
    state.write(
        local -> {
          validTo[0] = history.put(local, key, value, time);
          if (validTo[0] == History.NOT_PUT) {
            segments.countDropped();
          }
        });
    return validTo[0];
  }

  @Override
  public byte @Nullable [] delete(Bytes key, long time) {
    byte[] old = get(key, time);
    return put(key, null, time) == History.NOT_PUT ? null : old;
  }

  @Override
  void restore(LocalState local, Collection<ConsumerRecord<byte[], byte[]>> records) {
    for (ConsumerRecord<byte[], byte[]> record : records) {
      history.put(local, Bytes.wrap(record.key()), record.value(), record.timestamp());
    }
  }

  @Override
  public byte @Nullable [] get(Bytes key) {
    return get(key, Long.MAX_VALUE);
  }

  /** Kafka wants the version's time and then its value, which is how a version is stored. */
  @Override
  public byte @Nullable [] get(Bytes key, long time) {
    Version found = asOf(key, time);
    return found == null ? null : found.encode();
  }

  private @Nullable Version asOf(Bytes key, long time) {
    return read(rows -> history.asOf(rows, key, time));
  }

  @Override
  @Nullable Supplier<@Nullable Object> answerTo(Query<?> query) {
    if (query instanceof VersionedKeyQuery<?, ?> one) {
      return () -> {
        Version found = asOf((Bytes) one.key(), millis(one.asOfTimestamp(), Long.MAX_VALUE));
        return found == null ? null : found.toRecord();
      };
    }
    if (query instanceof MultiVersionedKeyQuery<?, ?> many) {
      return () ->
          between(
              (Bytes) many.key(),
              millis(many.fromTime(), Long.MIN_VALUE),
              millis(many.toTime(), Long.MAX_VALUE),
              many.resultOrder() != ResultOrder.ASCENDING);
    }
    return null;
  }

  /** Returns the versions with a value that were current between two times, as they are read. */
  private Records between(Bytes key, long from, long to, boolean isNewestFirst) {
    return read(
        rows -> {
          Stream<Version> latest = Stream.ofNullable(History.latest(rows, key));
          RowIterator<Long> filed =
              new RowIterator<>(
                      this,
                      to < segments.horizon()
                          ? List.of()
                          : segments.ofKeys(key, key, from, Long.MAX_VALUE, isNewestFirst),
                      stored -> history.replacedAfter(stored, key, from))
                  .opened();
          Stream<Version> old =
              StreamSupport.stream(
                      Spliterators.spliteratorUnknownSize(filed, Spliterator.ORDERED), false)
                  .map(row -> Version.decode(row.value, row.key));
          Predicate<Version> hasBegun = version -> version.from() <= to;
          Stream<Version> all =
              isNewestFirst
                  ? Stream.concat(latest, old).filter(hasBegun)
                  : Stream.concat(old, latest).takeWhile(hasBegun);
          return new Records(all.filter(version -> version.value() != null).iterator(), filed);
        });
  }

  private static long millis(Optional<Instant> time, long otherwise) {
    return time.map(Instant::toEpochMilli).orElse(otherwise);
  }

  private record Records(Iterator<Version> versions, RowIterator<Long> rows)
      implements VersionedRecordIterator<byte[]> {
    @Override
    public boolean hasNext() {
      return versions.hasNext();
    }

    @Override
    public VersionedRecord<byte[]> next() {
      return versions.next().toRecord();
    }

    @Override
    public void close() {
      rows.close();
    }
  }

  private static UnsupportedOperationException unversioned(String method) {
    return new UnsupportedOperationException("A versioned store has no " + method);
  }

  @Override
  public void put(Bytes key, byte[] value) {
    throw unversioned("put without a time");
  }

  @Override
  public byte[] putIfAbsent(Bytes key, byte[] value) {
    throw unversioned("putIfAbsent");
  }

  @Override
  public void putAll(List<KeyValue<Bytes, byte[]>> entries) {
    throw unversioned("putAll");
  }

  @Override
  public byte[] delete(Bytes key) {
    throw unversioned("delete without a time");
  }

  @Override
  public KeyValueIterator<Bytes, byte[]> range(Bytes from, Bytes to) {
    throw unversioned("range");
  }

  @Override
  public KeyValueIterator<Bytes, byte[]> all() {
    throw unversioned("all");
  }

  @Override
  public long approximateNumEntries() {
    throw unversioned("approximateNumEntries");
  }
}
