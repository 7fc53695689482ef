package io.bloomery.internal.schedule;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.entry.EntrySizes;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import io.bloomery.internal.write.DiskReserve;
import io.bloomery.internal.write.WriteController;
import io.bloomery.internal.write.WriteController.Decision;
import io.bloomery.internal.write.WriteController.Demand;
import io.bloomery.internal.write.WriteController.DiskSpace;
import io.bloomery.internal.write.WriteController.Go;
import io.bloomery.internal.write.WriteController.Kind;
import io.bloomery.internal.write.WriteController.Memory;
import io.bloomery.internal.write.WriteController.Need;
import io.bloomery.internal.write.WriteController.Refuse;
import io.bloomery.internal.write.WriteController.Runs;
import io.bloomery.internal.write.WriteController.Stop;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Lets a write in. It shows the store's state to the {@link WriteController}, and does what that
 * says until the answer is "go" or "refuse". Safe for many threads.
 */
public final class Admission {
  private static final Demand FLUSH_CALL = new Demand(Kind.FLUSH, 0, 0);

  private final StoreParts store;
  private final Scheduler scheduler;
  private final JobSlots slots;
  private final ForegroundJobs jobs;
  private final DiskReserve reserve;
  private final Health health;
  private final WriteController controller;
  private final WriteBufferManager.Share share;
  private final SpaceReclaimer reclaimer;
  private final long sequenceAtOpen;
  private final Stalls stalls;

  public Admission(StoreParts store, Scheduler scheduler, ForegroundJobs jobs) {
    this.store = store;
    this.scheduler = scheduler;
    this.slots = scheduler.slots;
    this.jobs = jobs;
    this.reserve = store.reserve();
    this.health = store.health();
    this.controller = new WriteController(store.options().memtableBytes());
    this.share = WriteBufferManager.shareFor(store, this);
    this.reclaimer = new SpaceReclaimer(store, this, jobs);
    this.stalls = new Stalls(store.counters(), store.events());
    this.sequenceAtOpen = store.tree().lastSequence();
  }

  /** Joins the accounts that stores share. The recovered memtable may already break the budget. */
  public void open() {
    reclaimer.open();
    share.open();
  }

  public void tick() {
    store.events().sumUpStalls();
    share.tryAgain();
  }

  public void close() {
    reclaimer.close();
    share.close();
    store.events().sumUpStalls();
  }

  /**
   * Returns when a batch may be written, or throws. The result must be passed to {@link #finish}.
   */
  public long admit(List<Mutation> batch) {
    health.checkWritable();
    EntrySizes sizes = EntrySizes.of(store.view().withEnds(batch));
    Demand demand = new Demand(kindOf(batch), sizes.bytes(), reserve.costOf(sizes));
    try {
      scheduler.hearWriter();
      awaitGo(demand);
      return demand.diskBytes();
    } catch (RuntimeException | Error e) {
      throw health.refuse(e);
    }
  }

  /** Ends a write that was let in, whether or not it has succeeded. */
  public void finish(long diskBytes) {
    reserve.release(diskBytes);
    share.update();
  }

  private static Kind kindOf(List<Mutation> batch) {
    Kind kind = Kind.DELETE_RANGE;
    for (int i = 0; i < batch.size(); i++) {
      if (!batch.get(i).isDelete()) {
        return Kind.PUT;
      }
      kind = batch.get(i).isRangeDeletion() ? kind : Kind.DELETE;
    }
    return kind;
  }

  private void awaitGo(Demand demand) {
    DiskReserve.Use use = demand.kind() == Kind.PUT ? DiskReserve.Use.PUT : DiskReserve.Use.SHRINK;
    Set<Need> tried = Set.of();
    while (true) {
      long seen = slots.changes();
      View view = store.view();
      DiskReserve.Space space = reserve.take(demand.diskBytes(), use);
      Decision decision;
      boolean isAdmitted = false;
      try {
        decision =
            controller.decide(
                demand, memoryOf(view), runsOf(view.tree()), diskOf(space, demand), tried);
        if (decision instanceof Go go) {
          if (demand.diskBytes() <= space.forPuts()) {
            health.clearRefusal();
          }
          stalls.delay(go.delayNanos(), go.coming());
          isAdmitted = true;
          return;
        }
      } finally {
        if (!isAdmitted && space.fits(demand.diskBytes(), use)) {
          reserve.release(demand.diskBytes());
        }
      }
      tried = obey(decision, demand, view, seen, tried);
    }
  }

  /** Returns once every write that has returned is in a table. */
  public void flush() {
    health.checkWritable();
    flushMemtables();
    scheduler.wake();
  }

  /** As {@link #flush}, for a user who may thereby say that a load has ended. */
  public void flushForUser() {
    health.checkWritable();
    flushMemtables();
    scheduler.rest.flushCalled(store.counters().total(Figure.FLUSHES).sum());
    scheduler.wake();
  }

