package io.bloomery.kafka.internal.state;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.List;

/**
 * What each write since the last commit replaced, stored beside the rows. After a crash or an
 * aborted transaction it takes the store back to that commit, so Kafka restores only from there.
 *
 * <p>A write has two numbers. The even one holds its key, and the odd one the old value, if there
 * was one. The log takes no heap, however long a transaction is.
 */
final class UndoLog {
  private final Store store;
  private final List<KeyRange> expired = new ArrayList<>();
  private long first;
  private long next;

  UndoLog(Store store) {
    this.store = store;
  }

  /**
   * Undoes what a store's log holds, newest first. If this is cut short, doing it again gives the
   * same rows.
   */
  static void rollBack(Store store) {
    KeyRange all = KeyRange.between(Keys.undo(0), Keys.undo(Long.MAX_VALUE));
    boolean hasEntries = false;
    try (Cursor entries = store.scan(all.reversed())) {
      byte[] oldValue = null;
      while (entries.next()) {
        hasEntries = true;
        byte[] number = entries.key();
        if (number[number.length - 1] % 2 != 0) {
          oldValue = entries.value();
        } else {
          WriteBatch undo = new WriteBatch();
          new Row(entries.value(), oldValue).addTo(undo);
          store.write(undo);
          oldValue = null;
        }
      }
    }
    if (hasEntries) {
      store.deleteRange(all);
    }
  }

  /**
   * Adds how to undo a write to the batch that makes it. If that batch has the key already, both
   * entries hold the same old value, which does no harm.
   */
  void remember(byte[] key, WriteBatch batch) {
    byte[] oldValue = store.get(key);
    batch.put(Keys.undo(next), key);
    if (oldValue != null) {
      batch.put(Keys.undo(next + 1), oldValue);
    }
    next += 2;
  }

  /** The deletion of a range cannot be undone, so it waits for the commit. */
  void dropAtCommit(KeyRange range) {
    expired.add(range);
  }

  boolean isEmpty() {
    return first == next && expired.isEmpty();
  }

  /** Adds the end of the transaction to the batch that commits it. */
  void commit(WriteBatch batch) {
    batch.deleteRange(KeyRange.between(Keys.undo(first), Keys.undo(next)));
    expired.forEach(batch::deleteRange);
    expired.clear();
    first = next;
  }
}
