package io.bloomery.internal.schedule;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.compaction.CompactionPicker;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.write.DiskReserve;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * Merges the runs that have piled up since the open, as the close is a rest too. Later readers may
 * all open the store read-only, and would then meet a run for each flush for ever.
 *
 * <p>So that a close stays short, it merges no more than one pile of flushes.
 */
final class LastMerge {
  private static final int FEW_RUNS = 8;

  private final StoreParts store;
  private final JobSlots slots;
  private final Planner planner;
  private final SharedSteps.Help help;
  private final int runsToLeave;

  LastMerge(StoreParts store, JobSlots slots, Planner planner, Executor executor) {
    this.store = store;
    this.slots = slots;
    this.planner = planner;
    this.help = new SharedSteps.Help(slots.helpersFrom(executor), () -> true);
    this.runsToLeave = Math.max(FEW_RUNS, store.tree().runCount());
  }

  /** For the closing thread, once no other runs a job. A merge that fails has lost nothing. */
  void run() {
    try {
      long left = CompactionPicker.pileBytes(store.options().memtableBytes());
      while (left > 0 && isDue()) {
        left = merge(left);
      }
    } catch (RuntimeException | Error e) {
      Diagnostics.warn("could not merge before the close; the next open for writing will", e);
    }
  }

  private boolean isDue() {
    return store.options().autoCompaction()
        && !store.health().hasFailed()
        && !slots.isAnyRunningHere() // A log handler may close the store from inside a job.
        && store.tree().runCount() > runsToLeave;
  }

  /** Runs one job within {@code room}, and returns what is left for another. */
  private long merge(long room) {
    Tree tree = store.tree();
    Retention retention = store.timeline().retention();
    List<Compaction> plans =
        planner
            .blindPicker(tree, retention)
            .pick(Math.min(room, store.reserve().measure().forMerges()));
    boolean didMerge =
        !plans.isEmpty()
            && new CompactionJob(store, plans, tree, DiskReserve.Use.MERGE, help, () -> {})
                .run(retention);
    return didMerge ? room - Compaction.roomFor(plans) : 0;
  }
}
