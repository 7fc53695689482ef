package io.bloomery.kafka.internal.store;

import static java.util.Objects.requireNonNull;

import io.bloomery.Cursor;
import io.bloomery.kafka.internal.keys.Segment;
import io.bloomery.kafka.internal.keys.StoreKind;
import io.bloomery.kafka.internal.keys.TimeOrder;
import io.bloomery.kafka.internal.keys.TimedKey;
import io.bloomery.kafka.internal.state.LocalState;
import io.bloomery.kafka.internal.state.Row;
import io.bloomery.kafka.internal.state.Rows;
import io.bloomery.kafka.internal.state.TaskState;
import io.bloomery.kafka.internal.state.Warnings;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.metrics.StreamsMetricsImpl;
import org.apache.kafka.streams.processor.internals.metrics.TaskMetrics;
import org.jspecify.annotations.Nullable;

/**
 * Rows that expire with stream time, which is the latest time that has been put. As in Kafka's own
 * stores, time is cut into segments, and one goes whole once all of it is past the retention. Here
 * that is a single range deletion.
 *
 * <p>Every call is made under the lock of the store's {@link TaskState}.
 */
final class Segments {
  private final String store;
  private final long retention;
  private final long interval;
  private final StoreKind kind;
  private final int tailBytes;
  private final boolean hasTimeOrder;

  /** The segments that may have rows, by number. */
  private final NavigableMap<Long, Segment> live = new TreeMap<>();

  private long streamTime;
  private @Nullable Sensor dropped;
  private boolean hasWarned;

  Segments(String store, long retention, StoreKind kind, boolean hasTimeOrder) {
    this.store = store;
    this.retention = retention;
    this.interval = intervalFor(retention);
    this.kind = kind;
    this.tailBytes = kind.tailBytes();
    this.hasTimeOrder = hasTimeOrder;
  }

  /** Kafka's own rule. */
  static long intervalFor(long retention) {
    return Math.max(retention / 2, 60_000);
  }

  /** Describes what the stored keys depend on. */
  String layout() {
    return "in segments of " + interval + " ms" + (hasTimeOrder ? " and by time" : "");
  }

  /**
   * Finds the segments of a store that has just opened. Stream time starts again, as in Kafka's.
   */
  Segments load(Rows rows, StateStoreContext context) {
    streamTime = -1;
    dropped =
        TaskMetrics.droppedRecordsSensor(
            Thread.currentThread().getName(),
            context.taskId().toString(),
            (StreamsMetricsImpl) context.metrics());
    live.clear();
    try (Cursor cursor = rows.scan(Segment.all())) {
      while (cursor.next()) {
        cursor.seek(segment(Segment.numberOf(cursor.key())).end());
      }
    }
    return this;
  }

  private Segment segment(long number) {
    return live.computeIfAbsent(number, absent -> new Segment(number, interval));
  }

  private long numberAt(long time) {
    return Math.max(0, time / interval);
  }

  /** Returns stream time less the retention. */
  long horizon() {
    return streamTime - retention;
  }

  /** Moves stream time up to {@code time}, and drops the segments that this leaves behind. */
  void advance(LocalState local, long time) {
    streamTime = Math.max(streamTime, time);
    long oldest = numberAt(horizon());
    if (!live.isEmpty() && live.firstKey() < oldest) {
      live.headMap(oldest).clear();
      local.drop(new Segment(oldest, interval).allBefore());
      if (hasTimeOrder) {
        local.drop(TimeOrder.before(oldest * interval));
      }
    }
  }

  /** Writes a processor's row. One whose segment has gone is counted as dropped. */
  void put(LocalState local, TimedKey key, byte @Nullable [] value) {
    advance(local, key.time());
    List<Row> rows = rowsFor(key, value);
    if (!rows.isEmpty()) {
      local.write(rows);
    } else if (value != null) {
      countDropped();
    }
  }

  /** Writes changelog records, but none that a later one among them would drop. */
  void restore(LocalState local, Collection<ConsumerRecord<byte[], byte[]>> records) {
    advance(
        local,
        records.stream()
            .mapToLong(record -> new TimedKey(record.key(), tailBytes).time())
            .max()
            .orElse(-1));
    List<Row> rows = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      rows.addAll(rowsFor(new TimedKey(record.key(), tailBytes), record.value()));
    }
    local.write(rows);
  }

  /** Returns the writes that store a row, or none if its segment has gone. */
  List<Row> rowsFor(TimedKey key, byte @Nullable [] value) {
    long number = numberAt(key.time());
    if (number < numberAt(horizon())) {
      return List.of();
    }
    Row row = new Row(segment(number).encode(key), value);
    return hasTimeOrder ? List.of(row, new Row(TimeOrder.encode(key, kind), value)) : List.of(row);
  }

  void countDropped() {
    requireNonNull(dropped).record();
    if (!hasWarned) {
      hasWarned = true;
      Warnings.log(
          "Store "
              + store
              + " dropped a record that is older than its retention of "
              + retention
              + " ms. Kafka's metric dropped-records counts this one and any that follow.");
    }
  }

  byte @Nullable [] get(Rows rows, TimedKey key) {
    Segment segment = live.get(numberAt(key.time()));
    return segment == null ? null : rows.get(segment.encode(key));
  }

  /** Returns the ranges that have the rows of some keys between two times, and perhaps others. */
  List<KeyRange> ofKeys(
      @Nullable Bytes first, @Nullable Bytes last, long from, long to, boolean isBackward) {

    return ranges(
        from,
        to,
        isBackward,
        segment ->
            first != null && first.equals(last)
                ? segment.ofKey(first, from, to, tailBytes)
                : segment.ofKeys(first, last, tailBytes));
  }

  /** The same for all keys, from the copy that is sorted by time if there is one. */
  List<KeyRange> ofTimes(long from, long to, boolean isBackward) {
    if (!hasTimeOrder) {
      return ofKeys(null, null, from, to, isBackward);
    }
    return ranges(
        from,
        to,
        isBackward,
        segment ->
            TimeOrder.between(
                Math.max(from, segment.firstTime()), Math.min(to, segment.lastTime())));
  }

  private List<KeyRange> ranges(
      long from, long to, boolean isBackward, Function<Segment, KeyRange> rangeIn) {
    List<KeyRange> ranges = new ArrayList<>();
    for (Segment segment : between(from, to)) {
      KeyRange range = rangeIn.apply(segment);
      ranges.add(isBackward ? range.reversed() : range);
    }
    if (isBackward) {
      Collections.reverse(ranges);
    }
    return ranges;
  }

  private Collection<Segment> between(long from, long to) {
    return from > to || to < 0
        ? List.of()
        : live.subMap(numberAt(from), true, numberAt(to), true).values();
  }

  /** Decodes a key of one of the ranges. This alone needs no lock. */
  TimedKey keyOf(byte[] stored) {
    return TimeOrder.holds(stored)
        ? TimeOrder.decode(stored, kind)
        : Segment.decode(stored, tailBytes);
  }
}
