package io.bloomery.internal.write;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.memtable.Memtable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One batch on its way to the log, which any thread that holds the write lock may write. */
final class PendingWrite {
  /** So many keys are searched for at once. Their nodes must stay in the processor's cache. */
  private static final int KEYS_PER_SEARCH = 64;

  final List<Mutation> batch;

  /** The most that its entries take in a record. */
  final int bytes;

  /** The places of the first keys, found before the lock is taken. */
  private final Memtable.Places firstPlaces;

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
    this.firstPlaces = placesFrom(0, active);
  }

  private Memtable.Places placesFrom(int index, Memtable memtable) {
    return memtable.placesOf(
        batch.size() <= KEYS_PER_SEARCH
            ? batch
            : batch.subList(index, Math.min(batch.size(), index + KEYS_PER_SEARCH)));
  }

  /** Adds the batch, whose entries start at {@code at} of a record, and returns where they end. */
  int addTo(Memtable memtable, ByteWriter record, int at) {
    Entry entry = new Entry();
    Memtable.Places places = firstPlaces;
    for (int i = 0; i < batch.size(); i++, at = entry.end()) {
      if (i > 0 && i % KEYS_PER_SEARCH == 0) {
        places = placesFrom(i, memtable);
      }
      memtable.add(entry.decode(record.array(), at, record.size()), places, i % KEYS_PER_SEARCH);
    }
    return at;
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
