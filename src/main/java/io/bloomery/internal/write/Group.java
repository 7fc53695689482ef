package io.bloomery.internal.write;

import io.bloomery.internal.bytes.ByteWriter;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.log.RecordHeader;
import io.bloomery.internal.memtable.Memtable;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The batches that go into one log record. A writer that finds the write lock taken leaves its
 * batch here, and the next holder writes it with its own, for one system call. A batch stays in the
 * queue until it is done, so if that holder fails early, the batch's own thread still finds it.
 */
final class Group {
  private static final int USUAL_RECORD_BYTES = 64 << 10;

  /** About as long as a few writes take. Going to sleep and being woken takes longer. */
  private static final long SPIN_NANOS = 5000;

  private static final ByteWriter NO_BUFFER = new ByteWriter(0);

  private final ReentrantLock writeLock;
  private final Queue<Pending> waiting = new ConcurrentLinkedQueue<>();

  // Guarded by the write lock.
  private ByteWriter usualRecord = new ByteWriter(USUAL_RECORD_BYTES);

  /** The holder's own batch, and then the first of the queue. */
  private final List<Pending> members = new ArrayList<>();

  Group(ReentrantLock writeLock) {
    this.writeLock = writeLock;
  }

  /**
   * Returns true with the write lock held, or false without it once another thread has written the
   * batch.
   */
  boolean lockUnlessWritten(Pending own, boolean isUnconditional) {
    if (writeLock.tryLock()) {
      return true;
    }
    if (isUnconditional && own.bytes < USUAL_RECORD_BYTES / 4 && !own.hasOpenEnd()) {
      waiting.add(own);
    }
    long start = System.nanoTime();
    while (!own.isDone() && writeLock.isLocked() && System.nanoTime() - start < SPIN_NANOS) {
      Thread.onSpinWait();
    }
    if (own.isDone()) {
      return false;
    }
    writeLock.lock();
    if (own.isDone()) {
      writeLock.unlock();
      return false;
    }
    waiting.remove(own);
    return true;
  }

  /**
   * Returns a record of {@code batch}, which is that of {@code own}, and of as many waiting batches
   * as fit. They are numbered from after {@code sequence}.
   */
  ByteWriter encode(Pending own, List<Mutation> batch, long sequence) {
    // A large batch has a buffer of its own, so that the shared one stays small.
    ByteWriter record =
        RecordHeader.BYTES + own.bytes <= USUAL_RECORD_BYTES ? usualRecord : new ByteWriter(0);
    record.clear();
    record.reserve(RecordHeader.BYTES + own.bytes);
    record.skip(RecordHeader.BYTES);
    long last = encode(batch, sequence, record);
    members.add(own);
    if (!waiting.isEmpty()) {
      for (Pending other : waiting) {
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
    Entry entry = new Entry();
    int at = RecordHeader.BYTES;
    for (Pending member : members) {
      for (int i = 0; i < member.batch.size(); i++, at = entry.end()) {
        memtable.add(entry.decode(record.array(), at, record.size()), i == 0 ? member.place : null);
      }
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

  private Pending take(int member) {
    return member == 0 ? members.get(0) : waiting.remove();
  }

  /** Must be called before the write lock is given up. */
  void clear() {
    members.clear();
  }

  /** Lets go of the buffer. For the holder of the write lock, once writes have stopped. */
  void close() {
    usualRecord = NO_BUFFER;
  }
}
