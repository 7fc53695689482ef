package io.bloomery.crash;

import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.write.DiskFullException;
import io.bloomery.options.Compression;
import io.bloomery.options.Durability;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.SharedMemtableBudget;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.SimulatedDisk;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * A fixed life of one store, which uses each of its features in few steps. All its work happens on
 * the caller's thread, so it allocates the same each time.
 */
final class ShortLife {
  final SimulatedDisk disk;
  final Options options;

  private final ManualClock clock = new ManualClock();
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Runnable> timers = new ArrayList<>();
  private final List<Runnable> steps = new ArrayList<>();
  private final History history = new History(clock);
  private Store store;
  private Snapshot snapshot;
  private History atSnapshot;

  /**
   * A synced life also has Ribbon filters and Windows's rules, and the other one has compression
   * and a cache.
   */
  ShortLife(boolean isSynced) {
    disk = isSynced ? SimulatedDisk.windows(6) : new SimulatedDisk(6);
    options =
        Options.builder()
            .durability(isSynced ? Durability.SYNCED : Durability.BUFFERED)
            .filter(isSynced ? FilterPolicy.ribbon(6) : FilterPolicy.bloom(10))
            .compression(isSynced ? Compression.NONE : Compression.LZ4)
            .blockCacheBytes(isSynced ? 0 : 64 << 10)
            .prefixLength(1)
            .memtableBytes(2000)
            .memtableBudget(SharedMemtableBudget.ofBytes(1 << 20))
            .tableBytes(16_000)
            .executor(Runnable::run)
            .clock(clock)
            .build();
    add(this::open, this::write, this::write, this::sync, this::read, this::flush, this::read);
    add(this::takeSnapshot, this::write, this::read, this::close, this::open, this::write);
    if (isSynced) {
      addFilterChanges();
    } else {
      addMerges();
      add(this::backUp, this::write, this::flush, this::backUp, this::readBeside);
    }
    add(() -> store.checkpoint(FOLDER.resolveSibling("checkpoint")), this::write, this::close);
  }

  private void addFilterChanges() {
    add(() -> put(1, 2500, null), this::write, this::compact);
    add(() -> store.setFilterPolicy(FilterPolicy.ribbonWithin(100)));
    add(() -> assertThat(store.get(new byte[] {0x40, 0, 0})).isNull());
    add(() -> store.setFilterPolicy(FilterPolicy.bloom(8)), () -> store.rebuildFilters());
    add(() -> put(1, 20, null));
    add(this::loseARace);
    add(() -> put(History.IN_KEYSPACE, 20, null), this::updateThroughMap, this::updateThroughMap);
    add(() -> assertThat(store.putIfAbsent(History.KEYS.get(1), new byte[0])).isFalse());
    add(() -> put(2, 70_000, null)); // Larger than the buffer that writes share.
  }

  private void addMerges() {
    add(this::takeSnapshot);
    IntStream.range(0, 5).forEach(key -> add(() -> put(3 * key, 20, null), this::flush));
    add(() -> put(5, 12_000, null), this::write, this::compact, this::read, this::earnRangeFilter);
    add(() -> put(5, 20, null), this::flush, this::dropSnapshot);
    add(() -> disk.setFreeBytes(45_000), this::compactWithoutRoom, disk::heal, this::tick);
    add(() -> put(7, 1500, clock.instant().plusSeconds(1)), this::flush);
    add(() -> clock.advance(Duration.ofMinutes(1)), this::tick, this::read);
    add(() -> history.deleteFrom(store, 2), this::tick, this::flush, this::tick);
    add(
        () -> put(8, 17_000, null),
        this::flush,
        () -> history.deleteRangeFrom(store, 7),
        this::read,
        this::flush,
        this::read,
        this::tick);
  }

  private void add(Runnable... more) {
    steps.addAll(List.of(more));
  }

  List<Runnable> steps() {
    return steps;
  }

  /** Returns the store, or null if it has not opened, or has been asked to close. */
  Store store() {
    return store;
  }

