package io.bloomery.internal.write;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.compaction.Planner;
import io.bloomery.internal.compaction.Retention;
import io.bloomery.internal.compaction.Shape;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.sstable.TableSettings;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.Health;
import io.bloomery.internal.state.Timeline;
import io.bloomery.internal.tree.Tree;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides who merges what. There are two lanes, and any thread may work in one. The main lane takes
 * any merge. While it is busy, the side lane merges the newest runs of level 0 with each other, so
 * that writers need not wait for a long merge to end. No table is in both lanes at once.
 *
 * <p>A merge that fails has lost nothing, and its output is deleted. One that would not fit on the
 * disk is not begun.
 */
public final class Compactor {
  private final Catalog catalog;
  private final Merger merger;
  private final Timeline timeline;
  private final Health health;
  private final Room room;
  private final Planner planner;
  private final Shrinker shrinker;
  private final boolean isAutomatic;
  private final Lane main = new Lane();
  private final Lane side = new Lane();

  /**
   * The tree for which each lane last found no room. Another try is futile until a tick or a flush.
   */
  private volatile @Nullable Tree mainIsStuckAt;

  private volatile @Nullable Tree sideIsStuckAt;

  /**
   * A merge whose inputs have been taken, with the tree and the snapshots that it was planned for.
   */
  private record Claim(Compaction plan, Tree tree, Retention retention) {}

  public Compactor(
      Catalog catalog,
      Merger merger,
      Timeline timeline,
      Health health,
      Room room,
      Options options) {
    this.catalog = catalog;
    this.merger = merger;
    this.timeline = timeline;
    this.health = health;
    this.room = room;
    this.planner = new Planner(options.memtableBytes(), options.tableBytes());
    this.shrinker = new Shrinker(room, health);
    this.isAutomatic = options.autoCompaction();
  }

  boolean isDue() {
    return !main.isBusy() && wantsWork(this::isTaken);
  }

  boolean isDueAlongside() {
    return isAutomatic
        && main.isBusy()
        && !side.isBusy()
        && sideIsStuckAt != tree()
        && planner.alongside(Shape.of(tree(), this::isTaken)) != null;
  }

  /** Ignores the lanes, so that a merge which starts or ends meanwhile cannot hide the work. */
  boolean isOutOfShape() {
    return wantsWork(table -> false);
  }

  private boolean wantsWork(Predicate<Table> isTaken) {
    Tree tree = tree();
    return isAutomatic
        && mainIsStuckAt != tree
        && (room.wasShort() || planner.next(Shape.of(tree, isTaken), timeline.retention()) != null);
  }

  boolean isRunning() {
    return main.isBusy() || side.isBusy();
  }

  boolean isWaitingForRoom() {
    return isAutomatic && mainIsStuckAt != null;
  }

  /** Returns how many runs of level 0 no merge has taken. */
  int waitingRuns() {
    Tree tree = tree();
    int waiting = 0;
    for (int run = tree.level0Runs() - 1; run >= 0; run--) {
      waiting += isTaken(tree.run(run).table(0)) ? 0 : 1;
    }
    return waiting;
  }

  private Tree tree() {
    return catalog.lastView().tree();
  }

  private boolean isTaken(Table table) {
    return main.taken().contains(table) || side.taken().contains(table);
  }

  /** Runs the most urgent merge. Returns false if none was due or had room, or the lane is busy. */
  boolean compactOnce() {
    return main.tryRun(this::mergeInMain);
  }

  /** As {@link #compactOnce}, for a merge within level 0. */
  boolean compactAlongside() {
    return side.tryRun(this::mergeInSide);
  }

  /**
   * Returns true once level 0 has room, whichever thread made it, and false if no merge can make
   * it.
   */
  boolean compactWhile(BooleanSupplier isLevel0Full) {
    BooleanSupplier inSide = () -> !isLevel0Full.getAsBoolean() || mergeInSide();
    BooleanSupplier inMain =
        () -> {
          side.await();
          return !isLevel0Full.getAsBoolean() || mergeInMain();
        };
    while (isLevel0Full.getAsBoolean()) {
      if (!(main.isBusy() && side.run(inSide)) && !main.run(inMain)) {
        return side.isBusy() || !isLevel0Full.getAsBoolean();
      }
    }
    return true;
  }

  private boolean mergeInMain() {
    Tree tree = tree();
    mainIsStuckAt = null;
    long spareBytes = room.spareBytes();
    Claim claim = claim(main, planner::next);
    if (claim != null && claim.plan.roomNeeded() <= Math.max(0, spareBytes)) {
      return carryOutAroundDamage(claim);
    }
    main.take(List.of());
    boolean lacksRoom = claim != null || room.wasShort();
    if (lacksRoom && (shrinkOne() || side.tryRun(this::mergeInSide))) {
      return true;
    }
    mainIsStuckAt = lacksRoom ? tree : null;
    return false;
  }

