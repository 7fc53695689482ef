package io.bloomery.benchmarks.engine;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Bloomery through its public API. Its counters stay on, and it returns new arrays. */
public final class BloomeryEngine implements Engine {
  private final Store store;

  /** Takes over an open store, and closes it with this engine. */
  public BloomeryEngine(Store store) {
    this.store = store;
  }

  BloomeryEngine(Path directory, Settings settings) {
    this(Store.open(directory, options(settings)));
  }

  BloomeryEngine(Path directory, Defaults defaults) {
    this(Store.open(directory, Options.builder().clock(defaults.clock()).build()));
  }

  BloomeryEngine(Path directory, PeerSettings settings) {
    this(
        Store.open(
            directory,
            Options.builder()
                .blockCacheBytes(settings.cacheBytes())
                .readMode(settings.readMode())
                .durability(settings.durability())
                .build()));
  }

  private static Options options(Settings settings) {
    FilterPolicy filter =
        switch (settings.filter()) {
          case NONE -> FilterPolicy.none();
          case BLOOM -> FilterPolicy.bloom(settings.bitsPerKey());
          case RIBBON -> FilterPolicy.ribbon(settings.bitsPerKey());
        };
    return Options.builder()
        .filter(filter)
        .compression(Compression.NONE)
        .useFilters(settings.useFilters())
        .readMode(settings.readMode())
        .blockCacheBytes(settings.cacheBytes())
        .memtableBytes(settings.memtableBytes())
        .tableBytes(Settings.TABLE_BYTES)
        .autoCompaction(settings.autoCompaction())
        .build();
  }

  @Override
  public boolean contains(byte[] key) {
    return store.get(key) != null;
  }

  @Override
  public byte @Nullable [] get(byte[] key, byte[] buffer) {
    return store.get(key);
  }

  @Override
  public List<byte @Nullable []> getAll(List<byte[]> keys) {
    return store.getAll(keys);
  }

  @Override
  public Scan scan(KeyRange range) {
    return new CursorScan(store.scan(range));
  }

  @Override
  public Scan seek(byte[] from) {
    return scan(KeyRange.from(from));
  }

  @Override
  public void put(byte[] key, byte[] value) {
    store.put(key, value);
  }

  @Override
  public Optional<ExpiringPut> expiringPut() {
    return Optional.of(store::put);
  }

  @Override
  public void delete(byte[] key) {
    store.delete(key);
  }

  @Override
  public void flush() {
    store.flush();
  }

  @Override
  public void compact() {
    store.compact();
  }

  @Override
  public boolean backgroundWorkPending() {
    return store.stats().backgroundWorkPending();
  }

  @Override
  public List<Long> runEntries() {
    TreeMap<Integer, Long> newestFirst =
        store.stats().tableStats().stream()
            .collect(groupingBy(TableStats::run, TreeMap::new, summingLong(TableStats::entries)));
    return List.copyOf(newestFirst.descendingMap().values());
  }

  @Override
  public int runs() {
    return runEntries().size();
  }

  @Override
  public long filterBytes() {
    return store.stats().filterBytes();
  }

  @Override
  public long tableBytes() {
    return store.stats().tableBytes();
  }

  @Override
  public long tableBytesWritten() {
    Stats stats = store.stats();
    return stats.flushBytesWritten() + stats.compactionBytesWritten();
  }

  @Override
  public long blocksReadBy(Runnable lookups) {
    Stats before = store.stats();
    lookups.run();
    return store.stats().minus(before).blockReads();
  }

  @Override
  public void close() {
    store.close();
  }

  private record CursorScan(Cursor cursor) implements Scan {
    @Override
    public boolean next() {
      return cursor.next();
    }

    @Override
    public byte[] key(byte[] buffer) {
      return cursor.key();
    }

    @Override
    public byte[] value(byte[] buffer) {
      return cursor.value();
    }

    @Override
    public void close() {
      cursor.close();
    }
  }
}
