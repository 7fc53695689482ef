package io.bloomery.kafka.internal.store;

import static java.util.Objects.requireNonNull;

import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.keys.StoreKind;
import io.bloomery.kafka.internal.keys.TimedKey;
import io.bloomery.kafka.internal.state.LocalState;
import io.bloomery.kafka.internal.state.StoreSpec;
import io.bloomery.kafka.internal.state.TaskState;
import io.bloomery.options.KeyRange;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Window;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.WindowRangeQuery;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlySessionStore;
import org.apache.kafka.streams.state.SessionBytesStoreSupplier;
import org.apache.kafka.streams.state.SessionStore;
import org.jspecify.annotations.Nullable;

/** Kafka's session store. A session is filed under its end. */
public class Sessions extends BytesStore implements SessionStore<Bytes, byte[]> {
  private static final int TAIL_BYTES = StoreKind.SESSIONS.tailBytes();

  /**
   * What a store is made with. The retention is in milliseconds.
   *
   * @param kafkas the store that Kafka would have used, whose files this one may have to copy
   */
  public record Shape(
      String name,
      ValueFormat format,
      long retention,
      Emission emission,
      boolean isFromDsl,
      Supplier<SessionBytesStoreSupplier> kafkas) {
    public long segmentInterval() {
      return Segments.intervalFor(retention);
    }
  }

  private final Shape shape;
  private final Segments segments;

  public Sessions(Shape shape) {
    this(
        shape,
        new Segments(
            shape.name, shape.retention, StoreKind.SESSIONS, shape.emission != Emission.ON_UPDATE));
  }

  private Sessions(Shape shape, Segments segments) {
    super(
        new TaskState(
            new StoreSpec(
                shape.name,
                StoreKind.SESSIONS,
                shape.format + " sessions " + segments.layout(),
                shape.isFromDsl)),
        IsolationLevel.READ_UNCOMMITTED);
    this.shape = shape;
    this.segments = segments;
  }

  private Sessions(Sessions store, IsolationLevel level) {
    super(store.state, level);
    this.shape = store.shape;
    this.segments = store.segments;
  }

  @Override
  Sessions at(IsolationLevel other) {
    return new Sessions(this, other);
  }

  @Override
  public ReadOnlySessionStore<Bytes, byte[]> readOnly(IsolationLevel other) {
    return at(other);
  }

  /** Newer versions of Kafka ask, so that they restore nothing that has expired. */
  public long retentionPeriod() {
    return shape.retention;
  }

  @Override
  void start(StateStoreContext context) {
    read(rows -> segments.load(rows, context));
  }

  @Override
  Position copyKafkas(StateStoreContext context) {
    return KafkasRows.forEach(
        shape.kafkas.get().get(), context, old -> old.fetch(null, null), this::put);
  }

  @Override
  public void put(Windowed<Bytes> session, byte @Nullable [] value) {
    Window window = session.window();
    state.write(
        local ->
            segments.put(
                local,
                TimedKey.of(session.key(), window.end(), window.start(), TAIL_BYTES),
                value));
  }

  @Override
  public void remove(Windowed<Bytes> session) {
    put(session, null);
  }

  @Override
  void restore(LocalState local, Collection<ConsumerRecord<byte[], byte[]>> records) {
    segments.restore(local, records);
  }

  @Override
  public byte @Nullable [] fetchSession(Bytes key, long start, long end) {
    return read(
        rows ->
            end <= segments.horizon()
                ? null
                : segments.get(rows, TimedKey.of(key, end, start, TAIL_BYTES)));
  }

  /**
   * Emit-on-close asks this. It also gets sessions past the retention, until their segment goes.
   */
  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> findSessions(long earliestEnd, long latestEnd) {
    return read(
        rows ->
            new RowIterator<>(
                this,
                segments.ofTimes(earliestEnd, latestEnd, false),
                sessionIf(found -> found.time() >= earliestEnd && found.time() <= latestEnd)));
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> findSessions(
      Bytes key, long earliestEnd, long latestStart) {
    return findSessions(requireNonNull(key, "key cannot be null"), key, earliestEnd, latestStart);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFindSessions(
      Bytes key, long earliestEnd, long latestStart) {
    return backwardFindSessions(
        requireNonNull(key, "key cannot be null"), key, earliestEnd, latestStart);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> findSessions(
      @Nullable Bytes first, @Nullable Bytes last, long earliestEnd, long latestStart) {
    return find(first, last, earliestEnd, latestStart, false);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFindSessions(
      @Nullable Bytes first, @Nullable Bytes last, long earliestEnd, long latestStart) {
    return find(first, last, earliestEnd, latestStart, true);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> fetch(Bytes key) {
    return findSessions(key, 0, Long.MAX_VALUE);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetch(Bytes key) {
    return backwardFindSessions(key, 0, Long.MAX_VALUE);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> fetch(
      @Nullable Bytes first, @Nullable Bytes last) {
    return findSessions(first, last, 0, Long.MAX_VALUE);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetch(
      @Nullable Bytes first, @Nullable Bytes last) {
    return backwardFindSessions(first, last, 0, Long.MAX_VALUE);
  }

  private KeyValueIterator<Windowed<Bytes>, byte[]> find(
      @Nullable Bytes first,
      @Nullable Bytes last,
      long earliestEnd,
      long latestStart,
      boolean isBackward) {
    return read(
        rows -> {
          long oldest = Math.max(earliestEnd, segments.horizon() + 1);
          List<KeyRange> ranges =
              areCrossed(first, last)
                  ? List.of()
                  : segments.ofKeys(first, last, oldest, Long.MAX_VALUE, isBackward);
          Function<byte[], @Nullable Windowed<Bytes>> wanted =
              sessionIf(
                  found ->
                      found.time() >= oldest
                          && found.tail() <= latestStart
                          && found.isKeyBetween(first, last));
          return first != null && first.equals(last)
              ? new RowIterator.OfOneKey<>(this, ranges, wanted)
              : new RowIterator<>(this, ranges, wanted);
        });
  }

  private Function<byte[], @Nullable Windowed<Bytes>> sessionIf(Predicate<TimedKey> isWanted) {
    return stored -> {
      TimedKey found = segments.keyOf(stored);
      return isWanted.test(found)
          ? new Windowed<>(found.key(), new SessionWindow(found.tail(), found.time()))
          : null;
    };
  }

  @Override
  @Nullable Supplier<@Nullable Object> answerTo(Query<?> query) {
    if (query instanceof WindowRangeQuery<?, ?> one && one.getKey().isPresent()) {
      return () -> fetch((Bytes) one.getKey().get());
    }
    return null;
  }
}
