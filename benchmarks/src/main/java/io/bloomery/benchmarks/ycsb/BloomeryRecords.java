package io.bloomery.benchmarks.ycsb;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records in Bloomery, through its public API. */
final class BloomeryRecords implements RecordStore {
  private final Store store;

  BloomeryRecords(Path directory) {
    store = Store.open(directory, Options.builder().blockCacheBytes(CACHE_BYTES).build());
  }

  @Override
  public @Nullable ByteBuffer get(byte[] key) {
    byte[] record = store.get(key);
    return record == null ? null : ByteBuffer.wrap(record);
  }

  @Override
  public List<ByteBuffer> scan(byte[] first, int limit) {
    List<ByteBuffer> records = new ArrayList<>(limit);
    try (Cursor cursor = store.scan(KeyRange.from(first))) {
      if (cursor.next() && Arrays.equals(cursor.key(), first)) {
        do {
          records.add(ByteBuffer.wrap(cursor.value()));
        } while (records.size() < limit && cursor.next());
      }
    }
    return records;
  }

  @Override
  public void put(byte[] key, byte[] record) {
    store.put(key, record);
  }

  @Override
  public void close() {
    store.close();
  }
}
