package io.bloomery.api;

import static io.bloomery.rig.Fixtures.hexOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.StoreReader;
import io.bloomery.Transaction;
import io.bloomery.WriteBatch;
import io.bloomery.error.StoreException;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.admin.Repairer;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.rig.WorkSeen;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seeded history of operations, applied to a store and to a sorted map, which must agree. */
final class SortedMapRun implements AutoCloseable {

  private record HeldSnapshot(Snapshot snapshot, SortedMapModel model) {}

  private record HeldCursor(Cursor cursor, Iterator<String> expected) {}

  private final Path folder;
  private final ReadMode readMode;
  private final Random random;
  private final ModelClock time;
  private final ManualClock clock;
  private final ManualTicker ticker = new ManualTicker();
  private final SortedMapModel model;
  private final RandomChoices choose;
  private final Deque<HeldSnapshot> snapshots = new ArrayDeque<>();
  private final Deque<HeldCursor> cursors = new ArrayDeque<>();
  private final WorkSeen work;
  private final boolean deletesWidely;
  private volatile long freeBytes = Long.MAX_VALUE;
  private volatile boolean tablesFail;
  private Store store;
  private int checkpoints;
  private int deepestTree;
  private long ribbonTables;
  private long rangeRejections;

  SortedMapRun(Path folder, long seed, ReadMode readMode, WorkSeen work) {
    this.work = work;
    this.deletesWidely = seed % 2 == 0;
    this.readMode = readMode;
    this.folder = folder;
    this.random = new Random(seed);
    this.time = new ModelClock(seed % 3 != 0);
    this.clock = time.machine.clock;
    this.model = new SortedMapModel(clock);
    this.choose = new RandomChoices(random, time.isTrusted ? clock : InstantSource.system());
    store = open(folder.resolve("store"), choose.options());
  }

  /** Returns the most runs that the store has had at once. */
  int deepestTree() {
    return deepestTree;
  }

  ModelClock time() {
    return time;
  }

  long ribbonTables() {
    return ribbonTables;
  }

  long rangeRejections() {
    return rangeRejections;
  }

  void step() {
    Stats before = snapshots.isEmpty() ? null : store.stats();
    act();
    if (before != null && !snapshots.isEmpty()) {
      Stats after = store.stats();
      work.add(after.minus(before));
      deepestTree = Math.max(deepestTree, (int) after.sortedRuns());
    }
  }

  private void act() {
    int choice = random.nextInt(1000);
    if (choice < 2) {
      writeLargeBatch();
    } else if (choice < 8) {
      liveIn();
    } else if (choice < 20) {
      RandomChoices.Range range = choice < 10 ? wideRange() : choose.narrowRange();
      store.deleteRange(range.keys());
      model.deleteIf(range.contains());
    } else if (choice < 21) {
      store.compactRange(choose.range().keys());
    } else if (choice < 22) {
      useSeveralFrozenMemtables();
    } else if (choice < 40) {
      new ModelTransaction(store, model, choose, random, clock).run(this::read, this::jumpTheClock);
    } else if (choice < 50) {
      seekAbout(store, model);
    } else if (choice < 56) {
      askEmptyRanges();
    } else if (choice < 500) {
      write();
    } else if (choice < 850) {
      read(store, model);
    } else if (choice < 930) {
      useSnapshots();
    } else if (choice < 970) {
      useCursors();
    } else if (choice < 973) {
      changeFilters();
    } else if (choice < 978) {
      jumpTheClock();
    } else if (choice < 988) {
      time.pass(Duration.ofSeconds(random.nextInt(10)));
      ticker.tick();
    } else if (choice < 993) {
      store.flush();
    } else if (choice < 997) {
      reopen();
    } else if (choice < 999) {
      makeCopies();
    } else if (random.nextBoolean()) {
      store.compact();
      assertThat(store.stats().sortedRuns()).isLessThanOrEqualTo(1);
    }
  }

  /** Enough scans of small ranges to earn the tables their range filters, and then to ask those. */
  private void askEmptyRanges() {
    Stats before = store.stats();
    try (Transaction transaction = store.begin()) {
      HeldSnapshot held = snapshots.peekFirst();
      StoreReader reader =
          held != null ? held.snapshot : choose.<StoreReader>pick(store, transaction);
      for (int scans = 0; scans < 150; scans++) {
        RandomChoices.Range range = choose.tinyRange();
        drain(scan(reader, held != null ? held.model : model, range.keys(), range.contains()));
      }
    }
    rangeRejections += store.stats().minus(before).rangeRejections();
  }

