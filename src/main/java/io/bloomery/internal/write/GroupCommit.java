package io.bloomery.internal.write;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.log.RecordHeader;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Timeline;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.options.Durability;
import io.bloomery.options.Options;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts writes in order. It alone owns the write lock. Under that lock a batch gets its sequence
 * numbers, goes to the log and then to the memtable. Readers see it when its last number is
 * published: at once, or after the log's sync if writes must be durable.
 *
 * <p>A writer that finds the lock taken leaves its batch in a queue. The next holder, the leader,
 * writes those batches with its own, in one system call. The search of the memtable comes before
 * the lock and the sync after it, so that writers do those side by side.
 *
 * <p>If anything is thrown once the log has been touched, nobody knows what it holds, and all
 * writes end until the store is reopened.
 */
public final class GroupCommit {
  /**
   * Longer than it takes to wake a thread, or two writers would keep putting each other to sleep.
   */
  private static final long SPIN_NANOS = 25_000;

  private final VersionSet versions;
  private final Logs logs;
  private final Timeline timeline;
  private final Health health;
  private final Counters counters;
  private final boolean isSynced;
  private final boolean isLogged;
  private final ReentrantLock writeLock = new ReentrantLock();
  private final WriteGroup group = new WriteGroup();
  private volatile boolean isStopped;

  /** Guarded by the write lock. */
  private long lastSequence;

  public GroupCommit(
      VersionSet versions,
      Logs logs,
      Timeline timeline,
      Health health,
      Counters counters,
      Options options) {
    this.versions = versions;
    this.logs = logs;
    this.timeline = timeline;
    this.health = health;
    this.counters = counters;
    this.isSynced = options.durability() == Durability.SYNCED;
    this.isLogged = options.writeAheadLog();
    this.lastSequence = timeline.visibleSequence();
  }

  /**
   * Writes a batch unless {@code condition} fails under the write lock, and returns whether it did.
   * Either way, every earlier write is then visible.
   */
  public boolean write(List<Mutation> batch, @Nullable BooleanSupplier condition) {
    PendingWrite own =
        new PendingWrite(
            Mutation.startingAt(batch, timeline::requireTime), versions.lastView().active());
    boolean isWritten = leadOrFollow(own, condition);
    LogWriter log = own.log();
    if (isSynced) {
      syncTo(log, own.logEnd());
    }
    timeline.publish(own.sequence());
    return isWritten;
  }

  private boolean leadOrFollow(PendingWrite own, @Nullable BooleanSupplier condition) {
    if (!writeLock.tryLock()) {
      if (condition == null) {
        group.offer(own);
      }
      if (!lockUnlessDone(own)) {
        return true;
      }
    }
    try {
      return own.isDone() || lead(own, condition);
    } finally {
      group.clear();
      writeLock.unlock();
    }
  }

  /** Returns whether this thread has the lock, or false once a leader has taken its write. */
  private boolean lockUnlessDone(PendingWrite own) {
    long start = System.nanoTime();
    while (!own.isDone()) {
      if (!writeLock.isLocked() && writeLock.tryLock()) {
        return true;
      }
      if (System.nanoTime() - start > SPIN_NANOS) {
        writeLock.lock();
        return true;
      }
      Thread.onSpinWait();
    }
    return false;
  }

  private boolean lead(PendingWrite own, @Nullable BooleanSupplier condition) {
    group.withdraw(own);
    health.checkWritable();
    if (isStopped) {
      throw health.closed();
    }
    if (condition != null && !condition.getAsBoolean()) {
      own.written(logs.current(), lastSequence);
      return false;
    }
    group.awaitCompany();
    ByteWriter record = group.encode(own, versions.lastView().withEnds(own.batch), lastSequence);
    try {
      if (isLogged) {
        logs.current().append(record);
        counters.add(Figure.LOG_BYTES_WRITTEN, record.size());
      }
      Memtable memtable = versions.lastView().active();
      group.addTo(memtable, record);
      lastSequence = memtable.lastSequence();
    } catch (RuntimeException | Error e) {
      health.fail(e);
      group.failed(e);
      throw e;
    }
    group.written(logs.current(), lastSequence);
    return true;
  }

  /**
   * Freezes {@code memtable} if it is still active, and starts the next one with the spare log.
   * That takes no I/O. Returns false if it must wait for a spare log.
   */
  public boolean tryFreeze(Memtable memtable) {
    writeLock.lock();
    try {
      health.checkWritable();
      if (versions.lastView().active() != memtable) {
        return true;
      }
      if (!logs.hasSpare()) {
        return false;
      }
      Memtable next = memtable.successor();
      health.failIfThrows(
          () -> {
            logs.switchToSpare();
            versions.freeze(next);
          });
      return true;
    } finally {
      writeLock.unlock();
    }
  }

  /** Makes every write that has returned durable, and notes that in the log. */
  public void sync() {
    health.checkWritable();
    LogWriter log = logs.current();
    syncTo(log, log.writesEnd());
    if (!log.needsSyncMark()) {
      return;
    }
    writeLock.lock();
    try {
      // A log that has been replaced meanwhile needs no mark, since a table is about to follow.
      if (health.isWritable() && log == logs.current() && log.needsSyncMark()) {
        health.failIfThrows(log::appendSyncMark);
        counters.add(Figure.LOG_BYTES_WRITTEN, RecordHeader.BYTES);
      }
    } finally {
      writeLock.unlock();
    }
  }

  /**
   * A write that is in the log must be published or end all writes, or the next write would show it
   * after it had thrown. So this makes no lambda, which could fail for lack of memory.
   */
  private void syncTo(LogWriter log, long offset) {
    try {
      log.syncTo(offset);
    } catch (RuntimeException | Error e) {
      health.fail(e);
      throw e;
    }
  }

  /** Refuses all later writes as those to a closed store, and waits for the lock's holder. */
  public void stop() {
    isStopped = true;
    writeLock.lock();
    try {
      group.close();
    } finally {
      writeLock.unlock();
    }
  }
}
