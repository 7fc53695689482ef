package io.bloomery.internal.transaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.read.Scan;
import io.bloomery.options.KeyRange;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One transaction, from its snapshot to its commit. For one thread at a time. */
public final class OptimisticTransaction {
  private final Transactions store;
  private final ReadSet reads = new ReadSet();
  private final OwnWrites writes;
  private final List<Scan> scans = new ArrayList<>();
  private final ReadPoint readPoint;

  private int scansLastOpen;
  private boolean hasEnded;

  OptimisticTransaction(Transactions store) {
    this.store = store;
    this.readPoint = store.timeline().openSnapshot(store.versions(), this);
    this.writes = new OwnWrites(store, readPoint);
  }

  /** Returns the live entry for {@code key}, or null. */
  public @Nullable Entry get(byte[] key) {
    return read(key, true);
  }

  /** As {@link #get}, for a caller who will not ask for the value. */
  public @Nullable Entry find(byte[] key) {
    return read(key, false);
  }

  private @Nullable Entry read(byte[] key, boolean wantsValue) {
    checkOpen();
    Entry own = writes.find(key);
    if (own != null) {
      return own.isDeletion() ? null : own;
    }
    reads.add(key);
    Entry entry =
        wantsValue ? store.reads().get(key, readPoint) : store.reads().find(key, readPoint);
    if (entry != null) {
      reads.saw(entry);
    }
    checkOpen();
    return entry;
  }

  /** Writes {@code put} unless its key has a live value, and returns whether it did. */
  public boolean putIfAbsent(Mutation put) {
    int keysRead = reads.keys().size();
    if (find(put.key()) != null) {
      return false;
    }
    try {
      writes.addAll(List.of(put.copy()));
      return true;
    } catch (RuntimeException e) {
      if (reads.keys().size() > keysRead) {
        reads.takeBack(put.key());
      }
      throw e;
    }
  }

  public List<byte @Nullable []> getAll(byte[][] keys) {
    checkOpen();
    List<byte @Nullable []> values = Arrays.asList(new byte[keys.length][]);
    List<Integer> stored = new ArrayList<>();
    for (int i = 0; i < keys.length; i++) {
      Entry own = writes.find(keys[i]);
      if (own == null) {
        stored.add(i);
      } else if (!own.isDeletion()) {
        values.set(i, own.value());
      }
    }
    byte[][] storedKeys = stored.stream().map(i -> keys[i]).toArray(byte[][]::new);
    reads.addAll(storedKeys);
    List<byte @Nullable []> found = store.reads().getAll(storedKeys, readPoint, reads::saw);
    for (int i = 0; i < stored.size(); i++) {
      values.set(stored.get(i), found.get(i));
    }
    checkOpen();
    return values;
  }

  public Scan scan(KeyRange range) {
    checkOpen();
    forgetClosedScans();
    Scan scan = store.scans().open(range, readPoint);
    try {
      scans.add(scan);
      scan.watchWith(rows -> new ReadTrackingCursor(writes.layOver(rows, range), range, reads));
      checkOpen();
      return scan;
    } catch (RuntimeException | Error e) {
      scan.close();
      throw e;
    }
  }

  /** Looks only when the list has doubled, so that many open scans cost each new one little. */
  private void forgetClosedScans() {
    if (scans.size() > 2 * scansLastOpen) {
      scans.removeIf(Scan::isClosed);
      scansLastOpen = scans.size();
    }
  }

  /** Adds all of the mutations or none. Nobody may change their arrays. */
  public void write(List<Mutation> mutations) {
    checkOpen();
    writes.addAll(mutations);
  }

  public int writeCount() {
    checkOpen();
    return writes.batch().size();
  }

  /** Runs the user's function, from which every write must go through this transaction. */
  public <T extends @Nullable Object> T enclose(Supplier<T> function) {
    return store.writes().enclosing.run(this, function);
  }

  /** Ends the transaction. After a conflict it tells {@code retry}, and returns false. */
  public boolean commit(@Nullable ConflictRetry retry) {
    try {
      checkOpen();
      if (writes.batch().isEmpty()) {
        store.counters().add(Figure.COMMITS, 1);
        return true;
      }
      store.health().checkWritable();
      store.writes().enclosing.refuseWritesAround(this);
      ConflictCheck conflicts = new ConflictCheck(reads, readPoint.sequence(), store.versions());
      // The first look keeps the disk out of the write lock. The second covers tables written
      // since.
      boolean isCommitted =
          !conflicts.inTables()
              && store
                  .writes()
                  .writeIf(
                      writes.batch(),
                      () ->
                          !conflicts.inMemtables()
                              && !conflicts.inTables()
                              && !hasChangedWithTime());
      store.counters().add(isCommitted ? Figure.COMMITS : Figure.CONFLICTS, 1);
      if (!isCommitted && retry != null) {
        retry.conflicted(reads, writes.batch(), conflicts.hasFoundAWrite());
      }
      return isCommitted;
    } finally {
      end();
    }
  }

  /** A row changes with no write when it expires, and again when the clock is set back. */
  private boolean hasChangedWithTime() {
    ReadPoint now = store.timeline().now().withSequence(readPoint.sequence());
    return now.time() < readPoint.time() ? hasReturned(now) : reads.firstExpiry() <= now.time();
  }

  /** Reads everything again, and looks for a row that had expired at the start and is live now. */
  private boolean hasReturned(ReadPoint now) {
    for (byte[] key : reads.keys()) {
      Entry row = store.reads().find(key, now);
      if (row != null && !readPoint.isLive(row)) {
        return true;
      }
    }
    for (KeyRange range : reads.ranges().toList()) {
      Scan scan = store.scans().open(range, now);
      try {
        for (Entry row = scan.next(); row != null; row = scan.next()) {
          if (!readPoint.isLive(row)) {
            return true;
          }
        }
      } finally {
        scan.close();
      }
    }
    return false;
  }

  public boolean hasEnded() {
    return hasEnded;
  }

  /** Lets go of the snapshot, the cursors, and all that was read and written. */
  public void end() {
    if (hasEnded) {
      return;
    }
    hasEnded = true;
    try {
      store.timeline().closeSnapshot(readPoint);
      for (int i = 0; i < scans.size(); i++) {
        scans.get(i).close();
      }
    } finally {
      scans.clear();
      reads.clear();
      writes.clear();
      Reference.reachabilityFence(this); // Or its snapshot could be reported as never closed.
    }
  }

  /**
   * Also called after a read, since the store closes a snapshot whose holder has become
   * unreachable.
   */
  @SuppressWarnings("ReachabilityFenceUsage") // A read that has thrown needs the snapshot no more.
  private void checkOpen() {
    if (hasEnded) {
      throw new IllegalStateException("the transaction has been committed or closed");
    }
    store.health().checkOpen();
    Reference.reachabilityFence(this);
  }
}
