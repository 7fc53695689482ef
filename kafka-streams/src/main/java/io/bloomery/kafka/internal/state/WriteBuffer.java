package io.bloomery.kafka.internal.state;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Collects a few writes, so that they share one call to the operating system. Kafka needs none of
 * them to be durable before its commit. A read that would meet a waiting row has them all written
 * first, so nobody sees the delay.
 */
final class WriteBuffer implements Rows {
  private static final int MAX_ROWS = 64;
  private static final int MAX_BYTES = 128 << 10;

  private final Store store;
  private final WriteBatch batch = new WriteBatch();

  /** The keys of the waiting rows. */
  private final NavigableSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);

  WriteBuffer(Store store) {
    this.store = store;
  }

  /**
   * For writes that no read asks about, or that are sent at once. They keep their place in the
   * order.
   */
  WriteBatch batch() {
    return batch;
  }

  void add(Row row) {
    row.addTo(batch);
    keys.add(row.key());
    if (batch.size() >= MAX_ROWS || batch.bytes() >= MAX_BYTES) {
      send();
    }
  }

  void send() {
    if (batch.size() > 0) {
      store.write(batch);
      batch.clear();
      keys.clear();
    }
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    if (keys.contains(key)) {
      send();
    }
    return store.get(key);
  }

  @Override
  public Cursor scan(KeyRange range) {
    byte[] first = keys.ceiling(range.lowerBound());
    byte[] end = range.upperBound();
    if (first != null && (end == null || Arrays.compareUnsigned(first, end) < 0)) {
      send();
    }
    return store.scan(range);
  }
}
