package io.bloomery.fuzz;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.filter.Prefix;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.table.TableWriter;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.List;

/**
 * Tables of every format, with their filters and range deletions: opened, probed, searched, and
 * scanned both ways.
 */
final class Tables implements Format {
  private static final long NUMBER = 7;

  @Override
  public List<byte[]> samples() {
    List<byte[]> files =
        new ArrayList<>(
            Samples.ofEarlierFormats(
                "golden.sst",
                "v1/bloom/000006.sst",
                "v1/ribbon/000006.sst",
                "v1/unfiltered/000006.sst",
                "v2/golden.sst"));
    for (Samples.Filter filter : Samples.FILTERS) {
      for (TableSettings settings : Samples.settings(filter.policy())) {
        files.add(write(settings, Samples.entries(filter.keys(), 1, 8), 0));
      }
    }
    for (TableSettings settings : Samples.settings(FilterPolicy.none())) {
      // Several blocks, with the versions of a key on both sides of a border.
      files.add(write(settings, Samples.entries(2, 3, 2100), 0));
    }
    // Values that repeat from the dictionary, their key and themselves.
    files.add(write(TableSettings.DEFAULTS, Samples.entries(3, 2, 90), 0));
    // Range deletions among entries, and alone with enough bounds for a second whole one.
    files.add(write(TableSettings.DEFAULTS, Samples.entries(4, 2, 8), 2));
    files.add(write(TableSettings.DEFAULTS, List.of(), 10));
    // Large entries, which the index outlines. Compression keeps the sample small.
    TableSettings compressed =
        new TableSettings(FilterPolicy.none(), PrefixRule.NONE, Compression.LZ4);
    files.add(write(compressed, Samples.entries(2, 2, 17_000), 1));
    return files;
  }

  static byte[] write(TableSettings settings, List<Entry> entries, int spans) {
    OneFileDisk disk = new OneFileDisk(Bytes.EMPTY);
    try (WritableFile file = disk.create(disk.folder().table(NUMBER))) {
      Dictionary dictionary =
          settings.compression() == Compression.NONE
              ? Dictionary.NONE
              : Dictionary.of(Samples.value(40));
      TableWriter writer =
          new TableWriter(file, NUMBER, 1, settings, dictionary, Samples.deletions(spans));
      entries.forEach(writer::add);
      writer.finish();
    }
    return disk.bytes();
  }

  @Override
  public byte[] unseal(byte[] file) {
    return TableSeals.unseal(file);
  }

  @Override
  public byte[] seal(byte[] input) {
    return TableSeals.seal(input);
  }

  static Table open(byte[] file) {
    Table table = Table.open(new OneFileDisk(file).folder(), NUMBER, new BlockCache(0));
    if (table.ribbon() != null) {
      table.use(table.ribbonWith(table.ribbon().storedWords()));
    }
    return table;
  }

  @Override
  public void read(byte[] file, Trial trial) {
    Table table = trial.step(() -> open(file));
    if (table == null) {
      return;
    }
    scanBothWays(table, KeyRange.all(), trial);
    scanBothWays(table, KeyRange.between(Samples.key(1), Samples.key(2)), trial);
    for (byte[] key :
        List.of(Bytes.EMPTY, Samples.key(1), table.smallestKey(), table.largestKey())) {
      long hash = KeyHash.of(key);
      trial.step(() -> askFilter(table, key, hash));
      trial.step(() -> copy(table.find(key, hash, Entry.NEWEST, BlockObserver.NONE, null)));
      trial.step(() -> copy(table.find(key, hash, 1, BlockObserver.NONE, null)));
      trial.step(() -> table.deletions().covering(key, 1));
      trial.step(() -> table.deletions().coversAll(key, table.largestKey(), Entry.NEWEST));
      trial.step(() -> table.deletions().within(key, null));
      trial.step(() -> table.shareOf(key, Samples.key(2)));
    }
    table.release();
  }

  private static boolean askFilter(Table table, byte[] key, long hash) {
    TableFilter filter = table.filter();
    if (filter == null) {
      return true;
    }
    filter.prefetch(filter.placeOf(hash));
    Prefix prefix = new Prefix(key);
    boolean passesAsPrefix = table.filtersPrefix(prefix) && table.mayContainPrefix(prefix);
    return filter.mayContain(hash) || passesAsPrefix;
  }

  private static void scanBothWays(Table table, KeyRange range, Trial trial) {
    for (KeyRange directed : List.of(range, range.reversed())) {
      EntryCursor cursor = table.cursor(directed, BlockObserver.NONE);
      while (trial.step(() -> copy(cursor.next())) != null) {}
    }
  }

  private static List<byte[]> copy(Entry entry) {
    return entry == null ? null : List.of(entry.key(), entry.value());
  }
}
