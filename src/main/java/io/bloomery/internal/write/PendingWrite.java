package io.bloomery.internal.write;

import io.bloomery.error.StoreException;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.memtable.Memtable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One batch on its way to the log, which any thread that holds the write lock may write. */
final class PendingWrite {
  final List<Mutation> batch;

  /** The most that its entries take in a record. */
  final int bytes;

  /** The place of the first key, found before the lock is taken. */
  final Memtable.@Nullable Place place;

  // Set before isDone, and read after it.
  private @Nullable LogWriter log;
  private long logEnd;
  private long sequence;
  private @Nullable Throwable failure;
  private volatile boolean isDone;

  PendingWrite(List<Mutation> batch, Memtable active) {
    int total = 0;
    for (int i = 0; i < batch.size(); i++) {
      total += batch.get(i).size() + Limits.MAX_ENTRY_OVERHEAD;
    }
    this.batch = batch;
    this.bytes = total;
    this.place = batch.isEmpty() ? null : active.placeOf(batch.get(0).key());
  }

  boolean isDone() {
    return isDone;
  }

  void written(LogWriter to, long lastSequence) {
    log = to;
    logEnd = to.writesEnd();
    sequence = lastSequence;
    isDone = true;
  }

  void failed(Throwable cause) {
    failure = cause;
    isDone = true;
  }

  /** Returns the log that has the batch, or throws if the thread that wrote it failed. */
  LogWriter log() {
    if (log == null) {
      throw new StoreException("the write failed together with another: " + failure, failure);
    }
    return log;
  }

  long logEnd() {
    return logEnd;
  }

  long sequence() {
    return sequence;
  }
}
