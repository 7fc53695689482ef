package io.bloomery.internal.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.entry.Unpacker;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.Prefix;
import io.bloomery.internal.filter.RibbonFilter;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.options.KeyRange;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An open table: its filter, index and range deletions in memory, and its data blocks in the file
 * or the cache. Safe for many threads.
 *
 * <p>The file stays open while anyone {@link #tryRetain retains} the table. The filter and the
 * index are ordinary objects that outlive it, so a lookup retains nothing until it must read.
 *
 * <p>They are most of what an open would have to read, so they can wait until they are first
 * needed. If they cannot be read then, the table has no filter, and every read of it throws.
 */
public final class Table {
  /** What {@link #find} returns when it needs the file, and the table has been closed. */
  public static final Entry GONE = new Entry();

  private final StoreFolder folder;
  private final TableFile file;
  private final TableProperties properties;

  private final RangeDeletions deletions;
  private final TableLayout layout;
  private final BlockCache cache;
  private final TableTraffic traffic = new TableTraffic();
  private final RangeFilterSlot rangeFilter;
  private final References references = new References();
  private volatile @Nullable IndexAndFilter indexAndFilter;
  private volatile @Nullable TableFilter filter;
  private volatile boolean obsolete;
  private volatile boolean damaged;

  private Table(StoreFolder folder, TableFile file, BlockCache blockCache) {
    this.layout = file.readLayout();
    this.folder = folder;
    this.file = file;
    this.properties = file.readProperties(layout);
    this.deletions = file.readDeletions(layout);
    this.rangeFilter = new RangeFilterSlot(properties, file.size());
    this.cache = blockCache;
  }

  /**
   * Opens and verifies all but the data blocks and the columns of a Ribbon filter. The caller holds
   * the first reference.
   */
  public static Table open(StoreFolder folder, long number, BlockCache blockCache) {
    return open(folder, number, blockCache, Long.MAX_VALUE);
  }

  /**
   * As above, but leaves the index and a Bloom filter for later if they take over {@code
   * maxEagerBytes}.
   */
  public static Table open(
      StoreFolder folder, long number, BlockCache blockCache, long maxEagerBytes) {
    TableFile file = new TableFile(folder.disk(), folder.table(number));
    try {
      Table table = new Table(folder, file, blockCache);
      if (table.indexAndFilterBytes() <= maxEagerBytes
          || table.layout.part(TableLayout.FILTER_COLUMNS).size() > 0) {
        table.readIndexAndFilter();
      }
      return table;
    } catch (RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  public long indexAndFilterBytes() {
    return IndexAndFilter.fileBytes(layout);
  }

  private synchronized IndexAndFilter readIndexAndFilter() {
    IndexAndFilter read = indexAndFilter;
    if (read == null) {
      read = IndexAndFilter.read(file, layout, cache, damage -> noteDamage(damage.at(path(), 0)));
      read.checkBounds(properties, deletions, file.path(), layout);
      filter =
          read.filterBlock().filter() instanceof RibbonFilter ? null : read.filterBlock().filter();
      indexAndFilter = read;
    }
    return read;
  }

  /**
   * Returns null if the table was closed before its index and filter were read. Throws if they
   * cannot be read.
   */
  private @Nullable IndexAndFilter indexAndFilterIfOpen() {
    IndexAndFilter read = indexAndFilter;
    if (read != null || !tryRetain()) {
      return read;
    }
    try {
      return readIndexAndFilter();
    } catch (CorruptionException e) {
      throw noteDamage(e);
    } finally {
      release();
    }
  }

  /** For those who can do without: a flush or a plan must not fail for one table. */
  private IndexAndFilter indexAndFilterOrUnknown() {
    try {
      return indexAndFilter == null && damaged
          ? IndexAndFilter.UNKNOWN
          : requireNonNullElse(indexAndFilterIfOpen(), IndexAndFilter.UNKNOWN);
    } catch (StoreException e) {
      Diagnostics.debug("could not read a table's index and filter", e);
      return IndexAndFilter.UNKNOWN;
    }
  }

  /**
   * Returns the index for a reader that has retained the table, and throws if it cannot be read.
   */
  public TableIndex requireIndex() {
    return ifOpen(indexAndFilterIfOpen()).index();
  }

  private static <T> T ifOpen(@Nullable T read) {
    if (read == null) {
      throw new IllegalStateException("the cursor or its store is closed");
    }
    return read;
  }

  /** Returns the filter, which is to be asked before {@link #find}, or null if none is loaded. */
  public @Nullable TableFilter filter() {
    TableFilter loaded = filter;
    if (loaded == null && indexAndFilter == null) {
      indexAndFilterOrUnknown();
      return filter;
    }
    return loaded;
  }

  public long filterBytes() {
    TableFilter loaded = filter();
    return loaded == null ? 0 : loaded.memoryBytes();
  }

  /** Returns the heap that the table's parts take, without reading any. */
  public long loadedBytes() {
    long always = deletions.memoryBytes() + rangeFilter.memoryBytes();
    return indexAndFilter == null
        ? always
        : always + index().memoryBytes() + filterBytes() + dictionary().size();
  }

  /** Returns the Ribbon filter with its loaded columns, or null if the table has another kind. */
  public @Nullable RibbonFilter ribbon() {
    if (filter instanceof RibbonFilter loaded) {
      return loaded;
    }
    IndexAndFilter read = indexAndFilter;
    return read != null && read.filterBlock().filter() instanceof RibbonFilter head ? head : null;
  }

  /**
   * Returns the Ribbon filter with so many words of its columns, and reads those that it lacks. The
   * table must be retained.
   */
  public RibbonFilter ribbonWith(long words) {
    return file.readColumns(layout, requireNonNull(ribbon()), words);
  }

  /** Has lookups ask a result of {@link #ribbonWith} from now on. */
  public void use(RibbonFilter ribbon) {
    filter = ribbon.columns() == 0 ? null : ribbon;
  }

  /**
   * Returns the newest entry for {@code key} that is not after {@code sequence}, or null, or {@link
   * #GONE}. A large value stays unread until the entry is loaded.
   */
  public @Nullable Entry find(
      byte[] key, long hash, long sequence, BlockObserver observer, @Nullable RecentBlock recent) {
    IndexAndFilter read = indexAndFilterIfOpen();
    return read == null
        ? GONE
        : TableSearch.find(this, read, key, hash, sequence, observer, recent);
  }

  /** As {@link #fetch}, for a reader that has retained the table. */
  public byte[] fetchRetained(int number, BlockObserver observer, byte @Nullable [] buffer) {
    return ifOpen(fetch(number, observer, buffer));
  }

  /**
   * Returns a source of blocks for a merge, which asks for them in order and passes the cache by.
   */
  IntFunction<byte[]> readingAhead() {
    ReadAhead ahead = new ReadAhead(file, requireIndex());
    return number -> {
      try {
        return ahead.block(number);
      } catch (CorruptionException e) {
        throw noteDamage(e);
      }
    };
  }

  public CorruptionException noteDamage(MalformedException damage, int block) {
    return noteDamage(damage.at(path(), index().offset(block)));
  }

  /**
   * Returns a data block from the cache or the file, or null if the table has been closed. One that
   * the cache does not want may be in {@code buffer}.
   */
  byte @Nullable [] fetch(int number, BlockObserver observer, byte @Nullable [] buffer) {
    IndexAndFilter read = requireNonNull(indexAndFilter);
    // Read together, their waits for memory overlap. The atomic update in tryRetain would part
    // them.
    long offset = read.index().offset(number);
    int size = read.index().size(number);
    byte[] block = read.shelf().get(number);
    if (block != null) {
      observer.fetched(this, number, true);
      return block;
    }
    boolean isKept = observer.wantsCached() && read.shelf().wants(number, size);
    if (!tryRetain()) {
      return null;
    }
    try {
      block = file.readDataBlock(offset, size, isKept ? null : buffer);
      observer.fetched(this, number, false);
      if (isKept) {
        read.shelf().put(number, block);
      }
      return block;
    } catch (CorruptionException e) {
      throw noteDamage(e);
    } finally {
      release();
    }
  }

  private CorruptionException noteDamage(CorruptionException damage) {
    if (!damaged) {
      damaged = true;
      Diagnostics.warn(
          "a table is damaged, and merges will go around it; see Store.repair", damage);
    }
    return damage;
  }

  /** Returns whether a read has found damage since the table was opened. */
  public boolean isDamaged() {
    return damaged;
  }

  /** Returns whether the filter can tell if any key starts with {@code prefix}. */
  public boolean filtersPrefix(Prefix prefix) {
    return filter() != null && prefix.lengthUnder(filterBlock().prefixes()) > 0;
  }

  /** Returns false only if no key starts with {@code prefix}, which the table must filter. */
  public boolean mayContainPrefix(Prefix prefix) {
    TableFilter loaded = filter;
    return loaded == null || loaded.mayContain(prefix.hashUnder(filterBlock().prefixes()));
  }

  /** Returns a cursor from the near end of {@code range}. The table must stay retained. */
  public SeekableCursor cursor(KeyRange range, BlockObserver observer) {
    return new TableCursor(this, range, observer);
  }

  /** Passes the caller's reference to a list, and gives it up if the list cannot grow. */
  public void handTo(List<Table> holder) {
    try {
      holder.add(this);
    } catch (RuntimeException | Error e) {
      release();
      throw e;
    }
  }

  public boolean tryRetain() {
    return references.tryRetain();
  }

  /** Gives up a reference. The last one closes the file, and deletes it if it is obsolete. */
  public void release() {
    if (references.release()) {
      IndexAndFilter read = indexAndFilter;
      if (read != null) {
        read.shelf().clear();
      }
      file.close();
      if (obsolete) {
        folder.discard(path());
      }
    }
  }

  /**
   * Has the file deleted when its last reader has gone. Call this only if no manifest that could
   * survive a crash lists the table, or the store would not open again.
   */
  public void markObsolete() {
    obsolete = true;
  }

  public Path path() {
    return file.path();
  }

  public long fileBytes() {
    return file.size();
  }

  /** Returns about the size that the file would have with whole keys and no compression. */
  public long rawBytes() {
    long entryBytes = properties.entryBytes();
    return Math.max(
        fileBytes(),
        entryBytes > 0 ? entryBytes : (index().blockCount() - 1L) * TableOutput.PAGE_BYTES);
  }

  /**
   * Returns about what share of the table lies from one key up to another, or to the end for null.
   */
  public double shareOf(byte[] from, byte @Nullable [] until) {
    if (Bytes.compare(from, smallestKey()) <= 0
        && (until == null || Bytes.compare(largestKey(), until) < 0)) {
      return 1;
    }
    return indexAndFilterOrUnknown().shareOf(from, until);
  }

  public long identity() {
    return layout.identity();
  }

  public RangeDeletions deletions() {
    return deletions;
  }

  public TableProperties properties() {
    return properties;
  }

  public byte[] smallestKey() {
    return properties.smallestKey();
  }

  public byte[] largestKey() {
    return properties.largestKey();
  }

  public TableIndex index() {
    return indexAndFilterOrUnknown().index();
  }

  public Unpacker unpacker() {
    return indexAndFilterOrUnknown().unpacker();
  }

  /** Returns the dictionary, which is empty if it cannot be read. */
  public Dictionary dictionary() {
    return requireNonNullElse(unpacker().dictionary(), Dictionary.NONE);
  }

  public FilterBlock filterBlock() {
    return indexAndFilterOrUnknown().filterBlock();
  }

  public RangeFilterSlot rangeFilter() {
    return rangeFilter;
  }

  public TableTraffic traffic() {
    return traffic;
  }
}