  /** Merges may run at the new time, and the open snapshots must not notice. */
  private void jumpTheClock() {
    time.jump(random, store, model);
    ticker.tick();
    if (random.nextInt(4) == 0) {
      store.compactRange(choose.narrowRange().keys());
    }
    snapshots.forEach(held -> drain(scan(held.snapshot, held.model)));
  }

  /** The uses that leave garbage or small tables, each on a stretch of neighbouring keys. */
  private void liveIn() {
    List<byte[]> keys = choose.neighbours();
    switch (random.nextInt(9)) {
      case 8 -> {
        RandomChoices.Range range = wideRange();
        store.deleteRange(range.keys());
        model.deleteIf(range.contains());
        renewSnapshots();
        store.flush();
      }
      case 6 -> {
        keys.subList(0, keys.size() / 2).forEach(this::delete);
        store.flush();
        renewSnapshots();
        compactOnAFullDisk();
      }
      case 3 -> {
        for (byte[] key : keys) {
          store.put(key, new byte[300], Duration.ofSeconds(1));
          model.put(key, new byte[300], clock.instant().plusSeconds(1));
        }
        store.flush();
        time.pass(Duration.ofSeconds(1));
        renewSnapshots();
        ticker.tick();
      }
      case 4 -> {
        byte[] large = new byte[20_000];
        random.nextBytes(large);
        store.put(keys.get(keys.size() / 2), large);
        model.put(keys.get(keys.size() / 2), large, null);
        store.compact();
        for (int flushes = 0; flushes < 8; flushes++) {
          put(keys.get(flushes % 2 == 0 ? 0 : keys.size() - 1));
          store.flush();
        }
      }
      case 0 -> {
        WriteBatch batch = new WriteBatch();
        for (byte[] key : random.nextBoolean() ? keys : choose.keys) {
          batch.delete(key);
          model.delete(key);
        }
        store.write(batch);
        renewSnapshots();
        ticker.tick();
      }
      case 1, 5 -> {
        for (int flushes = 0; flushes < 16; flushes++) {
          put(choose.newLastKey());
          store.flush();
        }
      }
      case 2 -> IntStream.range(0, 40).forEach(version -> put(keys.get(0)));
      default -> {
        for (int scans = 0; scans < 30; scans++) {
          Fixtures.keysOf(store, KeyRange.from(keys.get(0)));
        }
        ticker.tick();
      }
    }
    snapshots.forEach(held -> drain(scan(held.snapshot, held.model)));
    drain(scan(store, model));
  }

  /** Each flush that fails leaves one more memtable frozen, and every kind of read must ask it. */
  private void useSeveralFrozenMemtables() {
    store.flush();
    tablesFail = true;
    try {
      for (int frozen = 0; frozen < 3; frozen++) {
        put(choose.key());
        try {
          store.flush();
        } catch (StoreException e) {
          assertThat(e).hasMessage("planted");
        }
        read(store, model);
        drain(scan(store, model));
      }
    } catch (WritesRefusedException e) {
      assertThat(e).hasMessageContaining("planted"); // The memtables have used up their memory.
    } finally {
      tablesFail = false;
    }
    read(store, model);
  }

  /** The tables must shrink one by one, and the merge may not fit even then. */
  private void compactOnAFullDisk() {
    freeBytes = 50_000;
    try {
      store.compact();
    } catch (StoreException e) {
      assertThat(e).hasMessageContaining("no space left for a merge");
    } finally {
      freeBytes = Long.MAX_VALUE;
    }
  }

  /** Frees what the snapshots kept, and leaves a new one open. */
  private void renewSnapshots() {
    snapshots.add(new HeldSnapshot(store.snapshot(), model.frozen()));
    while (snapshots.size() > 1) {
      snapshots.removeFirst().snapshot.close();
    }
  }

  /** Half the histories delete only narrow ranges, so that their trees grow deep. */
  private RandomChoices.Range wideRange() {
    return deletesWidely ? choose.range() : choose.narrowRange();
  }

  private void put(byte[] key) {
    byte[] value = choose.value();
    store.put(key, value);
    model.put(key, value, null);
  }

  private void delete(byte[] key) {
    store.delete(key);
    model.delete(key);
  }

