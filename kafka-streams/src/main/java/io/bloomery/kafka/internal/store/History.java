package io.bloomery.kafka.internal.store;

import io.bloomery.Cursor;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.kafka.internal.keys.TimedKey;
import io.bloomery.kafka.internal.state.LocalState;
import io.bloomery.kafka.internal.state.Row;
import io.bloomery.kafka.internal.state.Rows;
import io.bloomery.kafka.internal.state.TaskState;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The versions of each key. The latest is an ordinary row. An older one is filed under the time at
 * which it was replaced, so that it goes with that segment once no read within the retention can
 * need it. Where no version covers a time, the key was absent.
 *
 * <p>Every call is made under the lock of the store's {@link TaskState}.
 */
final class History {
  /** What Kafka takes for "too old, and not stored". */
  static final long NOT_PUT = Long.MIN_VALUE;

  private final Segments segments;

  History(Segments segments) {
    this.segments = segments;
  }

  /** Returns the version with a value that was current at {@code time}, or null. */
  @Nullable Version asOf(Rows rows, Bytes key, long time) {
    Version latest = latest(rows, key);
    if (latest != null && latest.from() <= time) {
      return latest;
    }
    Version old = time < segments.horizon() ? null : firstAfter(rows, key, time);
    return old != null && old.from() <= time && old.value() != null ? old : null;
  }

  /**
   * Stores a version, and returns the time of the next, {@link Version#LATEST} or {@link #NOT_PUT}.
   */
  long put(LocalState local, Bytes key, byte @Nullable [] value, long time) {
    if (time < Math.max(0, segments.horizon())) {
      return NOT_PUT;
    }
    Version latest = latest(local.rows(), key);
    boolean isNewest = latest != null && latest.from() <= time;
    Version old = isNewest ? null : firstAfter(local.rows(), key, time);
    Version next = old != null ? old : latest;
    Version put =
        new Version(
            time,
            next == null ? Version.LATEST : next.from() > time ? next.from() : next.to(),
            value);

    // The version that is cut short comes first, so that a replay after a crash finishes the job.
    List<Row> rows = new ArrayList<>();
    if (next != null && next.from() < time) {
      rows.addAll(rowsFor(key, next.until(time)));
    }
    if (put.to() != Version.LATEST) {
      rows.addAll(rowsFor(key, put));
    } else if (value != null || latest != null) {
      rows.add(new Row(Keys.row(key), value == null ? null : put.encode()));
    } else if (segments.get(local.rows(), filed(key, time)) == null) {
      // A deletion of nothing is kept too, since it ends any older version that arrives later.
      rows.addAll(rowsFor(key, put.until(time)));
    }
    segments.advance(local, time);
    local.write(rows);
    return put.to();
  }

  private List<Row> rowsFor(Bytes key, Version old) {
    return segments.rowsFor(filed(key, old.to()), old.encode());
  }

  private static TimedKey filed(Bytes key, long time) {
    return TimedKey.of(key, time, 0, 0);
  }

  static @Nullable Version latest(Rows rows, Bytes key) {
    byte[] stored = rows.get(Keys.row(key));
    return stored == null ? null : Version.decode(stored, Version.LATEST);
  }

  /** Returns the first version that was replaced after {@code time}, or null. */
  private @Nullable Version firstAfter(Rows rows, Bytes key, long time) {
    for (KeyRange range : segments.ofKeys(key, key, time, Long.MAX_VALUE, false)) {
      try (Cursor cursor = rows.scan(range)) {
        while (cursor.next()) {
          Long replaced = replacedAfter(cursor.key(), key, time);
          if (replaced != null) {
            return Version.decode(cursor.value(), replaced);
          }
        }
      }
    }
    return null;
  }

  /**
   * Returns when a stored version was replaced, if it is of this key and that was after {@code
   * time}. This alone needs no lock.
   */
  @Nullable Long replacedAfter(byte[] stored, Bytes key, long time) {
    TimedKey found = segments.keyOf(stored);
    return found.time() > time && found.isKeyBetween(key, key) ? found.time() : null;
  }
}
