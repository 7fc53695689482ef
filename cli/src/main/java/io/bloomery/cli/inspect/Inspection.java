package io.bloomery.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.internal.budget.EvenMisses;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.range.RangeFilter;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A store that stands still, with a view of the tables and filter bits that the API keeps to
 * itself.
 */
public final class Inspection implements AutoCloseable {

  private final Store store;
  private final View view;
  private final Tree tree;
  private final Path folder;
  private final boolean closesStore;
  private final Map<String, Table> tables = new HashMap<>();

  /**
   * Opens a store read-only. With no cache, each lookup shows the reads that it needs, whatever
   * came before it.
   */
  public Inspection(Path folder, ReadMode readMode) {
    this(
        Store.open(
            folder,
            Options.builder()
                .readOnly(true)
                .readMode(readMode)
                .blockCacheBytes(0)
                .executor(task -> {})
                .build()),
        folder,
        true);
  }

  /** Looks into an open store, which must neither be written, flushed nor merged meanwhile. */
  public Inspection(Store store, Path folder) {
    this(store, folder, false);
  }

  private Inspection(Store store, Path folder, boolean closesStore) {
    this.store = store;
    this.folder = folder;
    this.closesStore = closesStore;
    view = ToolDoor.viewOf(store);
    tree = view.tree();
    tree.tables().forEach(table -> tables.put(table.path().getFileName().toString(), table));
  }

  public Store store() {
    return store;
  }

  public Tree tree() {
    return tree;
  }

  /** Returns the memtables, newest first. */
  public List<Memtable> memtables() {
    return view.memtables();
  }

  public Path folder() {
    return folder;
  }

  public Stats stats() {
    return store.stats();
  }

  /** Returns the rule that the store keeps for new filters. */
  public PrefixRule prefixRule() {
    return ToolDoor.settingsOf(store).prefixes();
  }

  FilterPolicy filterPolicy() {
    return ToolDoor.settingsOf(store).filter();
  }

  /** Returns the range deletions of the memtables and the tables, with each piece of a cut one. */
  public Stream<RangeTombstone> rangeDeletions() {
    return Stream.concat(
        view.memtables().stream().flatMap(memtable -> memtable.tombstones(Entry.NEWEST).stream()),
        tree.tables().stream().flatMap(table -> table.deletions().tombstones().stream()));
  }

  public Table table(TableStats table) {
    return requireNonNull(tables.get(table.fileName()));
  }

  /** The first live key of a range, or null, and what it cost to find that out. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed whole.
  record FirstRow(byte @Nullable [] key, long blockReads) {}

  /**
   * Scans while some tables have a range filter on loan. Afterwards every table has the filter that
   * it had before, and is no nearer to earning or losing one.
   */
  FirstRow firstRow(KeyRange range, Map<Table, RangeFilter> lent) {
    List<Runnable> restorers =
        tree.tables().stream().map(table -> table.rangeFilter().restorer()).toList();
    Stats before = store.stats();
    lent.forEach(
        (table, filter) -> {
          table.rangeFilter().use(filter);
          table.rangeFilter().fetchedInVain(); // Only an empty range has a filter asked.
        });
    try (Cursor cursor = store.scan(range)) {
      byte[] key = cursor.next() ? cursor.key() : null;
      return new FirstRow(key, store.stats().minus(before).blockReads());
    } finally {
      restorers.forEach(Runnable::run);
    }
  }

  public Explanation explain(byte[] key) {
    return store.explain(key);
  }

  /** Returns the steps of a lookup, each with the filter bits that it probed. */
  public List<Visit> visits(byte[] key, Explanation lookup) {
    List<Visit> visits = new ArrayList<>();
    for (Explanation.Step step : lookup.steps()) {
      TableStats table = step.table();
      RangeTombstone range =
          step.outcome() == Explanation.Outcome.DELETED ? hidingRange(key, lookup) : null;
      // A range deletion answers by itself, unless the filter has sent the get to a block first.
      boolean filterMattered =
          step.outcome() != Explanation.Outcome.OUT_OF_RANGE
              && (range == null || !step.blocks().isEmpty());
      TableFilter filter = table != null && filterMattered ? table(table).filter() : null;
      visits.add(new Visit(step, filter == null ? null : filter.probe(KeyHash.of(key)), range));
    }
    return visits;
  }

  /** Returns the range deletion at which a lookup ended, or null if it ended in another way. */
  public @Nullable RangeTombstone hidingRange(byte[] key, Explanation lookup) {
    int last = lookup.steps().size() - 1;
    Explanation.Step step = lookup.steps().get(last);
    if (step.outcome() != Explanation.Outcome.DELETED) {
      return null;
    }
    TableStats listed = step.table();
    RangeTombstone span;
    Entry own = null;
    if (listed == null) {
      Memtable memtable = view.memtables().get(last);
      span = memtable.covering(key, Entry.NEWEST);
      own = memtable.find(key, Entry.NEWEST);
    } else {
      span = table(listed).deletions().covering(key, Entry.NEWEST);
      if (span != null && !step.blocks().isEmpty()) {
        own = table(listed).find(key, KeyHash.of(key), Entry.NEWEST, BlockObserver.NONE, null);
      }
    }
    return span != null && (own == null || own.sequence() < span.sequence()) ? span : null;
  }

  /** Returns up to {@code count} live keys from all over a keyspace, without reading all of it. */
  @SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps one whole key.
  public List<byte[]> sampleKeys(KeyspaceFlags keyspace, int count, int maxBytes) {
    List<byte[]> starts = new ArrayList<>(List.of(new byte[0]));
    EvenMisses.sampleKeys(tree.tables(), count / 4).stream()
        .filter(keyspace::contains)
        .forEach(starts::add);
    int keysAtEach =
        Math.max(4, count / (int) starts.stream().map(ByteBuffer::wrap).distinct().count());
    Set<ByteBuffer> keys = new LinkedHashSet<>();
    long bytes = 0;
    for (int i = 0; i < starts.size() && keys.size() < count && bytes < maxBytes; i++) {
      try (Cursor cursor = store.scan(keyspace.range().startingAt(starts.get(i)))) {
        for (int n = 0; n < keysAtEach && bytes < maxBytes && cursor.next(); n++) {
          byte[] key = cursor.key();
          bytes += keys.add(ByteBuffer.wrap(key)) ? key.length : 0;
        }
      }
    }
    return keys.stream().map(ByteBuffer::array).toList();
  }

  @Override
  public void close() {
    if (closesStore) {
      store.close();
    }
  }
}