  private void write() {
    byte[] key = choose.key();
    byte[] value = choose.value();
    Duration ttl = Duration.ofSeconds(1 + random.nextInt(60));
    switch (random.nextInt(8)) {
      case 0, 1 -> put(key);
      case 2 -> {
        if (random.nextBoolean()) {
          store.put(key, value, ttl);
        } else {
          store.put(key, value, clock.instant().plus(ttl));
        }
        model.put(key, value, clock.instant().plus(ttl));
      }
      case 3, 4 -> delete(key);
      case 5 -> putIfAbsent(key, value, random.nextBoolean() ? ttl : null);
      default -> writeBatch();
    }
  }

  /** Enough keys at once for a table with a Ribbon filter. */
  private void writeLargeBatch() {
    WriteBatch batch = new WriteBatch();
    for (byte[] key : choose.keys.subList(0, Math.min(600, choose.keys.size()))) {
      batch.put(key, key);
      model.put(key, key, null);
    }
    store.write(batch);
  }

  private void putIfAbsent(byte[] key, byte[] value, Duration ttl) {
    boolean absent = model.get(key) == null;
    assertThat(ttl == null ? store.putIfAbsent(key, value) : store.putIfAbsent(key, value, ttl))
        .isEqualTo(absent);
    if (absent) {
      model.put(key, value, ttl == null ? null : clock.instant().plus(ttl));
    }
  }

  private void writeBatch() {
    WriteBatch batch = new WriteBatch();
    for (int count = random.nextInt(choose.pick(4, 40)); count > 0; count--) {
      byte[] key = choose.key();
      byte[] value = choose.value();
      Duration ttl = Duration.ofSeconds(random.nextInt(200) - 10);
      int kind = random.nextInt(10);
      if (random.nextInt(200) == 0) {
        RandomChoices.Range range = random.nextInt(4) == 0 ? wideRange() : choose.narrowRange();
        batch.deleteRange(range.keys());
        model.deleteIf(range.contains());
      } else if (kind < 2) {
        batch.delete(key);
        model.delete(key);
      } else if (kind < 4) {
        Instant expiresAt = clock.instant().plus(ttl);
        if (kind == 2 && ttl.toSeconds() > 0) {
          batch.put(key, value, ttl);
        } else {
          batch.put(key, value, expiresAt);
        }
        model.put(key, value, expiresAt);
      } else {
        batch.put(key, value);
        model.put(key, value, null);
      }
    }
    store.write(batch);
  }

  private void read(StoreReader reader, SortedMapModel expected) {
    byte[] key = random.nextInt(4) == 0 ? choose.newKey() : choose.key();
    assertThat(hexOf(reader.get(key))).isEqualTo(expected.get(key));
    assertThat(reader.contains(key)).isEqualTo(expected.get(key) != null);
    assertThat(reader.expiresAt(key)).isEqualTo(expected.expiresAt(key));
    if (reader instanceof Store whole) {
      assertThat(hexOf(whole.explain(key).value())).isEqualTo(expected.get(key));
    }
    if (random.nextInt(8) == 0) {
      List<byte[]> some = Stream.generate(choose::key).limit(random.nextInt(30)).toList();
      assertThat(reader.getAll(some).stream().map(Fixtures::hexOf).toList())
          .isEqualTo(some.stream().map(expected::get).toList());
    }
    if (random.nextInt(8) == 0) {
      drain(scan(reader, expected));
    }
    if (reader instanceof Transaction && random.nextInt(4) == 0) {
      seekAbout(reader, expected);
    }
  }

  /** Jumps to and fro with one cursor, and checks that a narrowed range gives the same rows. */
  private void seekAbout(StoreReader reader, SortedMapModel expected) {
    RandomChoices.Range range = choose.range();
    boolean reversed = random.nextBoolean();
    KeyRange keys = reversed ? range.keys().reversed() : range.keys();
    try (Cursor cursor = reader.scan(keys)) {
      for (int seeks = 0; seeks < 3; seeks++) {
        byte[] key = random.nextBoolean() ? choose.newKey() : choose.key();
        String hex = hexOf(key);
        Predicate<String> rest =
            range.contains().and(other -> (reversed ? -1 : 1) * other.compareTo(hex) >= 0);
        List<String> rows = expected.scan(rest, reversed);
        cursor.seek(key);
        HeldCursor held = new HeldCursor(cursor, rows.iterator());
        for (int steps = Math.min(rows.size(), choose.pick(0, 2, 50)); steps > 0; steps--) {
          advance(held);
        }
        if (!held.expected.hasNext()) {
          assertThat(cursor.next()).isFalse();
        }
        if (seeks == 0) {
          drain(
              new HeldCursor(
                  reader.scan(keys.after(key)),
                  expected.scan(rest.and(other -> !other.equals(hex)), reversed).iterator()));
        }
      }
    }
  }

