package io.bloomery.internal.write;

import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.compaction.Retention;
import io.bloomery.internal.compaction.Survivors;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.metrics.Counter;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.sstable.BlockObserver;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.Health;
import io.bloomery.internal.state.TableFactory;
import io.bloomery.internal.state.Timeline;
import io.bloomery.internal.tree.Tree;
import io.bloomery.options.KeyRange;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Carries out one merge: writes the new tables, and puts them in the place of the old. */
public final class Merger {
  /** A table's writer holds back about this much, which the disk does not know of yet. */
  private static final long BUFFERED_BYTES = 64 << 10;

  private static final long MAX_BYTES_BETWEEN_CHECKS = 1 << 20;

  private final Catalog catalog;
  private final TableFactory tableFactory;
  private final Timeline timeline;
  private final Health health;
  private final Counters counters;
  private final Room room;
  private final long tableBytes;

  public Merger(
      Catalog catalog,
      TableFactory tableFactory,
      Timeline timeline,
      Health health,
      Counters counters,
      Room room,
      long tableBytes) {
    this.room = room;
    this.catalog = catalog;
    this.tableFactory = tableFactory;
    this.timeline = timeline;
    this.health = health;
    this.counters = counters;
    this.tableBytes = tableBytes;
  }

  /** No other merge may remove the inputs meanwhile, so they stay open without being retained. */
  void carryOut(Compaction plan, Tree tree, Retention retention) {
    List<Table> inputs = plan.inputsIn(tree).tables();
    if (plan.isMove()) {
      catalog.changeTree(
          List.of(), (now, none) -> now.withCompacted(inputs, plan.outputLevel(), inputs));
      counters.add(Counter.MOVES, 1);
    } else if (plan.reason() == Compaction.Reason.COVERED) {
      Set<Table> dropped = Set.copyOf(inputs);
      catalog.changeTree(List.of(), (now, none) -> now.only(table -> !dropped.contains(table)));
    } else if (!tryRewrite(plan, tree, retention)) {
      // A table that was to shrink may no longer fit, so the planner must look at it again.
      if (plan.reason() != Compaction.Reason.NO_ROOM) {
        carryOut(plan, tree, retention.keepingExpired());
      }
      return;
    }
    counters.add(Counter.COMPACTIONS, 1);
    counters.add(Counter.of(plan.reason()), 1);
    Diagnostics.debug(
        () ->
            "compacted "
                + inputs.stream().map(Table::path).toList()
                + " into level "
                + plan.outputLevel()
                + ", for "
                + plan.reason());
  }

  /** Returns false, with nothing changed, if the clock went back past rows that were left out. */
  private boolean tryRewrite(Compaction plan, Tree tree, Retention retention) {
    List<Table> inputs = plan.inputsIn(tree).tables();
    Survivors survivors = plan.survivors(tree, retention).guardedBy(this::untilClosed);
    BooleanSupplier isAllowed = () -> timeline.allows(retention);
    BiFunction<Tree, List<Table>, Tree> change =
        (now, made) -> now.withCompacted(inputs, plan.outputLevel(), made);
    // A table is shrunk only when it is known to fit, and the reserve is there for that.
    List<Table> outputs =
        tableFactory.write(
            plan.reason() == Compaction.Reason.NO_ROOM
                ? survivors
                : survivors.guardedBy(this::whileRoom),
            tableBytes,
            plan.stretches());
    if (!catalog.changeTreeIf(isAllowed, outputs, change)) {
      return false;
    }
    counters.add(Counter.COMPACTION_BYTES_READ, Tree.fileBytes(inputs));
    counters.add(Counter.COMPACTION_BYTES_WRITTEN, Tree.fileBytes(outputs));
    return true;
  }

  /** Replaces a table with a copy that has the current filter settings, and returns the copy. */
  Table copy(Table table) {
    EntryCursor entries = untilClosed(table.cursor(KeyRange.all(), BlockObserver.NONE));
    BiFunction<Tree, List<Table>, Tree> change =
        (now, made) -> now.withReplaced(table, made.get(0));
    List<Table> copy =
        tableFactory.write(new Survivors(whileRoom(entries), table.deletions()), Long.MAX_VALUE);
    catalog.changeTree(copy, change);
    return copy.get(0);
  }

  /** Makes a merge throw before it has filled the disk, so that the log can still be written. */
  private EntryCursor whileRoom(EntryCursor entries) {
    return new EntryCursor() {
      private long credit = BUFFERED_BYTES / 2;

      @Override
      public @Nullable Entry next() {
        Entry entry = entries.next();
        long bytes = entry == null ? 0 : entry.encodedLength();
        credit -= bytes;
        if (credit < 0) {
          long left = room.bytesLeftForMerging() - BUFFERED_BYTES - bytes;
          if (left < 0) {
            throw room.lacking("for a merge");
          }
          credit = Math.min(MAX_BYTES_BETWEEN_CHECKS, left / 2);
        }
        return entry;
      }
    };
  }

  /**
   * A close does not wait for a long merge: it makes the merge throw, and its output is deleted.
   */
  private EntryCursor untilClosed(EntryCursor entries) {
    return () -> {
      health.checkOpen();
      return entries.next();
    };
  }
}
