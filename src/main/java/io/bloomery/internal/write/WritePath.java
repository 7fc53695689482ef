package io.bloomery.internal.write;

import io.bloomery.internal.bytes.ByteWriter;
import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.log.RecordHeader;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Counter;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.Health;
import io.bloomery.internal.state.Timeline;
import io.bloomery.options.Durability;
import io.bloomery.options.Options;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The write. Under one lock a batch gets its sequence numbers, goes to the log and then to the
 * memtable. Readers see it when its last number is published: at once, or after the log's sync if
 * writes must be durable. The search of the memtable comes before the lock and the sync after it,
 * so that writers can do those side by side.
 */
public final class WritePath {
  private final Catalog catalog;
  private final Logs logs;
  private final Timeline timeline;
  private final Admission admission;
  private final Health health;
  private final Counters counters;
  private final Durability durability;
  private final boolean isLogged;
  private final Group group;
  private final Turns turns = new Turns();
  private volatile boolean isStopped;

  /** Guarded by the write lock. */
  private long lastSequence;

  public WritePath(
      Catalog catalog,
      Logs logs,
      Timeline timeline,
      Admission admission,
      Health health,
      Counters counters,
      Options options) {
    this.catalog = catalog;
    this.logs = logs;
    this.timeline = timeline;
    this.admission = admission;
    this.health = health;
    this.counters = counters;
    this.durability = options.durability();
    this.isLogged = options.writeAheadLog();
    this.group = new Group(logs.writeLock);
    this.lastSequence = timeline.visibleSequence();
  }

  /** Writes a batch atomically. */
  public void write(List<Mutation> batch) {
    writeIf(batch, batch.isEmpty() ? () -> false : null);
  }

  /**
   * Writes a batch unless {@code condition} fails under the write lock, and returns whether it did.
   * Either way, every earlier write is then visible.
   */
  public boolean writeIf(List<Mutation> batch, @Nullable BooleanSupplier condition) {
    int bytes = entryBytes(batch);
    admission.admit(RecordHeader.BYTES + bytes, onlyDeletes(batch));
    Pending own =
        new Pending(
            Mutation.startingAt(batch, timeline::requireTime), bytes, catalog.lastView().active());
    boolean isWritten;
    boolean hasWaited = turns.enter();
    try {
      isWritten =
          !group.lockUnlessWritten(own, condition == null) || writeAndUnlock(own, condition);
    } finally {
      if (hasWaited) {
        turns.leave();
      }
    }
    LogWriter log = own.log();
    if (durability == Durability.SYNCED) {
      syncTo(log, own.logEnd());
    }
    timeline.publish(own.sequence());
    return isWritten;
  }

  private boolean writeAndUnlock(Pending own, @Nullable BooleanSupplier condition) {
    try {
      health.checkWritable();
      if (isStopped) {
        throw health.closed();
      }
      if (condition != null && !condition.getAsBoolean()) {
        own.written(logs.current(), lastSequence);
        return false;
      }
      append(group.encode(own, own.hasOpenEnd() ? withEnds(own.batch) : own.batch, lastSequence));
      return true;
    } finally {
      group.clear();
      logs.writeLock.unlock();
    }
  }

  private void append(ByteWriter record) {
    try {
      if (isLogged) {
        logs.current().append(record);
        counters.add(Counter.LOG_BYTES_WRITTEN, record.size());
      }
      Memtable memtable = catalog.lastView().active();
      group.addTo(memtable, record);
      lastSequence = memtable.lastSequence();
    } catch (RuntimeException | Error e) {
      health.fail(e);
      group.failed(e);
      throw e;
    }
    group.written(logs.current(), lastSequence);
  }

  /**
   * A range deletion hides only what is older. So one with no end can stop at the largest key so
   * far, and no other code needs a bound that means "for ever".
   */
  private List<Mutation> withEnds(List<Mutation> batch) {
    byte[] largest =
        batch.stream().map(Mutation::key).reduce(catalog.lastView().largestKey(), Bytes::max);
    long ends = batch.stream().filter(Mutation::hasOpenEnd).count() * largest.length;
    Mutation.requireAtMost(
        batch.stream().mapToLong(Mutation::size).sum() + ends,
        Limits.MAX_BATCH_BYTES,
        "batch, with the ends of its open ranges,");
    return batch.stream().map(each -> each.hasOpenEnd() ? each.through(largest) : each).toList();
  }

  private static boolean onlyDeletes(List<Mutation> batch) {
    for (Mutation mutation : batch) {
      if (!mutation.isDelete()) {
        return false;
      }
    }
    return true;
  }

  private static int entryBytes(List<Mutation> batch) {
    int bytes = 0;
    for (Mutation mutation : batch) {
      bytes += mutation.size() + Limits.MAX_ENTRY_OVERHEAD;
    }
    return bytes;
  }

  /** Makes every write that has returned durable. */
  public void sync() {
    health.checkWritable();
    LogWriter log = logs.current();
    syncTo(log, log.writesEnd());
    if (log.needsSyncMark()) {
      markSync(log);
    }
  }

  /** A log that has been replaced meanwhile needs no mark, since a table is about to follow. */
  private void markSync(LogWriter log) {
    logs.writeLock.lock();
    try {
      if (health.isWritable() && log == logs.current() && log.needsSyncMark()) {
        log.appendSyncMark();
        counters.add(Counter.LOG_BYTES_WRITTEN, RecordHeader.BYTES);
      }
    } catch (RuntimeException | Error e) {
      health.fail(e);
      throw e;
    } finally {
      logs.writeLock.unlock();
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

  /** Refuses all later writes as those to a closed store, and waits for one that is under way. */
  public void stop() {
    isStopped = true;
    logs.writeLock.lock();
    try {
      group.close();
    } finally {
      logs.writeLock.unlock();
    }
  }

  public Turns turns() {
    return turns;
  }
}
