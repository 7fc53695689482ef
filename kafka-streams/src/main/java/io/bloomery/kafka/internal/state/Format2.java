package io.bloomery.kafka.internal.state;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.kafka.internal.keys.StoreKind;
import io.bloomery.kafka.internal.keys.TimeOrder;
import io.bloomery.kafka.internal.keys.TimedKey;
import io.bloomery.options.KeyRange;
import java.util.Arrays;

/**
 * Brings the state that Bloomery 0.2.0 wrote up to date. Each step can be cut short and done again,
 * and costs one empty scan once it is done.
 */
final class Format2 {
  private static final KeyRange TIME_ORDER = KeyRange.prefix(new byte[] {2});
  private static final KeyRange UNDO_LOG = KeyRange.prefix(new byte[] {0x20});

  private Format2() {}

  static void upgrade(Store store, StoreKind kind) {
    rollBack(store);
    sortByTime(store, kind);
  }

  /** That log had an even entry for each key, and then an odd one if it had an old value. */
  private static void rollBack(Store store) {
    try (Cursor log = store.scan(UNDO_LOG.reversed())) {
      while (log.next()) {
        WriteBatch step = new WriteBatch();
        byte[] number = log.key();
        byte[] oldValue = null;
        if (number[number.length - 1] % 2 != 0) {
          oldValue = log.value();
          step.delete(number);
          log.next();
        }
        new Row(log.value(), oldValue).addTo(step);
        store.write(step.delete(log.key()));
      }
    }
  }

  /** That copy had the time and the tail before the whole key, which is not Kafka's order. */
  private static void sortByTime(Store store, StoreKind kind) {
    int start = Keys.TAG_BYTES + Long.BYTES + kind.tailBytes();
    try (Cursor rows = store.scan(TIME_ORDER)) {
      while (rows.next()) {
        byte[] old = rows.key();
        TimedKey key = new TimedKey(Arrays.copyOfRange(old, start, old.length), kind.tailBytes());
        store.write(new WriteBatch().put(TimeOrder.encode(key, kind), rows.value()).delete(old));
      }
    }
  }
}