  private void flushMemtables() {
    Memtable active = store.view().active();
    if (!active.isEmpty()) {
      freeze(active);
    }
    jobs.flushFrozen();
  }

  private void freeze(Memtable memtable) {
    Set<Need> tried = Set.of();
    while (true) {
      long seen = slots.changes();
      View view = store.versions().view();
      if (view.active() != memtable) {
        return;
      }
      Decision decision =
          controller.decide(
              FLUSH_CALL, memoryOf(view), runsOf(view.tree()), DiskSpace.AMPLE, tried);
      tried = obey(decision, FLUSH_CALL, view, seen, tried);
    }
  }

  /**
   * Throws for a refusal. For a stop, meets the need, and returns those that cannot be met further.
   */
  private Set<Need> obey(Decision decision, Demand demand, View view, long seen, Set<Need> tried) {
    health.checkWritable();
    if (decision instanceof Refuse refuse) {
      if (demand.kind() != Kind.PUT && jobs.awaitBorrowedRoom(seen)) {
        return tried;
      }
      throw refusalFor(refuse.need(), demand);
    }
    Need need = ((Stop) decision).need();
    BooleanSupplier work = () -> meet(need, demand, view, seen);
    boolean mayHelpAgain =
        need == Need.NEW_MEMTABLE ? work.getAsBoolean() : stalls.stop(need, work);
    return mayHelpAgain ? tried : EnumSet.of(need, tried.toArray(Need[]::new));
  }

  private StoreException refusalFor(Need need, Demand demand) {
    if (need == Need.MERGE) {
      return new StoreException(
          "the store has too many runs, and none can be merged: the disk has no space left for a merge, or damaged tables are in the way");
    }
    return demand.kind() == Kind.PUT
        ? reserve.lacking("for more rows", "delete rows")
        : reserve.lacking(
            "even for deletions",
            isHeldBySnapshot()
                ? "close the snapshots that keep deleted rows"
                : "delete a whole range");
  }

  /** Returns false if doing it again would not help. */
  private boolean meet(Need need, Demand demand, View view, long seen) {
    return switch (need) {
      case NEW_MEMTABLE -> {
        jobs.freeze(view.active());
        yield true;
      }
      case FLUSH -> {
        jobs.flush(view.frozen(view.frozenCount() - 1));
        yield true;
      }
      case MERGE -> jobs.mergeForWriter(seen);
      case SHARED_MEMORY -> share.flushLargest();
      case DISK_SPACE -> reclaimer.makeRoom(demand.diskBytes(), demand.kind() == Kind.PUT);
    };
  }

  /** Flushes for the sake of another store, and returns whether that has worked. */
  boolean tryFlush() {
    try {
      flush();
      return true;
    } catch (IllegalStateException | StoreException e) {
      // This store's own writers hear of its trouble, and the caller may have no part in it.
      Diagnostics.debug("could not flush a store to make room for another", e);
      return false;
    }
  }

  private Memory memoryOf(View view) {
    long frozenBytes = 0;
    for (int i = 0; i < view.frozenCount(); i++) {
      frozenBytes += Math.min(store.options().memtableBytes(), view.frozen(i).bytes());
    }
    return new Memory(
        view.active().bytes(),
        frozenBytes,
        view.frozenCount(),
        store.logs().hasSpare(),
        slots.isFlushing(),
        share.bytesLeft());
  }

  private Runs runsOf(Tree tree) {
    if (tree.runCount() < WriteController.RUNS_NEGLECTED || !store.options().autoCompaction()) {
      return Runs.QUIET;
    }
    int waiting = 0;
    int inherited = 0;
    for (int run = tree.runCount() - 1; run >= 0; run--) {
      waiting += slots.isInUse(tree.run(run).table(0)) ? 0 : 1;
      inherited += tree.run(run).lastSequence() <= sequenceAtOpen ? 1 : 0;
    }
    return new Runs(waiting, inherited, slots.isMerging());
  }

  private DiskSpace diskOf(DiskReserve.Space space, Demand demand) {
    return demand.diskBytes() <= space.forPuts()
        ? DiskSpace.AMPLE
        : new DiskSpace(space, reserve.marginBytes(), isHeldBySnapshot());
  }

  private boolean isHeldBySnapshot() {
    return !store.timeline().retention().isSeenByAll(store.tree().lastSequence());
  }

  /**
   * Gets the memtable on its way to a table if it has no log, or is too large for the next open.
   */
  public void flushBeforeClose() {
    Memtable active = store.view().active();
    if (!store.options().writeAheadLog() && !store.options().readOnly()) {
      flushMemtables();
    } else if (health.isWritable() && active.bytes() > Memtable.MAX_CARRIED_BYTES) {
      try {
        freeze(active);
      } catch (StoreException e) {
        Diagnostics.warn("could not flush before the close; the next open will read the log", e);
      }
    }
  }
}
