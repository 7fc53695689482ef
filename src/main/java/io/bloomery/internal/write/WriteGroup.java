package io.bloomery.internal.write;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.log.RecordHeader;
import io.bloomery.internal.memtable.Memtable;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The batches that go into one log record, and those that wait for the next. A batch stays in the
 * queue until it is done. So if a leader fails early, the batch's own thread still finds it there.
 * Any thread may {@link #offer}; all else is for the holder of the write lock.
 */
final class WriteGroup {
  private static final int USUAL_RECORD_BYTES = 64 << 10;

  /** About as long as the system call that waiting may save. */
  private static final long COMPANY_NANOS = 1500;

  private static final ByteWriter NO_BUFFER = new ByteWriter(0);

  private final Queue<PendingWrite> waiting = new ConcurrentLinkedQueue<>();

  /** The leader's own batch, and then the first of the queue. */
  private final List<PendingWrite> members = new ArrayList<>();

  private boolean hadCompany;

  /** Grows to the largest group so far. */
  private ByteWriter usualRecord = new ByteWriter(0);

  /** Lets the next leader write this batch, if it is small and ready to be encoded. */
  void offer(PendingWrite write) {
    if (write.bytes < USUAL_RECORD_BYTES / 4 && !Mutation.anyHasOpenEnd(write.batch)) {
      waiting.add(write);
    }
  }

  void withdraw(PendingWrite write) {
    if (!waiting.isEmpty()) {
      waiting.remove(write);
    }
  }

  /**
   * Gives another writer a moment to join, if one was about at the last write. Two writers would
   * otherwise take turns, each with a system call of its own.
   */
  void awaitCompany() {
    if (hadCompany && waiting.isEmpty()) {
      long start = System.nanoTime();
      while (waiting.isEmpty() && System.nanoTime() - start < COMPANY_NANOS) {
        Thread.onSpinWait();
      }
    }
  }

  /**
   * Returns a record of {@code batch}, which is that of {@code own}, and of as many waiting batches
   * as fit. They are numbered from after {@code sequence}.
   */
  ByteWriter encode(PendingWrite own, List<Mutation> batch, long sequence) {
    // A large batch has a buffer of its own, so that the shared one stays small.
    ByteWriter record =
        RecordHeader.BYTES + own.bytes <= USUAL_RECORD_BYTES ? usualRecord : new ByteWriter(0);
    record.truncate(0);
    record.reserve(RecordHeader.BYTES + own.bytes);
    record.skip(RecordHeader.BYTES);
    long last = encode(batch, sequence, record);
    members.add(own);
    if (!waiting.isEmpty()) {
      for (PendingWrite other : waiting) {
        if (record.size() + other.bytes > USUAL_RECORD_BYTES) {
          break;
        }
        last = encode(other.batch, last, record);
        members.add(other);
      }
    }
    return record;
  }

  private static long encode(List<Mutation> batch, long sequence, ByteWriter record) {
    for (Mutation mutation : batch) {
      mutation.encode(record, ++sequence);
    }
    return sequence;
  }

  /** The memtable copies from the record, so it holds exactly what a recovery would find. */
  void addTo(Memtable memtable, ByteWriter record) {
    int at = RecordHeader.BYTES;
    for (PendingWrite member : members) {
      at = member.addTo(memtable, record, at);
    }
  }

  void written(LogWriter log, long lastSequence) {
    for (int i = 0; i < members.size(); i++) {
      take(i).written(log, lastSequence);
    }
  }

  void failed(Throwable cause) {
    for (int i = 0; i < members.size(); i++) {
      take(i).failed(cause);
    }
  }

  private PendingWrite take(int member) {
    return member == 0 ? members.get(0) : waiting.remove();
  }

  /** Must be called before the write lock is given up. */
  void clear() {
    hadCompany = members.size() > 1 || !waiting.isEmpty();
    members.clear();
  }

  /** Lets go of the buffer, once writes have stopped. */
  void close() {
    usualRecord = NO_BUFFER;
  }
}
