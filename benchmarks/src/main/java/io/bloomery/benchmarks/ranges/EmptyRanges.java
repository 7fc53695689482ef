package io.bloomery.benchmarks.ranges;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.benchmarks.engine.BloomeryEngine;
import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.PeerSettings;
import io.bloomery.benchmarks.engine.RocksPrefixes;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.options.Durability;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Asks whether ranges hold a row, of the same files with filters and without, and of RocksDB. */
public final class EmptyRanges {
  static final String FILTERED = "Bloomery";
  static final String UNFILTERED = "Without filters";
  static final String ROCKSDB = "RocksDB";
  static final String BITS = "Bits a key";

  private static final int VALUE_BYTES = 100;
  private static final int RANGES_IS_ONE_IN = 5;
  private static final PeerSettings CACHED = new PeerSettings(0, 32 << 20);
  private static final PeerSettings DIRECT =
      new PeerSettings(0, 0, ReadMode.DIRECT, Durability.BUFFERED, false);

  private final int rows;
  private final Rounds rounds;
  private final Path wordList;
  private final Consumer<String> progress;
  private final Table blocks;
  private final Table cached;
  private final Table direct;
  private final Table found;

  /** For a run from the root of the repository. */
  public static EmptyRanges of(boolean quick, Consumer<String> progress) {
    return new EmptyRanges(
        quick ? 20_000 : 1_000_000, Rounds.of(quick), Path.of("testdata/words.txt"), progress);
  }

  EmptyRanges(int rows, Rounds rounds, Path wordList, Consumer<String> progress) {
    this.rows = rows;
    this.rounds = rounds;
    this.wordList = wordList;
    this.progress = progress;
    blocks =
        table(
            "ranges-blocks",
            "Blocks fetched for 1,000 empty ranges",
            String.format(
                Locale.ROOT,
                "Blocks from the cache count too. A store has up to %,d rows with values of %d bytes, and"
                    + " is at rest. Bloomery has its default options, and has been asked other empty"
                    + " ranges of the same kind before. RocksDB has a Bloom filter with prefixes of a"
                    + " fixed length: of two that suit the ranges, the one that fetches fewer blocks.",
                rows,
                VALUE_BYTES));
    cached =
        timed(
                "ranges-cached",
                "An empty range from the operating system's cache: nanoseconds",
                "Each store has a block cache of 32 MiB.")
            .withRatio(ROCKSDB, FILTERED);
    direct =
        timed(
                "ranges-direct",
                "An empty range with direct reads: nanoseconds",
                "No store has a block cache.")
            .withRatio(ROCKSDB, FILTERED);
    found =
        timed(
            "ranges-found",
            "A range that holds a row: nanoseconds",
            "The tables have their range filters from the empty ranges.");
  }

  private static Table table(String id, String title, String note) {
    return new Table(id, title, note, "Keys and ranges", Table.Chart.NONE);
  }

  private Table timed(String id, String title, String note) {
    return table(id, title, note + " " + rounds.method()).withRatio(UNFILTERED, FILTERED);
  }

  /**
   * Direct reads are left out unless {@code readsDirectly}, since not every file system has them.
   */
  public List<Table> run(List<RangeWorkload> workloads, boolean readsDirectly, Stores stores) {
    for (RangeWorkload workload : workloads) {
      stores.inScratch(root -> new Trial(workload, root).run(readsDirectly));
    }
    return Stream.of(blocks, cached, direct, found)
        .filter(table -> !table.cells().isEmpty())
        .toList();
  }

  /** The stores of one workload. */
  private final class Trial {
    private final RangeWorkload workload;
    private final Path root;
    private final List<byte[]> keys;
    private final Ranges earlier;
    private final Ranges empty;

    Trial(RangeWorkload workload, Path root) {
      this.workload = workload;
      this.root = root;
      RangeWorkload.Draws draws = workload.draws(rows, wordList);
      NavigableSet<byte[]> sorted = new TreeSet<>(Arrays::compareUnsigned);
      keys = Stream.generate(draws.keys()).limit(draws.rows()).filter(sorted::add).toList();
      earlier = Ranges.empty(rows / RANGES_IS_ONE_IN, draws.ranges(), sorted);
      empty = Ranges.empty(rows / RANGES_IS_ONE_IN, draws.ranges(), sorted);
    }

