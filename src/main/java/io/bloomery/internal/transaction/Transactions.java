package io.bloomery.internal.transaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.read.ReadPath;
import io.bloomery.internal.read.Scans;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.Health;
import io.bloomery.internal.state.Timeline;
import io.bloomery.internal.tree.View;
import io.bloomery.internal.write.WritePath;
import java.util.List;

/**
 * The parts of a store that transactions use, and the put that is a transaction of one key. Safe
 * for many threads.
 */
public record Transactions(
    Catalog catalog,
    Timeline timeline,
    Health health,
    ReadPath reads,
    Scans scans,
    WritePath writes,
    Enclosing enclosing) {

  /** Writes a batch that is a transaction of its own. */
  public void write(List<Mutation> batch) {
    enclosing.refuseWritesAround(null);
    writes.write(batch);
  }

  public Attempt begin() {
    health.checkOpen();
    return new Attempt(this);
  }

  public Tries tries() {
    return new Tries(writes.turns());
  }

  /**
   * Writes {@code put} unless its key has a live value, and returns whether it did. The tables are
   * read before the write lock is taken.
   */
  public boolean putIfAbsent(Mutation put) {
    health.checkWritable();
    enclosing.refuseWritesAround(null);
    byte[] key = put.key();

    long since = timeline.visibleSequence();
    if (reads.get(key, null) != null) {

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
                || reads.get(key, timeline.now().withSequence(Entry.NEWEST)) == null);
  }

  private boolean mayHaveBeenPut(byte[] key, long since) {
    View view = catalog.lastView();
    Memtable frozen = view.frozen();
    return view.tree().lastSequence() > since
        || Changes.hasNewer(view.active(), key, since)
        || (frozen != null && Changes.hasNewer(frozen, key, since));
  }
}
