package io.bloomery.internal.write;

import io.bloomery.internal.compaction.MemtableFacts;
import io.bloomery.internal.compaction.Planner;
import io.bloomery.internal.compaction.Retention;
import io.bloomery.internal.compaction.Shape;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Counter;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.Health;
import io.bloomery.internal.state.TableFactory;
import io.bloomery.internal.state.Timeline;
import io.bloomery.internal.tree.Tree;
import io.bloomery.internal.tree.View;
import io.bloomery.options.Durability;
import io.bloomery.options.Options;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a memtable from active to frozen to a table, and has a spare log ready for the next. Any
 * thread may do so, one at a time. A flush that fails has lost nothing: the memtable stays frozen,
 * and keeps its log.
 */
public final class Flusher {
  private final Catalog catalog;
  private final Logs logs;
  private final TableFactory tableFactory;
  private final Timeline timeline;
  private final Health health;
  private final Counters counters;
  private final Room room;
  private final Options options;
  private final Planner planner;
  private final ReentrantLock lock = new ReentrantLock();

  /** Made early, so that a close needs no memory to wait for the last write and sync the log. */
  private final Runnable lastFlush = this::flushFrozen;

  /** The active memtable, if it is to be flushed before it is full. */
  private volatile @Nullable Memtable unwanted;

  /** Guarded by the lock. A job that starts late must not write in a folder that is unlocked. */
  private boolean isClosed;

  public Flusher(
      Catalog catalog,
      Logs logs,
      TableFactory tableFactory,
      Timeline timeline,
      Health health,
      Counters counters,
      Room room,
      Options options) {
    this.room = room;
    this.catalog = catalog;
    this.logs = logs;
    this.tableFactory = tableFactory;
    this.timeline = timeline;
    this.health = health;
    this.counters = counters;
    this.options = options;
    this.planner = new Planner(options.memtableBytes(), options.tableBytes());
  }

  boolean isDue() {
    return unwanted != null || hasFrozen() || needsSpare();
  }

  boolean isRunning() {
    return lock.isLocked();
  }

  boolean hasFrozen() {
    return catalog.lastView().frozen() != null;
  }

  /** The spare log is made when the memtable is half full, so that it is ready in time. */
  boolean needsSpare() {
    return catalog.lastView().active().bytes() > options.memtableBytes() / 2 && !logs.hasSpare();
  }

  /**
   * Returns the active memtable if its dead entries, or a full disk, make it worth flushing now.
   */
  Optional<Memtable> garbageToFlush() {
    if (!options.autoCompaction()) {
      return Optional.empty();
    }
    View view = catalog.lastView();
    MemtableFacts facts = MemtableFacts.of(view.active(), view.tree(), timeline.retention());
    boolean isWorthIt =
        !view.active().isEmpty()
            && (room.wasShort()
                || planner.isWorthFlushing(facts, Shape.of(view.tree(), table -> false)));
    return isWorthIt ? Optional.of(view.active()) : Optional.empty();
  }

  /** Makes a flush due, if the memtable is worth it. */
  void lookForGarbage() {
    garbageToFlush().ifPresent(memtable -> unwanted = memtable);
  }

  /** Does all that is due. */
  void work() {
    lock.lock();
    try {
      Memtable early = unwanted;
      if (early == catalog.lastView().active()) {
        freeze(early);
        counters.add(Counter.EARLY_FLUSHES, 1);
      }
      unwanted = null;
      flushFrozen();
      if (needsSpare() && !hasFrozen()) {
        prepareSpare();
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * Returns once {@code memtable} takes no more writes. That is at once if a spare log is ready.
   */
  void freeze(Memtable memtable) {
    if (!logs.trySwitchFrom(memtable)) {
      lock.lock();
      try {
        while (!logs.trySwitchFrom(memtable)) {
          flushFrozen();
          prepareSpare();
        }
      } finally {
        lock.unlock();
      }
    }
  }

  private void prepareSpare() {
    health.checkWritable();
    logs.prepareSpare();
  }

  /** Returns once the memtable that is frozen now, if any, is in a table. */
  void flushFrozen() {
    lock.lock();
    try {
      if (isClosed) {
        health.checkOpen();
      }
      View view = catalog.lastView();
      Memtable frozen = view.frozen();
      if (frozen != null) {
        health.checkNotFailed();
        flush(frozen, view.tree());
      }
    } finally {
      lock.unlock();
    }
  }

  private void flush(Memtable memtable, Tree older) {
    // The memtable's last writers may not have published their writes yet, and pruning needs that.
    if (options.durability() == Durability.SYNCED) {
      health.failIfThrows(logs::syncFull);
    }
    timeline.publish(memtable.lastSequence());
    Retention retention = timeline.retention();
    if (!tryFlush(memtable, retention, older)) {
      boolean unused = tryFlush(memtable, retention.keepingExpired(), older);
    }
  }

  /** Returns false, with nothing changed, if the clock went back past rows that were left out. */
  private boolean tryFlush(Memtable memtable, Retention retention, Tree older) {
    BooleanSupplier isAllowed = () -> timeline.allows(retention);
    List<Table> tables = tableFactory.flush(memtable, retention, older);
    if (!catalog.flushed(tables, isAllowed)) {
      return false;
    }
    logs.retireFull();
    counters.add(Counter.FLUSHES, 1);
    counters.add(Counter.FLUSH_BYTES_WRITTEN, Tree.fileBytes(tables));
    Diagnostics.debug(() -> "flushed a memtable to " + tables.stream().map(Table::path).toList());
    return true;
  }

  /** Waits for a running flush and a running write, and closes the logs. */
  void close() {
    lock.lock();
    try {
      logs.close(lastFlush);
    } finally {
      isClosed = true;
      unwanted = null;
      lock.unlock();
    }
  }
}
