package io.bloomery.benchmarks.ycsb;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the binding needs of an engine: records of any length, and a scan from a key. For one
 * thread. A returned buffer is backed by an array, and is valid until the next read.
 */
interface RecordStore extends AutoCloseable {
  /** All else is the engine's default, compression too, except that RocksDB gets a Bloom filter. */
  long CACHE_BYTES = 256 << 20;

  @Nullable ByteBuffer get(byte[] key);

  /** Returns up to {@code limit} records from {@code first} on, or none if that key is absent. */
  List<ByteBuffer> scan(byte[] first, int limit);

  /** Stores a record, with the log on and unsynced. */
  void put(byte[] key, byte[] record);

  @Override
  void close();
}
