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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.TimeWindow;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.query.Query;
import org.apache.kafka.streams.query.WindowKeyQuery;
import org.apache.kafka.streams.query.WindowRangeQuery;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlyWindowStore;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;
import org.apache.kafka.streams.state.WindowStore;
import org.apache.kafka.streams.state.WindowStoreIterator;
import org.jspecify.annotations.Nullable;

/** Kafka's window store. */
public class Windows extends BytesStore implements WindowStore<Bytes, byte[]> {
  private static final int TAIL_BYTES = StoreKind.WINDOWS.tailBytes();

  /**
   * What a store is made with. Times are in milliseconds.
   *
   * @param kafkas the store that Kafka would have used, whose files this one may have to copy
   */
  public record Shape(
      String name,
      ValueFormat format,
      long retention,
      long windowSize,
      boolean retainsDuplicates,
      Emission emission,
      boolean isFromDsl,
      Supplier<WindowBytesStoreSupplier> kafkas) {
    public long segmentInterval() {
      return Segments.intervalFor(retention);
    }
  }

  private final Shape shape;
  private final Segments segments;

  /** The number of the latest row, which tells duplicates apart. Always 0 without them. */
  private final AtomicInteger duplicate;

  public Windows(Shape shape) {
    this(
        shape,
        new Segments(
            shape.name, shape.retention, StoreKind.WINDOWS, shape.emission != Emission.ON_UPDATE));
  }

  private Windows(Shape shape, Segments segments) {
    super(
        new TaskState(
            new StoreSpec(
                shape.name,
                StoreKind.WINDOWS,
                shape.format + " windows " + segments.layout(),
                shape.isFromDsl)),
        IsolationLevel.READ_UNCOMMITTED);
    this.shape = shape;
    this.segments = segments;
    this.duplicate = new AtomicInteger();
  }

  private Windows(Windows store, IsolationLevel level) {
    super(store.state, level);
    this.shape = store.shape;
    this.segments = store.segments;
    this.duplicate = store.duplicate;
  }

  @Override
  Windows at(IsolationLevel other) {
    return new Windows(this, other);
  }

  @Override
  public ReadOnlyWindowStore<Bytes, byte[]> readOnly(IsolationLevel other) {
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
        shape.kafkas.get().get(),
        context,
        WindowStore::all,
        (window, value) -> put(window.key(), value, window.window().start()));
  }

  @Override
  public void put(Bytes key, byte @Nullable [] value, long start) {
    if (shape.retainsDuplicates) {
      if (value == null) {
        return; // It could not say which of the duplicates to delete.
      }
      duplicate.updateAndGet(last -> (last + 1) & Integer.MAX_VALUE);
    }
    state.write(local -> segments.put(local, latest(key, start), value));
  }

  private TimedKey latest(Bytes key, long start) {
    return TimedKey.of(key, start, duplicate.get(), TAIL_BYTES);
  }

  @Override
  void restore(LocalState local, Collection<ConsumerRecord<byte[], byte[]>> records) {
    segments.restore(local, records);
  }

  /** A window that is to be emitted at its close must be seen for one more millisecond. */
  private long oldestStart() {
    return segments.horizon() + (shape.emission == Emission.ON_UPDATE ? 1 : 0);
  }

  @Override
  public byte @Nullable [] fetch(Bytes key, long start) {
    return read(rows -> start < oldestStart() ? null : segments.get(rows, latest(key, start)));
  }

  @Override
  public WindowStoreIterator<byte[]> fetch(Bytes key, long from, long to) {
    return ofKey(key, from, to, false);
  }

  @Override
  public WindowStoreIterator<byte[]> backwardFetch(Bytes key, long from, long to) {
    return ofKey(key, from, to, true);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> fetch(
      @Nullable Bytes first, @Nullable Bytes last, long from, long to) {
    return ofKeys(first, last, from, to, false);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetch(
      @Nullable Bytes first, @Nullable Bytes last, long from, long to) {
    return ofKeys(first, last, from, to, true);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> fetchAll(long from, long to) {
    return ofTimes(from, to, false);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardFetchAll(long from, long to) {
    return ofTimes(from, to, true);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> all() {
    return ofTimes(0, Long.MAX_VALUE, false);
  }

  @Override
  public KeyValueIterator<Windowed<Bytes>, byte[]> backwardAll() {
    return ofTimes(0, Long.MAX_VALUE, true);
  }

  private WindowStoreIterator<byte[]> ofKey(Bytes key, long from, long to, boolean isBackward) {
    requireNonNull(key, "key cannot be null");
    return read(
        rows ->
            new RowIterator.OfWindows(
                this,
                segments.ofKeys(key, key, Math.max(from, oldestStart()), to, isBackward),
                stored -> {
                  TimedKey found = segments.keyOf(stored);
                  return found.isKeyBetween(key, key) ? found.time() : null;
                }));
  }

  private KeyValueIterator<Windowed<Bytes>, byte[]> ofKeys(
      @Nullable Bytes first, @Nullable Bytes last, long from, long to, boolean isBackward) {
    return read(
        rows -> {
          if (areCrossed(first, last)) {
            return windows(List.of(), first, last, from, to);
          }
          long oldest = Math.max(from, oldestStart());
          List<KeyRange> ranges =
              shape.emission == Emission.ON_CLOSE
                  ? segments.ofTimes(oldest, to, isBackward)
                  : segments.ofKeys(first, last, oldest, to, isBackward);
          return windows(ranges, first, last, oldest, to);
        });
  }

  private KeyValueIterator<Windowed<Bytes>, byte[]> ofTimes(
      long from, long to, boolean isBackward) {
    return read(
        rows -> {
          long oldest = Math.max(from, oldestStart());
          return windows(segments.ofTimes(oldest, to, isBackward), null, null, oldest, to);
        });
  }

  private KeyValueIterator<Windowed<Bytes>, byte[]> windows(
      List<KeyRange> ranges, @Nullable Bytes first, @Nullable Bytes last, long from, long to) {
    return new RowIterator<>(
        this,
        ranges,
        stored -> {
          TimedKey found = segments.keyOf(stored);
          long start = found.time();
          if (start < Math.max(0, from) || start > to || !found.isKeyBetween(first, last)) {
            return null;
          }
          long end = start + Math.min(shape.windowSize, Long.MAX_VALUE - start);
          return new Windowed<>(found.key(), new TimeWindow(start, end));
        });
  }

  @Override
  @Nullable Supplier<@Nullable Object> answerTo(Query<?> query) {
    if (query instanceof WindowKeyQuery<?, ?> one
        && one.getTimeFrom().isPresent()
        && one.getTimeTo().isPresent()) {
      return () -> fetch((Bytes) one.getKey(), one.getTimeFrom().get(), one.getTimeTo().get());
    }
    if (query instanceof WindowRangeQuery<?, ?> all
        && all.getTimeFrom().isPresent()
        && all.getTimeTo().isPresent()) {
      return () -> fetchAll(all.getTimeFrom().get(), all.getTimeTo().get());
    }
    return null;
  }
}
