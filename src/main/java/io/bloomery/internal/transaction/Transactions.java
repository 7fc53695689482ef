package io.bloomery.internal.transaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.read.ReadPath;
import io.bloomery.internal.read.Scans;
import io.bloomery.internal.schedule.Scheduler;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Timeline;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import java.util.List;

/**
 * The parts of a store that transactions use, and the put that is a transaction of one key. Safe
 * for many threads.
 */
public record Transactions(
    VersionSet versions,
    Timeline timeline,
    Health health,
    Counters counters,
    ReadPath reads,
    Scans scans,
    WritePath writes,
    Scheduler scheduler) {

  public OptimisticTransaction begin() {
    health.checkOpen();
    scheduler.hearReaders();
    return new OptimisticTransaction(this);
  }

  public ConflictRetry retry() {
    return new ConflictRetry(writes.gate);
  }

  /**
   * Writes {@code put} unless its key has a live value, and returns whether it did. The tables are
   * read before the write lock is taken.
   */
  public boolean putIfAbsent(Mutation put) {
    health.checkWritable();
    writes.enclosing.refuseWritesAround(null);
    scheduler.hearReaders();
    byte[] key = put.key();

    long since = timeline.visibleSequence();
    if (reads.find(key, null) != null) {
      List<Mutation> unused =
          Mutation.startingAt(
              List.of(put), timeline::requireTime); // Refuses a bad ttl all the same.
      return false;
    }
    // A write that is still waiting for its sync is ahead of this one, so it counts.
    return writes.writeIf(
        List.of(put),
        () ->
            !mayHaveBeenPut(key, since)
                || reads.find(key, timeline.now().withSequence(Entry.NEWEST)) == null);
  }

  private boolean mayHaveBeenPut(byte[] key, long since) {
    View view = versions.lastView();
    for (int i = 0; i < view.frozenCount(); i++) {
      if (ConflictCheck.hasNewer(view.frozen(i), key, since)) {
        return true;
      }
    }
    return view.tree().lastSequence() > since || ConflictCheck.hasNewer(view.active(), key, since);
  }
}
