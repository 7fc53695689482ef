package io.bloomery.internal.transaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Moment;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.read.Scan;
import io.bloomery.options.KeyRange;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One transaction, from its snapshot to its commit. For one thread at a time. */
public final class Attempt {
  private final Transactions store;
  private final ReadSet reads = new ReadSet();
  private final OwnWrites writes;
  private final List<Scan> scans = new ArrayList<>();
  private final Moment moment;

  /** Judges this transaction's own writes: its moment, or a write's if the clock had gone back. */
  private Moment ownMoment;

  private boolean hasEnded;

  Attempt(Transactions store) {
    this.store = store;
    this.writes = new OwnWrites(store.catalog());
    this.moment = store.timeline().openSnapshot(store.catalog(), this);
    this.ownMoment = moment;
  }

  /** Returns the live entry for {@code key}, or null. */
  public @Nullable Entry get(byte[] key) {
    checkOpen();
    Entry own = writes.find(key);
    if (own != null) {
      return ownMoment.isLive(own) ? own : null;
    }
    reads.add(key);
    Entry entry = store.reads().get(key, moment);
    if (entry != null) {
      reads.saw(entry);
    }
    checkOpen();
    return entry;
  }

  public List<byte @Nullable []> getAll(byte[][] keys) {
    checkOpen();
    List<byte @Nullable []> values = Arrays.asList(new byte[keys.length][]);
    List<Integer> stored = new ArrayList<>();
    for (int i = 0; i < keys.length; i++) {
      Entry own = writes.find(keys[i]);
      if (own == null) {
        reads.add(keys[i]);
        stored.add(i);
      } else if (ownMoment.isLive(own)) {
        values.set(i, own.value());
      }
    }
    List<byte @Nullable []> found =
        store
            .reads()
            .getAll(stored.stream().map(i -> keys[i]).toArray(byte[][]::new), moment, reads::saw);
    for (int i = 0; i < stored.size(); i++) {
      values.set(stored.get(i), found.get(i));
    }
    checkOpen();
    return values;
  }

  public Scan scan(KeyRange range) {
    checkOpen();
    scans.removeIf(Scan::isClosed);
    Scan scan = store.scans().open(range, moment);
    try {
      scans.add(scan);
      Memtable own = writes.sorted();
      if (own != null) {
        scan.layUnder(own, ownMoment);
      }
      scan.watchWith(rows -> new Trail(rows, range, reads));
      checkOpen();
      return scan;
    } catch (RuntimeException | Error e) {
      scan.close();
      throw e;
    }
  }

  /** Adds all of the mutations or none. Nobody may change their arrays. */
  public void write(List<Mutation> mutations) {
    checkOpen();
    writes.addAll(Mutation.startingAt(mutations, this::timeOfWrite));
  }

  private long timeOfWrite() {
    long now = store.timeline().requireTime();
    if (now < ownMoment.time()) {
      ownMoment = new Moment(moment.sequence(), now, true);
    }
    return now;
  }

  /** Runs the user's function, from which every write must go through this transaction. */
  public <T extends @Nullable Object> T enclose(Supplier<T> function) {
    return store.enclosing().run(this, function);
  }

  /** Ends the transaction, and returns false if it has conflicted. */
  public boolean commit() {
    try {
      checkOpen();
      if (writes.batch().isEmpty()) {
        return true;
      }
      store.health().checkWritable();
      store.enclosing().refuseWritesAround(this);
      Changes changes = new Changes(reads, moment.sequence(), store.catalog());
      // The first look keeps the disk out of the write lock. The second covers tables written
      // since.
      return !changes.inTables()
          && store
              .writes()
              .writeIf(
                  writes.batch(),
                  () -> !changes.inMemtables() && !changes.inTables() && !hasChangedWithTime());
    } finally {
      end();
    }
  }

  /** A row changes with no write when it expires, and again when the clock is set back. */
  private boolean hasChangedWithTime() {
    Moment now = store.timeline().now().withSequence(moment.sequence());
    return now.time() < moment.time() ? hasReturned(now) : reads.firstExpiry() <= now.time();
  }

  /** Reads everything again, and looks for a row that had expired at the start and is live now. */
  private boolean hasReturned(Moment now) {
    for (byte[] key : reads.keys()) {
      Entry row = store.reads().get(key, now);
      if (row != null && !moment.isLive(row)) {
        return true;
      }
    }
    for (KeyRange range : reads.ranges().values()) {
      Scan scan = store.scans().open(range, now);
      try {
        for (Entry row = scan.next(); row != null; row = scan.next()) {
          if (!moment.isLive(row)) {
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
      store.timeline().closeSnapshot(moment);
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
