package io.bloomery.benchmarks.ycsb;

import io.bloomery.benchmarks.engine.NativeObjects;
import io.bloomery.benchmarks.engine.PeerSettings;
import io.bloomery.benchmarks.engine.RocksOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.PerfLevel;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

/** Records in RocksDB, read into reused arrays: the fastest of its Java calls. */
final class RocksRecords implements RecordStore {
  /** Room for YCSB's record of ten 100-byte fields. A longer one is an error. */
  private static final int BUFFER_BYTES = 1280;

  static {
    RocksDB.loadLibrary();
  }

  private final NativeObjects owned = new NativeObjects();
  private final ReadOptions reading = owned.add(new ReadOptions());
  private final WriteOptions writing = owned.add(new WriteOptions());
  private final List<byte[]> buffers = new ArrayList<>();
  private final RocksDB db;

  RocksRecords(Path directory) {
    Options options = RocksOptions.of(new PeerSettings(0, CACHE_BYTES).compressed(), owned);
    try {
      db = owned.add(RocksDB.open(options.setCreateIfMissing(true), directory.toString()));
    } catch (RocksDBException e) {
      throw new IllegalStateException("RocksDB could not open " + directory, e);
    }
    db.setPerfLevel(PerfLevel.DISABLE);
  }

  @Override
  public @Nullable ByteBuffer get(byte[] key) {
    byte[] buffer = buffer(0);
    try {
      int length = db.get(reading, key, buffer);
      return length == RocksDB.NOT_FOUND ? null : ByteBuffer.wrap(buffer, 0, length);
    } catch (RocksDBException e) {
      throw new IllegalStateException("RocksDB could not read", e);
    }
  }

  @Override
  public List<ByteBuffer> scan(byte[] first, int limit) {
    List<ByteBuffer> records = new ArrayList<>(limit);
    try (RocksIterator rows = db.newIterator(reading)) {
      rows.seek(first);
      if (rows.isValid() && Arrays.equals(rows.key(), first)) {
        do {
          byte[] buffer = buffer(records.size());
          records.add(ByteBuffer.wrap(buffer, 0, rows.value(buffer)));
        } while (records.size() < limit && advance(rows));
      }
      rows.status();
    } catch (RocksDBException e) {
      throw new IllegalStateException("RocksDB could not scan", e);
    }
    return records;
  }

  private static boolean advance(RocksIterator rows) {
    rows.next();
    return rows.isValid();
  }

  private byte[] buffer(int index) {
    if (index == buffers.size()) {
      buffers.add(new byte[BUFFER_BYTES]);
    }
    return buffers.get(index);
  }

  @Override
  public void put(byte[] key, byte[] record) {
    try {
      db.put(writing, key, record);
    } catch (RocksDBException e) {
      throw new IllegalStateException("RocksDB could not write", e);
    }
  }

  @Override
  public void close() {
    owned.close();
  }
}