    Trial run(boolean readsDirectly) {
      progress.accept(workload.title);
      load(new BloomeryEngine(Store.open(root.resolve(FILTERED))));
      Map.Entry<Integer, Long> best =
          workload.prefixLengths().stream()
              .map(length -> Map.entry(length, blocksOfRocksDb(length)))
              .min(Comparator.comparing(Map.Entry::getValue))
              .orElseThrow();
      try (Store filtered = earnFilters(open(CACHED, true));
          Store unfiltered = open(CACHED, false)) {
        putBlocks(UNFILTERED, blocksOf(unfiltered));
        putBlocks(FILTERED, blocksOf(filtered));
        blocks.put(workload.title, BITS, 8.0 * filtered.stats().rangeFilterBytes() / keys.size());
        putBlocks(ROCKSDB, best.getValue());
        time(cached, filtered, unfiltered, best.getKey(), CACHED);
        Ranges full = Ranges.around(keys.subList(0, keys.size() / RANGES_IS_ONE_IN));
        put(
            found,
            Stream.of(filtered, unfiltered).map(store -> full.askedOf(scanOf(store))).toList());
      }
      if (readsDirectly) {
        try (Store filtered = earnFilters(open(DIRECT, true));
            Store unfiltered = open(DIRECT, false)) {
          time(direct, filtered, unfiltered, best.getKey(), DIRECT);
        }
      }
      return this;
    }

    private void load(Engine engine) {
      SplittableRandom random = new SplittableRandom(2);
      try (engine) {
        keys.forEach(key -> engine.put(key, RangeWorkload.noise(random, VALUE_BYTES)));
        engine.settle();
      }
    }

    private Store open(PeerSettings settings, boolean useFilters) {
      return Store.open(
          root.resolve(FILTERED),
          Options.builder()
              .readOnly(true)
              .useFilters(useFilters)
              .blockCacheBytes(settings.cacheBytes())
              .readMode(settings.readMode())
              .build());
    }

    private Store earnFilters(Store store) {
      earlier.askAll(scanOf(store));
      while (store.stats().backgroundWorkPending()) {
        earlier.askAll(scanOf(store));
      }
      return store;
    }

    private long blocksOf(Store store) {
      Stats before = store.stats();
      empty.askAll(scanOf(store));
      Stats during = store.stats().minus(before);
      return during.blockReads() + during.blockCacheHits();
    }

    private long blocksOfRocksDb(int prefixLength) {
      load(RocksPrefixes.create(root.resolve(ROCKSDB + prefixLength), prefixLength, CACHED));
      try (RocksPrefixes rocks = openRocksDb(prefixLength, CACHED)) {
        return rocks.blocksFetchedBy(() -> empty.askAll(rocks::hasRow));
      }
    }

    private RocksPrefixes openRocksDb(int prefixLength, PeerSettings settings) {
      return new RocksPrefixes(root.resolve(ROCKSDB + prefixLength), prefixLength, settings);
    }

    private void putBlocks(String column, long fetched) {
      blocks.put(workload.title, column, 1000.0 * fetched / empty.size());
    }

    private void time(
        Table table, Store filtered, Store unfiltered, int prefixLength, PeerSettings settings) {
      try (RocksPrefixes rocks = openRocksDb(prefixLength, settings)) {
        put(
            table,
            List.of(
                empty.askedOf(scanOf(filtered)),
                empty.askedOf(scanOf(unfiltered)),
                empty.askedOf(rocks::hasRow)));
      }
    }

    private void put(Table table, List<Runnable> jobs) {
      List<String> columns = List.of(FILTERED, UNFILTERED, ROCKSDB);
      List<Measure> nanos = rounds.time(jobs);
      for (int i = 0; i < nanos.size(); i++) {
        table.put(workload.title, columns.get(i), nanos.get(i));
      }
    }
  }

  private static BiPredicate<byte[], byte[]> scanOf(Store store) {
    return (from, until) -> {
      try (Cursor cursor = store.scan(KeyRange.between(from, until))) {
        return cursor.next();
      }
    };
  }
}
