package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.table.TableWriter;
import io.bloomery.options.Compression;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Prunes entries, and writes what is left as synced, open tables. Every table is made here: by a
 * flush, a merge, a shrink, a recovery, a checkpoint or a repair.
 *
 * @param guard stands between each table's writer and its file, and may throw
 */
public record TablePipeline(
    StoreFolder folder,
    BlockCache cache,
    Supplier<TableSettings> settings,
    LongSupplier fileNumbers,
    LongSupplier identities,
    UnaryOperator<WritableFile> guard) {

  /**
   * Where one table ends and the next begins. The versions of a key are never parted.
   *
   * @param tableBytes a table ends when it has this size
   * @param keys in order; no table has entries from before one of these and from it on
   */
  public record Cuts(long tableBytes, List<byte[]> keys) {
    public static final Cuts NONE = new Cuts(Long.MAX_VALUE, List.of());

    /**
     * Returns the first key that has before it {@code entry}, or all that a range deletion has from
     * {@code from} on.
     */
    private byte @Nullable [] firstAfter(
        @Nullable Entry entry, RangeDeletions deletions, byte[] from) {
      return keys.stream()
          .filter(
              key ->
                  (entry != null && entry.compareKey(key) < 0)
                      || deletions.largestKeyBetween(from, key) != null)
          .findFirst()
          .orElse(null);
    }
  }

  public TablePipeline(
      StoreFolder folder,
      BlockCache cache,
      Supplier<TableSettings> settings,
      LongSupplier fileNumbers,
      LongSupplier identities) {
    this(folder, cache, settings, fileNumbers, identities, file -> file);
  }

  public TablePipeline guardedBy(UnaryOperator<WritableFile> other) {
    return new TablePipeline(folder, cache, settings, fileNumbers, identities, other);
  }

  /**
   * Adds each table to {@code made} as it is finished, and returns those that it added. The caller
   * must release them, also after a failure. An unfinished file is deleted here.
   */
  public List<Table> write(MergeInput input, Cuts cuts, List<Table> made) {
    int first = made.size();
    Dictionary dictionary =
        settings.get().compression() == Compression.NONE
            ? Dictionary.NONE
            : input.dictionary(cuts.tableBytes);
    MergeInput.Survivors survivors = input.prune();
    Entry entry = survivors.entries().next();
    RangeDeletions deletions = survivors.deletions();
    byte[] from = Bytes.EMPTY; // Earlier tables have taken the range deletions before this key.
    while (entry != null || deletions.largestKeyBetween(from, null) != null) {
      long number = fileNumbers.getAsLong();
      Path path = folder.table(number);
      int finished = made.size();
      try {
        try (WritableFile file = folder.disk().create(path)) {
          TableWriter writer =
              new TableWriter(
                  guard.apply(file),
                  number,
                  identities.getAsLong(),
                  settings.get(),
                  dictionary,
                  deletions);
          byte[] end = cuts.firstAfter(entry, deletions, from);
          while (entry != null && isBefore(entry, end) && !isFull(writer, entry, cuts)) {
            writer.add(entry);
            entry = survivors.entries().next();
          }
          from =
              entry != null && isBefore(entry, end)
                  ? writer.finishAtLastKey(from)
                  : writer.finishBefore(from, end);
        }
        Table.open(folder, number, cache).handTo(made);
      } finally {
        if (made.size() == finished) {
          folder.discard(path);
        }
      }
    }
    return List.copyOf(made.subList(first, made.size()));
  }

  /** As above, for a store that is not open. Returns the tables, which have been released. */
  public List<Table> writeAndRelease(MergeInput input, Cuts cuts) {
    List<Table> made = new ArrayList<>();
    try {
      return write(input, cuts, made);
    } finally {
      made.forEach(Table::release);
    }
  }

  static boolean isBefore(Entry entry, byte @Nullable [] end) {
    return end == null || entry.compareKey(end) < 0;
  }

  private static boolean isFull(TableWriter writer, Entry next, Cuts cuts) {
    return writer.dataBytes() >= cuts.tableBytes && writer.canEndBefore(next);
  }
}
