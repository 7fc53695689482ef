package io.bloomery.benchmarks.engine;

import io.bloomery.error.StoreLockedException;
import io.bloomery.options.Durability;
import io.bloomery.options.KeyRange;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.FlushOptions;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.Options;
import org.rocksdb.PerfContext;
import org.rocksdb.PerfLevel;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.TableProperties;
import org.rocksdb.WriteOptions;

/**
 * RocksDB through JNI, with statistics off and the fastest of its Java calls for each job, as
 * compared on 50,000 cached rows.
 *
 * <ul>
 *   <li>A miss: {@code keyExists}, just ahead of the forms of {@code get}.
 *   <li>A hit and a scan: into the caller's array, ahead of a new array and of a direct buffer.
 *   <li>A batch: {@code multiGetAsList}, well ahead of {@code multiGetByteBuffers}.
 *   <li>A put: from arrays, just ahead of direct buffers.
 * </ul>
 *
 * <p>On one thread, {@code LRUCache} serves hits faster than {@code HyperClockCache}. Filters and
 * indexes stay outside the cache, as in Bloomery.
 */
final class RocksEngine implements Engine {
  private static final List<String> BUSY_PROPERTIES =
      List.of(
          "rocksdb.mem-table-flush-pending",
          "rocksdb.num-running-flushes",
          "rocksdb.compaction-pending",
          "rocksdb.num-running-compactions");

  static {
    RocksDB.loadLibrary();
  }

  private final NativeObjects owned = new NativeObjects();
  private final ReadOptions reading = owned.add(new ReadOptions());
  private final WriteOptions writing = owned.add(new WriteOptions());
  private final RocksTableBytes written = owned.add(new RocksTableBytes());
  private final RocksDB db;
  private @Nullable RocksIterator keptIterator;

  RocksEngine(Path directory, Settings settings) {
    this(directory, owner -> RocksOptions.of(settings, owner));
  }

  RocksEngine(Path directory, PeerSettings settings) {
    this(directory, owner -> RocksOptions.of(settings, owner));
    writing.setSync(settings.durability() == Durability.SYNCED);
  }

  RocksEngine(Path directory, Function<NativeObjects, Options> chosen) {
    try {
      Options options = chosen.apply(owned).setCreateIfMissing(true).setListeners(List.of(written));
      db = owned.add(RocksDB.open(options, directory.toString()));
    } catch (RocksDBException e) {
      close();
      // RocksDB has no status code for a held lock, but names the lock file.
      if (String.valueOf(e.getMessage()).contains("LOCK:")) {
        throw new StoreLockedException(directory + " is in use");
      }
      throw failure(e);
    }
    prepareThread();
  }

  /** RocksDB's counters are switched off for each thread apart. */
  @Override
  public void prepareThread() {
    db.setPerfLevel(PerfLevel.DISABLE);
  }

  @Override
  public boolean contains(byte[] key) {
    return db.keyExists(reading, key);
  }

  @Override
  public byte @Nullable [] get(byte[] key, byte[] buffer) {
    try {
      int length = db.get(reading, key, buffer);
      return length == RocksDB.NOT_FOUND ? null : filled(buffer, length);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public List<byte @Nullable []> getAll(List<byte[]> keys) {
    try {
      return db.multiGetAsList(reading, keys);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public Scan scan(KeyRange range) {
    return new RocksScan(db, reading, range);
  }

  @Override
  public Scan seek(byte[] from) {
    RocksIterator iterator = db.newIterator(reading);
    return new RocksSeek(iterator, from, iterator::close);
  }

  /** A refresh lets the iterator see current data, as a new one would. */
  @Override
  public Scan seekWithKeptIterator(byte[] from) {
    if (keptIterator == null) {
      keptIterator = owned.add(db.newIterator(reading));
    }
    try {
      keptIterator.refresh();
    } catch (RocksDBException e) {
      throw failure(e);
    }
    return new RocksSeek(keptIterator, from, () -> {});
  }

  @Override
  public void put(byte[] key, byte[] value) {
    try {
      db.put(writing, key, value);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public Optional<ExpiringPut> expiringPut() {
    // TtlDB has one lifetime for a whole column family, and reads the real clock.
    return Optional.empty();
  }

  @Override
  public void delete(byte[] key) {
    try {
      db.delete(writing, key);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public void flush() {
    try (FlushOptions options = new FlushOptions()) {
      db.flush(options.setWaitForFlush(true));
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public void compact() {
    try (CompactRangeOptions options = new CompactRangeOptions()) {
      // Otherwise a lone table is only moved down, and not cut to the table size.
      options.setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized);
      db.compactRange(db.getDefaultColumnFamily(), null, null, options);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public boolean backgroundWorkPending() {
    try {
      for (String property : BUSY_PROPERTIES) {
        if (db.getLongProperty(property) > 0) {
          return true;
        }
      }
      return false;
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public List<Long> runEntries() {
    // Deeper levels are older. Each level-0 table is a run, and sequence numbers order those.
    Map<Long, Long> oldestFirst = new TreeMap<>();
    Map<String, TableProperties> properties = propertiesByPath();
    for (LiveFileMetaData table : db.getLiveFilesMetaData()) {
      long age = table.level() == 0 ? table.largestSeqno() : -table.level();
      // The metadata's own count is filled in lazily, and may be 0.
      TableProperties stored =
          Objects.requireNonNull(properties.get(table.path() + table.fileName()));
      oldestFirst.merge(age, stored.getNumEntries(), Long::sum);
    }
    return List.copyOf(oldestFirst.values());
  }

  @Override
  public int runs() {
    List<Integer> levels = db.getLiveFilesMetaData().stream().map(LiveFileMetaData::level).toList();
    return Collections.frequency(levels, 0)
        + (int) levels.stream().filter(level -> level > 0).distinct().count();
  }

  @Override
  public long filterBytes() {
    return propertiesByPath().values().stream().mapToLong(TableProperties::getFilterSize).sum();
  }

  private Map<String, TableProperties> propertiesByPath() {
    try {
      return db.getPropertiesOfAllTables();
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Override
  public long tableBytes() {
    return db.getLiveFilesMetaData().stream().mapToLong(LiveFileMetaData::size).sum();
  }

  @Override
  public long tableBytesWritten() {
    return written.total();
  }

  @Override
  public long blocksReadBy(Runnable lookups) {
    return blocksNeededBy(db, lookups).fromFiles();
  }

  /** Counts of blocks, by where they were found. */
  record Blocks(long fromFiles, long fromCache) {}

  static Blocks blocksNeededBy(RocksDB db, Runnable lookups) {
    db.setPerfLevel(PerfLevel.ENABLE_COUNT);
    try {
      PerfContext counters = db.getPerfContext();
      counters.reset();
      lookups.run();
      return new Blocks(counters.getBlockReadCount(), counters.getBlockCacheHitCount());
    } finally {
      db.setPerfLevel(PerfLevel.DISABLE);
    }
  }

  @Override
  public void close() {
    owned.close();
  }

  static byte[] filled(byte[] buffer, int length) {
    if (length != buffer.length) {
      throw new IllegalStateException("expected " + buffer.length + " bytes, but got " + length);
    }
    return buffer;
  }

  static IllegalStateException failure(RocksDBException cause) {
    return new IllegalStateException("RocksDB failed: " + cause.getMessage(), cause);
  }
}
