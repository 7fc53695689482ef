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
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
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

/**
 * Asks whether ranges hold a row, of the same files with filters and without, and of RocksDB. Each
 * store is loaded and left to settle. Bloomery is first asked a fifth as many empty ranges as it
 * has rows, which makes it build its range filters, and is then measured on as many others. RocksDB
 * is loaded with each of two prefix lengths, and the one that fetches fewer blocks is shown.
 */
public final class EmptyRanges {
  static final String FILTERED = "Bloomery";
  static final String UNFILTERED = "Without filters";
  static final String ROCKSDB = "RocksDB";
  static final String BITS = "Filter bits a key";

  private static final int VALUE_BYTES = 100;
  private static final int RANGES_IS_ONE_IN = 5;
  private static final PeerSettings CACHED = new PeerSettings(0, 32 << 20);

  private final int rows;
  private final Rounds rounds;
  private final Path wordList;
  private final Consumer<String> progress;
  private final Table blocks;
  private final Table cached;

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
                "Up to %,d rows. Cached blocks count too. Bloomery has seen similar ranges before,"
                    + " and RocksDB has the better of two prefix filters.",
                rows));
    cached =
        table("ranges-cached", "Nanoseconds for an empty range", "").withRatio(ROCKSDB, FILTERED);
    found = table("ranges-found", "Nanoseconds for a range that holds a row", "");
  }

  private static Table table(String id, String title, String note) {
    return new Table(id, title, note, "Keys and ranges", Table.Chart.NONE);
  }

  public List<Table> run(List<RangeWorkload> workloads, Stores stores) {
    for (RangeWorkload workload : workloads) {
      stores.inScratch(root -> new Trial(workload, root).run());
    }
    return List.of(blocks, cached, found);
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

    Trial run() {
      progress.accept(workload.title);
      load(new BloomeryEngine(Store.open(root.resolve(FILTERED))));
      Map.Entry<Integer, Long> best =
          workload.prefixLengths().stream()
              .map(length -> Map.entry(length, blocksOfRocksDb(length)))
              .min(Comparator.comparing(Map.Entry::getValue))
              .orElseThrow();
      try (Store filtered = earnFilters(open(true));
          Store unfiltered = open(false)) {
        putBlocks(UNFILTERED, blocksOf(unfiltered));
        putBlocks(FILTERED, blocksOf(filtered));
        blocks.put(workload.title, BITS, 8.0 * filtered.stats().rangeFilterBytes() / keys.size());
        putBlocks(ROCKSDB, best.getValue());
        timeEmptyRanges(filtered, unfiltered, best.getKey());
        Ranges full = Ranges.around(keys.subList(0, keys.size() / RANGES_IS_ONE_IN));
        put(
            found,
            Stream.of(filtered, unfiltered).map(store -> full.askedOf(scanOf(store))).toList());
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

    private Store open(boolean useFilters) {
      return Store.open(
          root.resolve(FILTERED),
          Options.builder()
              .readOnly(true)
              .useFilters(useFilters)
              .blockCacheBytes(CACHED.cacheBytes())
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
      try (RocksPrefixes rocks = openRocksDb(prefixLength)) {
        return rocks.blocksFetchedBy(() -> empty.askAll(rocks::hasRow));
      }
    }

    private RocksPrefixes openRocksDb(int prefixLength) {
      return new RocksPrefixes(root.resolve(ROCKSDB + prefixLength), prefixLength, CACHED);
    }

    private void putBlocks(String column, long fetched) {
      blocks.put(workload.title, column, 1000.0 * fetched / empty.size());
    }

    private void timeEmptyRanges(Store filtered, Store unfiltered, int prefixLength) {
      try (RocksPrefixes rocks = openRocksDb(prefixLength)) {
        put(
            cached,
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
