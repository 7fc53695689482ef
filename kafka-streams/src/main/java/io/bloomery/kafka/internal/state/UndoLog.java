package io.bloomery.kafka.internal.state;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.kafka.internal.keys.Keys;
import io.bloomery.options.KeyRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * What the writes since the last commit replaced, stored beside the rows. After a crash or an
 * aborted transaction it takes the store back to that commit, so Kafka restores only from there.
 *
 * <p>Each batch of writes has two entries. The even one lists its keys, with the lengths of their
 * old values. The odd one has those values, apart since one of them can fill an entry. The log
 * takes no heap, however long a transaction is.
 *
 * <p>The log counts only while it has its first entry, so a commit ends it by deleting that.
 */
final class UndoLog {
  private static final int ABSENT = -1;

  private static final int DELETIONS_IN_A_BATCH = 1000;

  private static final KeyRange ALL = KeyRange.between(Keys.undo(0), Keys.undo(Long.MAX_VALUE));

  private final List<KeyRange> expired = new ArrayList<>();
  private volatile long entries;

  /**
   * Undoes what a store's log holds, newest first. Each step deletes its own entries, so a rollback
   * that is cut short goes on where it was.
   */
  static void rollBack(Store store) {
    boolean isCommitted = store.get(Keys.undo(0)) == null;
    try (Cursor log = store.scan(ALL.reversed())) {
      while (log.next()) {
        WriteBatch step = new WriteBatch().delete(log.key());
        ByteBuffer values = ByteBuffer.wrap(log.value());
        log.next();
        ByteBuffer keys = ByteBuffer.wrap(log.value());
        while (!isCommitted && keys.hasRemaining()) {
          byte[] key = take(keys, keys.getInt());
          int length = keys.getInt();
          new Row(key, length == ABSENT ? null : take(values, length)).addTo(step);
        }
        store.write(step.delete(log.key()));
      }
    }
  }

  private static byte[] take(ByteBuffer from, int length) {
    byte[] bytes = new byte[length];
    from.get(bytes);
    return bytes;
  }

  /** Adds the rows that a batch replaces to that same batch. */
  void append(List<Row> replaced, WriteBatch batch) {
    int keyBytes = 0;
    int valueBytes = 0;
    for (Row row : replaced) {
      keyBytes += 2 * Integer.BYTES + row.key().length;
      valueBytes += row.valueBytes();
    }
    ByteBuffer keys = ByteBuffer.allocate(keyBytes);
    ByteBuffer values = ByteBuffer.allocate(valueBytes);
    for (Row row : replaced) {
      byte[] value = row.value();
      keys.putInt(row.key().length).put(row.key()).putInt(value == null ? ABSENT : value.length);
      if (value != null) {
        values.put(value);
      }
    }
    long next = entries;
    batch.put(Keys.undo(next), keys.array()).put(Keys.undo(next + 1), values.array());
    entries = next + 2;
  }

  /** The deletion of a range cannot be undone, so it waits for the commit. */
  void dropAtCommit(KeyRange range) {
    expired.add(range);
  }

  long entries() {
    return entries;
  }

  /**
   * Adds the end of the log to the batch of a commit. Once that is written, call {@link #clear}.
   */
  void end(WriteBatch batch) {
    deleteFrom(0, batch);
    expired.forEach(batch::deleteRange);
  }

  /**
   * Deletes the rest of a long log. A range deletion would slow reads until it was merged away, and
   * spoil the store's estimate of its keys.
   */
  void clear(Store store) {
    for (long first = DELETIONS_IN_A_BATCH; first < entries; first += DELETIONS_IN_A_BATCH) {
      store.write(deleteFrom(first, new WriteBatch()));
    }
    entries = 0;
    expired.clear();
  }

  private WriteBatch deleteFrom(long first, WriteBatch batch) {
    LongStream.range(first, Math.min(entries, first + DELETIONS_IN_A_BATCH))
        .forEach(number -> batch.delete(Keys.undo(number)));
    return batch;
  }
}
