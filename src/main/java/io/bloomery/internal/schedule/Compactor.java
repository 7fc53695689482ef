package io.bloomery.internal.schedule;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.compaction.CompactionPicker;
import io.bloomery.internal.compaction.Shape;
import io.bloomery.internal.compaction.Shrinker;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.write.DiskFullException;
import io.bloomery.internal.write.DiskReserve;
import io.bloomery.internal.write.WriteController;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that merge. Each asks the picker for plans, claims their tables, and has {@link
 * CompactionJob} carry them out. The caller holds the job's slot. Each returns whether it found
 * something to do.
 *
 * <p>A merge that fails has lost nothing, and its output is deleted. An automatic one that would
 * not fit on the disk is not begun.
 */
final class Compactor {
  private final StoreParts store;
  private final JobSlots slots;
  private final CompactionPicker picker;
  private final Shrinker shrinker;

  /** The tree for which no room was found. Another try is futile until a tick or a flush. */
  private volatile @Nullable Tree lackedRoom;

  Compactor(StoreParts store, JobSlots slots) {
    this.store = store;
    this.slots = slots;
    this.picker = store.picker();
    this.shrinker = new Shrinker(store.health());
  }

  boolean isDue() {
    return wantsWork(slots::isInUse);
  }

  /**
   * Ignores the running merges, so that one which starts or ends meanwhile cannot hide the work.
   */
  boolean isOutOfShape() {
    return wantsWork(table -> false);
  }

  /** Goes by what the disk last said, so that a store with nothing to gain starts no job. */
  private boolean wantsWork(Predicate<Table> isTaken) {
    Tree tree = store.tree();
    if (!store.options().autoCompaction() || lackedRoom == tree) {
      return false;
    }
    DiskReserve.Space space = store.reserve().lastMeasured();
    Shape shape = Shape.of(tree, isTaken);
    Retention retention = store.timeline().retention();
    boolean isMergeDue = picker.mostUrgent(shape, retention) != null;
    if (isMergeDue && !picker.pick(shape, retention, space.forMerges()).isEmpty()) {
      return true;
    }
    return (isMergeDue || space.forMerges() < 0)
        && (!mergeInReserve(shape, space.forShrinks()).isEmpty()
            || shrinker.mayHaveWork(tree, retention, space.forShrinks()));
  }

  /** Returns whether a merge is due, be there room for it or not. */
  private boolean isMergeDue() {
    return store.options().autoCompaction()
        && picker.mostUrgent(Shape.of(store.tree(), slots::isInUse), store.timeline().retention())
            != null;
  }

  boolean isDueInLevel0() {
    long room = store.reserve().lastMeasured().forMerges();
    return store.options().autoCompaction()
        && !picker.withinLevel0(Shape.of(store.tree(), slots::isInUse), room).isEmpty();
  }

  boolean hasFullLevel0() {
    return store.options().autoCompaction()
        && store.tree().level0Runs() >= WriteController.LEVEL_0_LIMIT;
  }

  void lookForRoomAgain() {
    lackedRoom = null;
  }

  /** The work of {@link Job#COMPACTION}: the most urgent merge that fits, or else a shrink. */
  boolean compact() {
    lackedRoom = null;
    Tree tree = store.tree();
    long room = store.reserve().measure().forMerges();
    if (aroundDamage(
        () -> run(Job.COMPACTION, (shape, retention) -> picker.pick(shape, retention, room)))) {
      return true;
    }
    if (room >= 0 && !isMergeDue()) {
      return false;
    }
    boolean didShrink = shrink(Shrinker.Gain.WORTHWHILE);
    lackedRoom = didShrink ? null : tree;
    return didShrink;
  }

  /** The work of {@link Job#LEVEL_0_COMPACTION}. */
  boolean compactLevel0() {
    long room = store.reserve().measure().forMerges();
    return aroundDamage(
        () -> run(Job.LEVEL_0_COMPACTION, (shape, retention) -> picker.withinLevel0(shape, room)));
  }