  private HeldCursor scan(StoreReader reader, SortedMapModel expected) {
    RandomChoices.Range range = choose.range();
    return scan(reader, expected, range.keys(), range.contains());
  }

  private HeldCursor scan(
      StoreReader reader, SortedMapModel expected, KeyRange range, Predicate<String> inRange) {
    boolean reversed = random.nextBoolean();
    return new HeldCursor(
        reader.scan(reversed ? range.reversed() : range),
        expected.scan(inRange, reversed).iterator());
  }

  private static void drain(HeldCursor held) {
    try (Cursor cursor = held.cursor) {
      while (held.expected.hasNext()) {
        advance(held);
      }
      assertThat(cursor.next()).isFalse();
      assertThat(cursor.next()).isFalse();
    }
  }

  private static void advance(HeldCursor held) {
    String expected = held.expected.next();
    assertThat(held.cursor.next() ? SortedMapModel.describe(held.cursor) : "the end")
        .isEqualTo(expected);
  }

  private void useSnapshots() {
    int choice = random.nextInt(12);
    if (choice == 0 && snapshots.size() < 4) {
      snapshots.add(new HeldSnapshot(store.snapshot(), model.frozen()));
    } else if (choice == 1 && !snapshots.isEmpty()) {
      (random.nextBoolean() ? snapshots.removeFirst() : snapshots.removeLast()).snapshot.close();
    }
    snapshots.forEach(held -> read(held.snapshot, held.model));
  }

  private void useCursors() {
    if (cursors.size() < 3) {
      cursors.add(scan(store, model));
    } else if (random.nextInt(4) == 0) {
      drain(cursors.removeFirst());
    }
    cursors.stream().filter(held -> held.expected.hasNext()).forEach(SortedMapRun::advance);
  }

  private void changeFilters() {
    store.setFilterPolicy(choose.policy());
    if (random.nextBoolean()) {
      store.rebuildFilters();
    }
  }

  private void makeCopies() {
    Path copy = folder.resolve("checkpoint" + checkpoints++);
    store.checkpoint(copy);
    checkEverything(copy, random.nextBoolean());
    Path repaired = copy.resolveSibling(copy.getFileName() + " repaired");
    assertThat(Repairer.repair(new UnsyncedDisk(), copy, repaired).losses()).isEmpty();
    checkEverything(repaired, true);

    store.backup(folder.resolve("backup"));
    checkEverything(folder.resolve("backup"), true);
    checkEverything(folder.resolve("store"), true); // The backup has synced it, even with no log.
  }

  private void reopen() {
    cursors.forEach(SortedMapRun::drain);
    cursors.clear();
    snapshots.clear();

    ribbonTables += store.stats().tablesWith(FilterKind.RIBBON);
    store.close();
    checkEverything(folder.resolve("store"), true);
    assertThat(Store.verify(folder.resolve("store")).problems()).isEmpty();
    store = open(folder.resolve("store"), choose.options());
  }

  /** Reads every key with the filters and without them. */
  private void checkEverything(Path path, boolean readOnly) {
    for (boolean useFilters : List.of(true, false)) {
      try (Store other = open(path, choose.options().useFilters(useFilters).readOnly(readOnly))) {
        choose.keys.forEach(key -> assertThat(hexOf(other.get(key))).isEqualTo(model.get(key)));
        drain(scan(other, model, KeyRange.all(), key -> true));
      }
    }
  }

  private Store open(Path path, Options.Builder options) {
    Disk disk =
        new UnsyncedDisk(readMode) {
          @Override
          public long freeBytes(Path directory) {
            return freeBytes;
          }

          @Override
          public WritableFile create(Path file) {
            if (tablesFail && file.toString().endsWith(".sst")) {
              throw new StoreException("planted");
            }
            return super.create(file);
          }
        };
    Environment.Ticker used =
        path.endsWith("store") && !options.build().readOnly() ? ticker : new ManualTicker();
    return StoreBridge.open(path, options.build(), time.machine.environment(disk, used));
  }

  @Override
  public void close() {
    reopen();
    store.close();
  }
}
