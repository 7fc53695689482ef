package io.bloomery.internal.schedule;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.compaction.CompactionPicker;
import io.bloomery.internal.compaction.RangeRequest;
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
import java.util.concurrent.Executor;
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
  private final Planner planner;
  private final Rest rest;

  /** A large merge takes more threads, unless writers may need the processor. */
  private final SharedSteps.Help help;

  private final Shrinker shrinker;

  /** The tree for which no room was found. Another try is futile until a tick or a flush. */
  private volatile @Nullable Tree lackedRoom;

  Compactor(StoreParts store, JobSlots slots, Planner planner, Rest rest, Executor executor) {
    this.store = store;
    this.slots = slots;
    this.planner = planner;
    this.rest = rest;
    this.help = new SharedSteps.Help(slots.helpersFrom(executor), rest::hasBegun);
    this.shrinker = new Shrinker(store.health());
  }

  boolean isDue() {
    return mayBeSo(() -> wantsWork(slots::isInUse, rest.hasBegun()));
  }

  /**
   * Counts the merges that wait for a rest. It ignores the running ones, so that one which starts
   * or ends meanwhile cannot hide the work.
   */
  boolean isOutOfShape() {
    return mayBeSo(() -> wantsWork(table -> false, true));
  }

  /** Where the question would take reads, those are left to a job, and the answer is yes. */
  private boolean mayBeSo(BooleanSupplier isDue) {
    return store.options().autoCompaction()
        && (!planner.knows(store.tree()) || isDue.getAsBoolean());
  }

  /** Goes by what the disk last said, so that a store with nothing to gain starts no job. */
  private boolean wantsWork(Predicate<Table> isTaken, boolean isAtRest) {
    Tree tree = store.tree();
    if (lackedRoom == tree) {
      return false;
    }
    DiskReserve.Space space = store.reserve().lastMeasured();
    Retention retention = store.timeline().retention();
    if (isMergeDue(isTaken, isAtRest, space.forMerges())) {
      return true;
    }
    return store.reserve().mayLackRoomToMerge()
        && (space.forMerges() < 0 || isMergeDue(isTaken, isAtRest, Long.MAX_VALUE))
        && (!mergeInReserve(tree, retention, space.forShrinks()).isEmpty()
            || shrinker.mayHaveWork(tree, retention, space.forShrinks()));
  }

  private boolean isMergeDue(Predicate<Table> isTaken, boolean isAtRest, long room) {
    return store.options().autoCompaction()
        && !planner
            .picker(store.tree(), store.timeline().retention(), isTaken, isAtRest)
            .pick(room)
            .isEmpty();
  }

  boolean isSecondDue() {
    return mayBeSo(
        () -> isMergeDue(slots::isInUse, false, store.reserve().lastMeasured().forMerges()));
  }

  boolean hasTooManyRuns() {
    return store.options().autoCompaction() && store.tree().runCount() >= WriteController.RUN_LIMIT;
  }

  /** Lets go of all that it remembers of the tables. */
  void close() {
    lackedRoom = null;
    planner.close();
  }

  void lookForRoomAgain() {
    lackedRoom = null;
  }

  /** The work of {@link Job#COMPACTION}: the next merge that fits, or else a shrink. */
  boolean compact() {
    lackedRoom = null;
    Tree tree = store.tree();
    long room = store.reserve().measure().forMerges();
    boolean isAtRest = rest.hasBegun();
    if (merge(Job.COMPACTION, room, isAtRest)) {
      return true;
    }
    if (room >= 0 && !isMergeDue(slots::isInUse, isAtRest, Long.MAX_VALUE)) {
      return false;
    }
    boolean didShrink = shrink(Shrinker.Gain.WORTHWHILE);
    lackedRoom = didShrink ? null : tree;
    return didShrink;
  }

  /** The work of {@link Job#SECOND_COMPACTION}. */
  boolean compactNewest() {
    return merge(Job.SECOND_COMPACTION, store.reserve().measure().forMerges(), false);
  }

  private boolean merge(Job job, long room, boolean isAtRest) {
    return aroundDamage(
        () ->
            run(
                job,
                (tree, retention) ->
                    planner.picker(tree, retention, slots::isInUse, isAtRest).pick(room)));
  }

  /** The picking may read blocks, so it is done without the lock, and again if it was overtaken. */
  private boolean run(Job job, BiFunction<Tree, Retention, List<Compaction>> choice) {
    while (true) {
      Tree tree = store.tree();
      Retention retention = store.timeline().retention();
      List<Compaction> plans = choice.apply(tree, retention);
      if (plans.isEmpty()) {
        return false;
      }
      CompactionJob merges =
          new CompactionJob(
              store,
              plans,
              tree,
              DiskReserve.Use.MERGE,
              job == Job.COMPACTION ? help : SharedSteps.Help.NONE,
              store.health()::checkOpen);
      if (slots.claim(job, merges.runs())) {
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
    return slots.claim(Job.COMPACTION, tree.runs()) && aroundDamage(() -> shrink(tree, least));
  }

  private boolean shrink(Tree tree, Shrinker.Gain least) {
    DiskReserve reserve = store.reserve();
    Retention retention = store.timeline().retention();
    long room = reserve.withShrinkRoom(reserve::measure).forShrinks();
    List<Compaction> merge = mergeInReserve(tree, retention, room);
    List<Compaction> plans = merge.isEmpty() ? shrinker.pick(tree, retention, room, least) : merge;
    if (plans.isEmpty()) {
      return false;
    }
    CompactionJob job =
        new CompactionJob(
            store,
            plans,
            tree,
            DiskReserve.Use.SHRINK,
            SharedSteps.Help.NONE,
            store.health()::checkOpen);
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
  private List<Compaction> mergeInReserve(Tree tree, Retention retention, long room) {
    return store.options().autoCompaction()
        ? planner.picker(tree, retention, table -> false, false).pick(room / 2).stream()
            .filter(plan -> plan.window().runs() > 1)
            .toList()
        : List.of();
  }

  boolean dropCovered() {
    return run(Job.COMPACTION, (tree, retention) -> planner.blindPicker(tree, retention).covered());
  }

  boolean shrinkToMakeRoomFor(KeyRange range) {
    long room = store.reserve().measure().forMerges();
    return new RangeRequest(range)
            .merge(store.tree()).stream().anyMatch(plan -> plan.roomNeeded() > room)
        && shrink(Shrinker.Gain.WORTHWHILE);
  }

  /** One job does it all, so this never asks to be run again. */
  boolean cutAround(KeyRange range) {
    run(Job.COMPACTION, (tree, retention) -> new RangeRequest(range).cuts(tree));
    return false;
  }

  /** As {@link #cutAround}. */
  boolean compactRange(KeyRange range) {
    run(Job.COMPACTION, (tree, retention) -> new RangeRequest(range).merge(tree));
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
    return run(Job.COMPACTION, (tree, retention) -> nextRebuilds(outdated, tree));
  }

  private List<Compaction> nextRebuilds(Queue<Table> outdated, Tree tree) {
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
    return plans;
  }
}
