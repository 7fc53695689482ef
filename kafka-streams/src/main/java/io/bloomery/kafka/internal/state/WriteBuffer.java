package io.bloomery.kafka.internal.state;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects a few writes, so that they share one call to the operating system and one place in the
 * {@link UndoLog}. Kafka needs none of them to be durable before its commit. Reads see the waiting
 * rows, so nobody notices the delay.
 */
final class WriteBuffer implements Rows {
  private static final int MAX_WRITES = 64;
  private static final int MAX_BYTES = 128 << 10;

  private final Store store;
  private final UndoLog undoLog;
  private final WriteBatch batch = new WriteBatch();
  private final NavigableMap<byte[], Row> waiting = new TreeMap<>(Arrays::compareUnsigned);

  /** The stored rows that the waiting ones replace, where they may have to come back. */
  private final List<Row> replaced = new ArrayList<>();

  private int writes;
  private long bytes;

  /** Most writes follow a read of their key, which has then found the old value already. */
  private @Nullable Row lastRead;

  WriteBuffer(Store store, UndoLog undoLog) {
    this.store = store;
    this.undoLog = undoLog;
  }

  void add(Row row, boolean isUndoable) {
    if (row.valueBytes() > Store.MAX_VALUE_BYTES) {
      throw new IllegalArgumentException(
          "a value has " + row.valueBytes() + " bytes, and the limit is " + Store.MAX_VALUE_BYTES);
    }
    if (isUndoable && lastRead != null && Arrays.equals(lastRead.key(), row.key())) {
      remember(lastRead);
    } else if (isUndoable && !waiting.containsKey(row.key())) {
      remember(new Row(row.key(), store.get(row.key())));
    }
    lastRead = null;
    waiting.put(row.key(), row.copy());
    bytes += row.key().length + row.valueBytes();
    if (++writes >= MAX_WRITES || bytes >= MAX_BYTES) {
      send();
    }
  }

  private void remember(Row old) {
    if (bytes + old.valueBytes() > MAX_BYTES) {
      send();
    }
    replaced.add(old);
    bytes += old.valueBytes();
  }

  void send() {
    if (!waiting.isEmpty()) {
      send(batch -> {});
    }
  }

  /** Writes the waiting rows, how to undo them and what {@code more} adds, all or nothing. */
  void send(Consumer<WriteBatch> more) {
    write(
        batch -> {
          if (!replaced.isEmpty()) {
            undoLog.append(replaced, batch);
          }
          more.accept(batch);
        });
  }

  /** The same, and makes every write so far final. */
  void commit(Consumer<WriteBatch> more) {
    write(more.andThen(undoLog::end));
    undoLog.clear(store);
  }

  private void write(Consumer<WriteBatch> afterRows) {
    batch.clear();
    waiting.values().forEach(row -> row.addTo(batch));
    afterRows.accept(batch);
    store.write(batch);
    batch.clear();
    waiting.clear();
    replaced.clear();
    writes = 0;
    bytes = 0;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    Row row = waiting.get(key);
    if (row != null) {
      return row.copy().value();
    }
    row = new Row(key, store.get(key));
    lastRead = row.valueBytes() < MAX_BYTES ? row.copy() : null;
    return row.value();
  }

  @Override
  public Cursor scan(KeyRange range) {
    byte[] first = waiting.ceilingKey(range.lowerBound());
    byte[] end = range.upperBound();
    if (first != null && (end == null || Arrays.compareUnsigned(first, end) < 0)) {
      send();
    }
    return store.scan(range);
  }
}
