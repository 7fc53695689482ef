package io.bloomery.internal.state;

import io.bloomery.internal.compaction.Retention;
import io.bloomery.internal.compaction.Survivors;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.sstable.BlockCache;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.sstable.TableSettings;
import io.bloomery.internal.sstable.TableWriter;
import io.bloomery.internal.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Turns a stream of entries into synced, open tables. */
public final class TableFactory {
  private final StoreFolder folder;
  private final BlockCache cache;
  private final Supplier<TableSettings> settings;
  private final LongSupplier fileNumbers;
  private final LongSupplier identities;

  public TableFactory(
      StoreFolder folder,
      BlockCache cache,
      Supplier<TableSettings> settings,
      LongSupplier fileNumbers,
      LongSupplier identities) {
    this.identities = identities;
    this.folder = folder;
    this.cache = cache;
    this.settings = settings;
    this.fileNumbers = fileNumbers;
  }

  /** Writes what is worth keeping of a memtable that lies over {@code older}: one table or none. */
  public List<Table> flush(Memtable memtable, Retention retention, Tree older) {
    return write(Survivors.of(memtable, retention, older), Long.MAX_VALUE);
  }

  /**
   * Writes tables of about {@code tableBytes} each, which the caller must release. After a failure
   * none of them is left.
   */
  public List<Table> write(Survivors survivors, long tableBytes) {
    return write(survivors, tableBytes, entry -> 0);
  }

  /** As above, and starts another table wherever {@code stretchOf} changes. */
  public List<Table> write(Survivors survivors, long tableBytes, ToIntFunction<Entry> stretchOf) {
    List<Table> tables = new ArrayList<>();
    long number = -1;
    try {
      Entry entry = survivors.entries().next();
      RangeDeletions deletions = survivors.deletions();
      while (entry != null || !deletions.isEmpty()) {
        number = fileNumbers.getAsLong();
        WritableFile file = folder.disk().create(folder.table(number));
        try (file) {
          TableWriter writer =
              new TableWriter(file, number, identities.getAsLong(), settings.get(), deletions);
          entry =
              entry == null
                  ? null
                  : fill(writer, entry, survivors.entries(), tableBytes, stretchOf);
          if (entry == null) {
            writer.finish();
            deletions = RangeDeletions.NONE;
          } else {
            deletions = writer.finishAtLastKey();
          }
        }
        Table.open(folder, number, cache).handTo(tables);
      }
      return tables;
    } catch (RuntimeException | Error e) {
      tables.forEach(Table::markObsolete);
      tables.forEach(Table::release);
      if (number >= 0) {
        folder.discard(folder.table(number));
      }
      throw e;
    }
  }

  /** Returns the first entry of the next table. The versions of a key are never parted. */
  private static @Nullable Entry fill(
      TableWriter writer,
      Entry first,
      EntryCursor rest,
      long tableBytes,
      ToIntFunction<Entry> stretchOf) {
    int stretch = stretchOf.applyAsInt(first);
    Entry entry = first;
    do {
      writer.add(entry);
      entry = rest.next();
    } while (entry != null
        && stretchOf.applyAsInt(entry) == stretch
        && (writer.dataBytes() < tableBytes || writer.continuesLastKey(entry)));
    return entry;
  }
}