  History history() {
    return history;
  }

  boolean isTicking() {
    return !timers.isEmpty();
  }

  void open() {
    store =
        StoreBridge.open(
            FOLDER, options, new Environment(disk, this::startTimer, random::nextLong));
  }

  private Runnable startTimer(Runnable task) {
    timers.add(task);
    return () -> timers.remove(task);
  }

  /** As on a real timer, a task that throws is never run again. */
  void tick() {
    for (int left = timers.size(); left > 0; left--) {
      Runnable task = timers.remove(0);
      task.run();
      timers.add(task);
    }
  }

  void write() {
    history.write(store, random);
    written();
  }

  void put(int key, int length, Instant expiresAt) {
    history.put(store, key, length, expiresAt);
    written();
  }

  private void updateThroughMap() {
    history.updateThroughMap(store);
    written();
  }

  private void written() {
    if (options.durability() == Durability.SYNCED) {
      history.synced();
    }
  }

  void sync() {
    store.sync();
    history.synced();
  }

  void flush() {
    store.flush();
    history.synced();
  }

  void compact() {
    store.compact();
    history.synced();
  }

  private void compactWithoutRoom() {
    try {
      compact();
    } catch (DiskFullException expected) {
      // The tables have shrunk, and the merge does not fit even then.
    }
  }

  /** Reads in every way, and checks the answers. */
  void read() {
    History found = history.check(store, false);
    List<byte[]> values = store.getAll(History.KEYS);
    IntStream.range(0, values.size()).forEach(key -> found.checkValue(key, values.get(key)));
    assertThat(Fixtures.keysOf(store, KeyRange.prefix(new byte[1]).reversed()))
        .hasSize((int) values.subList(1, 6).stream().filter(value -> value != null).count());
    assertThat(store.explain(History.KEYS.get(3))).isNotNull();
    assertThat(store.stats().damagedTables()).isEmpty();
    if (snapshot != null) {
      atSnapshot.check(snapshot, false);
    }
  }

  private void earnRangeFilter() {
    for (int scans = 0; scans < 68; scans++) {
      assertThat(Fixtures.keysOf(store, KeyRange.prefix(new byte[] {0, (byte) 0x90}))).isEmpty();
    }
    assertThat(store.stats().rangeRejections() > 0 || FailingHeap.thrown() != null).isTrue();
  }

  /** The work conflicts until it has taken a turn, and then gives up. */
  private void loseARace() {
    AtomicInteger tries = new AtomicInteger();
    store.transact(
        transaction -> {
          transaction.getAll(History.KEYS.subList(0, 2));
          try (Cursor cursor = transaction.keyspace("\u007f").scan(KeyRange.all())) {
            cursor.seek(new byte[1]);
            cursor.next();
          }
          if (tries.incrementAndGet() <= 3) {
            transaction.delete(History.KEYS.get(1));
            fromAnotherThread(() -> put(1, 20, null));
            if (tries.get() == 1) {
              flush();
            }
          }
          return null;
        });
  }

  /** The caller waits, so the steps still come in one order. */
  private static void fromAnotherThread(Runnable write) {
    try {
      CompletableFuture.runAsync(write, task -> new Thread(task).start()).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e;
    }
  }

  private void backUp() {
    store.backup(FOLDER.resolveSibling("backup"));
  }

  private void readBeside() {
    Options readOnly = options.toBuilder().readOnly(true).build();
    try (Store reader =
        StoreBridge.open(
            FOLDER, readOnly, new Environment(disk, this::startTimer, random::nextLong))) {
      history.check(reader, false);
    }
  }

  private void takeSnapshot() {
    snapshot = store.snapshot();
    atSnapshot = history.frozen();
  }

  private void dropSnapshot() {
    Snapshot closing = snapshot;
    snapshot = null;
    closing.close();
  }

  void close() {
    Store closing = store;
    store = null;
    snapshot = null;
    closing.close();
    history.synced();
  }
}