  /**
   * The picking may read an index, so it is done without the lock, and again if it was overtaken.
   */
  private boolean run(Job job, BiFunction<Shape, Retention, List<Compaction>> choice) {
    while (true) {
      Tree tree = store.tree();
      Retention retention = store.timeline().retention();
      List<Compaction> plans = choice.apply(Shape.of(tree, slots::isInUse), retention);
      if (plans.isEmpty()) {
        return false;
      }
      CompactionJob merges = new CompactionJob(store, plans, tree, DiskReserve.Use.MERGE);
      if (slots.claim(job, merges.inputs())) {
        merges.run(retention);
        return true;
      }
    }
  }

  /** Finding a damaged table counts as progress, because the next plan leaves it out. */
  private boolean aroundDamage(BooleanSupplier work) {
    List<Table> sound = store.tree().tables().stream().filter(table -> !table.isDamaged()).toList();
    try {
      return work.getAsBoolean();
    } catch (CorruptionException e) {
      if (sound.stream().noneMatch(Table::isDamaged)) {
        throw e;
      }
      return true;
    }
  }

  /**
   * Works in the reserve: it shrinks the tables that gain the most, down to {@code least}. That
   * reads newer tables than those which it replaces, so it claims them all.
   */
  boolean shrink(Shrinker.Gain least) {
    Tree tree = store.tree();
    return slots.claim(Job.COMPACTION, Set.copyOf(tree.tables()))
        && aroundDamage(() -> shrink(tree, least));
  }

  private boolean shrink(Tree tree, Shrinker.Gain least) {
    DiskReserve reserve = store.reserve();
    Retention retention = store.timeline().retention();
    long room = reserve.withShrinkRoom(reserve::measure).forShrinks();
    List<Compaction> merge = mergeInReserve(Shape.of(tree), room);
    List<Compaction> plans = merge.isEmpty() ? shrinker.pick(tree, retention, room, least) : merge;
    if (plans.isEmpty()) {
      return false;
    }
    CompactionJob job = new CompactionJob(store, plans, tree, DiskReserve.Use.SHRINK);
    try {
      reserve.withShrinkRoom(() -> job.run(retention));
      shrinker.shrunk();
      return true;
    } catch (DiskFullException e) {
      job.inputs().forEach(table -> shrinker.didNotFit(table, room));
      return merge.isEmpty();
    }
  }

  /** Each round of deletions leaves a small run. Those are merged first, or they would pile up. */
  private List<Compaction> mergeInReserve(Shape shape, long room) {
    return store.options().autoCompaction() ? picker.withinLevel0(shape, room / 2) : List.of();
  }

  boolean dropCovered() {
    return run(Job.COMPACTION, CompactionPicker::covered);
  }

  boolean shrinkToMakeRoomFor(KeyRange range) {
    long room = store.reserve().measure().forMerges();
    return CompactionPicker.requested(Shape.of(store.tree()), range).stream()
            .anyMatch(plan -> plan.roomNeeded() > room)
        && shrink(Shrinker.Gain.WORTHWHILE);
  }

  /** One merge does it all, so this never asks to be run again. */
  boolean compactRange(KeyRange range) {
    run(Job.COMPACTION, (shape, retention) -> CompactionPicker.requested(shape, range));
    return false;
  }

  /** Returns the tables that do not follow the filter policy. */
  List<Table> outdatedTables() {
    TableSettings settings = store.versions().settings();
    return store.tree().tables().stream()
        .filter(table -> !table.filterBlock().follows(settings.filter(), settings.prefixes()))
        .toList();
  }

  /** Rewrites the next few of these tables. One that a merge has replaced needs nothing more. */
  boolean rebuildFilters(Queue<Table> outdated) {
    Tree tree = store.tree();
    long left =
        Math.min(
            store.reserve().measure().forMerges() / 2,
            CompactionPicker.jobBytes(tree.tables().size()));
    List<Compaction> plans = new ArrayList<>();
    while (!outdated.isEmpty() && (plans.isEmpty() || outdated.element().fileBytes() <= left)) {
      Table table = outdated.remove();
      if (tree.contains(table)) {
        plans.add(Compaction.inPlace(Compaction.Reason.NEW_FILTERS, table, tree));
        left -= table.fileBytes();
      }
    }
    return run(Job.COMPACTION, (shape, retention) -> plans);
  }
}
