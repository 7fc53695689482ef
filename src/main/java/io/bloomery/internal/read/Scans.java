package io.bloomery.internal.read;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.budget.RangeFilterBuilder;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Timeline;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Opens scans, and ends those that are still open when the store closes. */
public final class Scans {
  /** A scan caches only its first blocks: short scans repeat, and a long one would evict all. */
  private static final int MAX_BLOCKS_CACHED = 16;

  /** Nor does it take more than a sixteenth of a small cache. */
  private static final long CAPACITY_PER_BLOCK_CACHED = 16 * 4096;

  private final VersionSet versions;
  private final Timeline timeline;
  private final Sampler sampler;
  private final ReadCompactionTrigger trigger;
  private final RangeFilterBuilder rangeFilters;
  private final boolean useFilters;
  private final long blocksCached;

  private final Set<Scan> open = ConcurrentHashMap.newKeySet();

  public Scans(
      VersionSet versions,
      Timeline timeline,
      Sampler sampler,
      ReadCompactionTrigger trigger,
      RangeFilterBuilder rangeFilters,
      Options options) {
    this.rangeFilters = rangeFilters;
    this.trigger = trigger;
    this.versions = versions;
    this.timeline = timeline;
    this.sampler = sampler;
    this.useFilters = options.useFilters();
    this.blocksCached =
        Math.min(MAX_BLOCKS_CACHED, options.blockCacheBytes() / CAPACITY_PER_BLOCK_CACHED);
  }

  /** Starts a scan of the store as it is now, or at a snapshot. */
  public Scan open(KeyRange range, @Nullable ReadPoint snapshot) {
    Timeline.Pinned pinned = timeline.pin(versions, snapshot);
    Scan scan = register(pinned.view(), range);
    try {
      versions.view(); // Throws if the store has closed, and so may have missed this scan.
      scan.start(pinned.readPoint(), useFilters, rangeFilters);
      return scan;
    } catch (RuntimeException | Error e) {
      scan.close();
      throw e;
    }
  }

  /** Takes over the caller's hold on {@code view}. */
  private Scan register(View view, KeyRange range) {
    try {
      Scan scan = new Scan(this, view, range, sampler.next(), trigger, blocksCached);
      open.add(scan);
      return scan;
    } catch (RuntimeException | Error e) {
      view.release();
      throw e;
    }
  }

  public void closeAll() {
    open.forEach(Scan::close);
  }

  /**
   * What open scans keep that the store no longer needs.
   *
   * @param heapBytes the memtables, the scans' blocks, and the indexes and filters of the tables
   */
  public record Held(int scans, long memtableBytes, long heapBytes, long fileBytes) {}

  public Held heldBeyond(View current) {
    List<View> views = open.stream().map(Scan::view).filter(Objects::nonNull).toList();
    Set<Table> tables = new HashSet<>();
    views.stream()
        .map(View::tree)
        .distinct()
        .forEach(tree -> tables.addAll(tree.tablesNotIn(current.tree())));
    Set<Memtable> memtables = new HashSet<>();
    views.forEach(view -> memtables.addAll(view.memtables()));
    current.memtables().forEach(memtables::remove);

    long memtableBytes = memtables.stream().mapToLong(Memtable::heapBytes).sum();
    return new Held(
        views.size(),
        memtableBytes,
        memtableBytes
            + open.stream().mapToLong(Scan::blockBytes).sum()
            + tables.stream().mapToLong(Table::loadedBytes).sum(),
        tables.stream().mapToLong(Table::fileBytes).sum());
  }

  /** Closes the scans whose users can no longer reach them. That may delete files. */
  public void closeUnreachable() {
    for (Scan scan : open) {
      if (scan.isUnreachable()) {
        scan.close();
        Diagnostics.warn(
            "a cursor was never closed, and kept old tables on disk until it was collected");
      }
    }
  }

  /** Hears that a scan has closed, and returns whether it was open. */
  boolean forget(Scan scan) {
    return open.remove(scan);
  }
}
