package io.bloomery.internal.schedule;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.compaction.MergeInput;
import io.bloomery.internal.compaction.TablePipeline;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.metrics.StoreEvent;
import io.bloomery.internal.read.ReadCompactionTrigger;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import io.bloomery.internal.write.GroupCommit;
import io.bloomery.options.Durability;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The two jobs that take a memtable from active to frozen to a table. A flush that fails has lost
 * nothing: the memtable stays frozen, and keeps its log.
 */
final class Flusher {
  private final StoreParts store;
  private final GroupCommit commit;
  private final ReadCompactionTrigger trigger;
  private final Planner planner;
  private final Rest rest;

  /** The active memtable, if it is to be flushed before it is full. */
  private volatile @Nullable Memtable unwanted;

  /**
   * Each flush hands its dictionary on, so that a merge of their tables can copy packed values. To
   * forget it, the whole box is replaced: a flush that is running then fills the old one.
   */
  private volatile AtomicReference<Dictionary> dictionary = new AtomicReference<>(Dictionary.NONE);

  Flusher(
      StoreParts store,
      GroupCommit commit,
      ReadCompactionTrigger trigger,
      Planner planner,
      Rest rest) {
    this.store = store;
    this.commit = commit;
    this.trigger = trigger;
    this.planner = planner;
    this.rest = rest;
  }

  boolean hasFrozen() {
    return store.view().frozenCount() > 0;
  }

  boolean isFrozen(Memtable memtable) {
    return store.versions().view().memtables().indexOf(memtable) > 0;
  }

  Optional<Memtable> newestFrozen() {
    return store.versions().view().memtables().stream().skip(1).findFirst();
  }

  /** If no flush has made a spare log, one is made when the memtable is half full. */
  boolean needsSpareLog() {
    return store.view().active().bytes() > store.options().memtableBytes() / 2
        && !store.logs().hasSpare();
  }

  boolean isReviewDue() {
    return trigger.isReviewDue();
  }

  /** An early flush waits for the others, since no writer needs it. */
  boolean isNextMemtableDue() {
    return needsSpareLog() || (unwanted != null && !hasFrozen());
  }

  /** Returns whether later ticks will find enough garbage for an early flush. */
  boolean isEarlyFlushComing() {
    View view = store.view();
    return view.frozenCount() == 0 && isWorthFlushingEarly(view, true);
  }

  /** Makes an early flush due, if the memtable is worth it. */
  void lookForGarbage() {
    trigger.reviewed();
    View view = store.view();
    if (isWorthFlushingEarly(view, rest.hasBegun())) {
      unwanted = view.active();
    }
  }

  /** A flush drops dead entries. On a full disk, it also gives back the room of the log. */
  private boolean isWorthFlushingEarly(View view, boolean isAtRest) {
    if (!store.options().autoCompaction() || view.active().isEmpty()) {
      return false;
    }
    return store.reserve().wasShort() || planner.isWorthFlushing(view, isAtRest);
  }

  /** The work of {@link Job#NEXT_MEMTABLE}. */
  void prepareNextMemtable() {
    if (isReviewDue()) {
      lookForGarbage();
    }
    Memtable early = unwanted;
    if (early != null && !hasFrozen()) {
      if (early == store.view().active()) {
        prepareSpareLog();
        tryFreeze(early);
        store.counters().addWork("early flush");
        store.listener().flushingEarly();
      }
      unwanted = null;
    }
    if (needsSpareLog()) {
      prepareSpareLog();
    }
  }

  void prepareSpareLog() {
    store.logs().prepareSpare();
  }

  boolean tryFreeze(Memtable memtable) {
    return commit.tryFreeze(memtable);
  }

  /** The work of {@link Job#FLUSH}. */
  void flushOldest() {
    View view = store.view();
    if (view.frozenCount() == 0) {
      return;
    }
    Memtable memtable = view.frozen(view.frozenCount() - 1);
    // The memtable's last writers may not have published their writes yet, and pruning needs that.
    if (store.options().durability() == Durability.SYNCED) {
      store.health().failIfThrows(store.logs()::syncOldest);
    }
    store.timeline().publish(memtable.lastSequence());
    Retention retention = store.timeline().retention();
    if (!tryFlush(memtable, retention, view.tree())) {
      tryFlush(memtable, retention.keepingExpired(), view.tree());
    }
  }

  /** Returns false, with nothing changed, if the clock went back past rows that were left out. */
  private boolean tryFlush(Memtable memtable, Retention retention, Tree older) {
    StoreEvent.Flush event = store.events().beginFlush();
    AtomicReference<Dictionary> handedOn = dictionary;
    List<Table> made = new ArrayList<>();
    try {
      store
          .pipeline()
          .write(
              MergeInput.of(memtable, retention, older, requireNonNull(handedOn.get())),
              TablePipeline.Cuts.NONE,
              made);
      made.forEach(table -> handedOn.set(table.dictionary()));
      Runnable install =
          () -> store.installer().install(tree -> tree.withFlushed(made), memtable, retention);
      if (memtable.bytes() >= store.options().memtableBytes() && store.health().isOpen()) {
        store.logs().prepareSpareWith(install); // The next memtable is likely to fill as well.
      } else {
        install.run();
      }
      if (store.view().memtables().contains(memtable)) {
        return false;
      }
    } finally {
      store.versions().letGo(made);
    }
    store.logs().retireFlushed();
    store.counters().add(Figure.FLUSHES, 1);
    store.counters().add(Figure.FLUSH_BYTES_WRITTEN, Tree.fileBytes(made));
    store.events().endFlush(event, memtable.bytes(), made);
    store.listener().flushed(made);
    Diagnostics.debug(() -> "flushed a memtable to " + made.stream().map(Table::path).toList());
    return true;
  }

  /** Has the next flush make a new dictionary. */
  void forgetDictionary() {
    dictionary = new AtomicReference<>(Dictionary.NONE);
  }

  /** Flushes what is frozen, and leaves one log. For the closing thread, once no job runs. */
  void close() {
    unwanted = null;
    store.logs().syncAll();
    if (!store.health().hasFailed()) {
      while (hasFrozen()) {
        flushOldest();
      }
      store.logs().keepOnlyCurrent();
    }
    forgetDictionary();
  }
}