  private boolean mergeInSide() {
    Claim claim = claim(side, (tree, retention) -> planner.alongside(tree));
    boolean fits = claim != null && claim.plan.roomNeeded() <= Math.max(0, room.spareBytes());
    sideIsStuckAt = claim == null || fits ? null : claim.tree;
    return claim != null && fits && carryOutAroundDamage(claim);
  }

  /** Shrinks tables for as long as {@code isNeeded}, and any is worth it. */
  void shrinkWhile(BooleanSupplier isNeeded) {
    BooleanSupplier step = () -> isNeeded.getAsBoolean() && shrinkOne();
    boolean didShrink = true;
    while (didShrink) {
      didShrink = main.run(step);
    }
  }

  /**
   * Shrinking reads newer tables than the one that it replaces, so it keeps the side lane empty
   * too.
   */
  private boolean shrinkOne() {
    return side.run(
        () -> {
          health.checkWritable();
          Tree tree = tree();
          Retention retention = timeline.retention();
          return aroundDamage(
              tree.tables(),
              () -> {
                Compaction plan = shrinker.next(tree, retention);
                if (plan != null) {
                  merger.carryOut(plan, tree, retention);
                }
                return plan != null;
              });
        });
  }

  /**
   * Merges a range into the last level. Throws if a table is damaged, or the disk has no room for
   * the result.
   */
  public void compact(KeyRange range) {
    // What can go unread need not be merged.
    boolean didDrop = true;
    while (didDrop) {
      didDrop = mergeWithSideEmpty(Planner::covered);
    }
    shrinkWhile(() -> roomNeededFor(range) > room.spareBytes());
    mergeWithSideEmpty((tree, retention) -> Planner.requested(tree, range));
  }

  private long roomNeededFor(KeyRange range) {
    Compaction plan = Planner.requested(Shape.of(tree(), table -> false), range);
    return plan == null ? 0 : plan.roomNeeded();
  }

  private boolean mergeWithSideEmpty(BiFunction<Shape, Retention, @Nullable Compaction> choice) {
    return main.run(
        () -> {
          Claim claim = whileSideIsEmpty(() -> claim(main, choice));
          return claim != null && carryOut(claim);
        });
  }

  /** Copies each table that does not follow the filter policy, and lets merges run in between. */
  public void rebuildFilters() {
    Set<Table> made = new HashSet<>();
    BooleanSupplier copyOne =
        () -> {
          Table outdated = whileSideIsEmpty(() -> claimOutdated(made));
          return outdated != null && made.add(merger.copy(outdated));
        };
    boolean didCopy = true;
    while (didCopy) {
      didCopy = main.run(copyOne);
    }
  }

  private <T> @Nullable T whileSideIsEmpty(Supplier<@Nullable T> claim) {
    AtomicReference<@Nullable T> claimed = new AtomicReference<>();
    side.run(() -> claimed.compareAndSet(null, claim.get()));
    return claimed.get();
  }

  private synchronized @Nullable Claim claim(
      Lane lane, BiFunction<Shape, Retention, @Nullable Compaction> choice) {
    health.checkWritable();
    // Asked before the tree is, so that a table which leaves it meanwhile is still known to be
    // taken.
    Set<Table> taken = new HashSet<>(main.taken());
    taken.addAll(side.taken());
    Tree tree = tree();
    Retention retention = timeline.retention();
    Compaction plan = choice.apply(Shape.of(tree, taken::contains), retention);
    if (plan == null) {
      return null;
    }
    lane.take(plan.inputsIn(tree).tables());
    return new Claim(plan, tree, retention);
  }

  private synchronized @Nullable Table claimOutdated(Set<Table> made) {
    health.checkWritable();
    TableSettings settings = catalog.settings();
    for (Table table : tree().tables()) {
      if (!made.contains(table)
          && !table.filterBlock().follows(settings.filter(), settings.prefixes())) {
        main.take(List.of(table));
        return table;
      }
    }
    return null;
  }

  private boolean carryOut(Claim claim) {
    merger.carryOut(claim.plan, claim.tree, claim.retention);
    return true;
  }

  private boolean carryOutAroundDamage(Claim claim) {
    return aroundDamage(claim.plan.inputsIn(claim.tree).tables(), () -> carryOut(claim));
  }

  /** Finding a damaged table counts as progress, because the next plan leaves it out. */
  private static boolean aroundDamage(List<Table> read, BooleanSupplier merge) {
    List<Table> sound = read.stream().filter(table -> !table.isDamaged()).toList();
    try {
      return merge.getAsBoolean();
    } catch (CorruptionException e) {
      if (sound.stream().noneMatch(Table::isDamaged)) {
        throw e;
      }
      return true;
    }
  }

  /** Waits for the merges that are running, and lets go of the trees that had no room. */
  void close() {
    awaitIdle();
    mainIsStuckAt = null;
    sideIsStuckAt = null;
  }

  /** Waits for the merges that are running. */
  void awaitIdle() {
    main.await();
    side.await();
  }
}
