package io.bloomery.internal.write;

import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.Health;
import io.bloomery.options.Options;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides whether a write may begin. It keeps writes within the disk's room and the shared memtable
 * budget, and then hands over to {@link Backpressure}. A write that cannot go on is refused, and
 * never waits for a cause to pass.
 *
 * <p>Asking the disk and the other stores is slow. So each time, writers get credit for as many
 * bytes as are certainly safe, and most writes only take their size off that.
 */
public final class Admission {
  private static final long MAX_CREDIT_BYTES = 1 << 20;

  /** A written byte takes room in the log and again in a table. */
  private static final int COPIES = 2;

  /**
   * On a full disk, deletions are put to use when they have taken one byte in this many of the free
   * room.
   */
  private static final int DELETIONS_TAKE_ONE_IN = 8;

  private final Catalog catalog;
  private final Backpressure backpressure;
  private final Compactor compactor;
  private final Room room;
  private final Health health;
  private final MemtablePool pool;
  private final boolean isAutomatic;
  private final AtomicLong credit = new AtomicLong();

  public Admission(
      Catalog catalog,
      Backpressure backpressure,
      Compactor compactor,
      Room room,
      Health health,
      Options options) {
    this.catalog = catalog;
    this.backpressure = backpressure;
    this.compactor = compactor;
    this.room = room;
    this.health = health;
    this.isAutomatic = options.autoCompaction();
    this.pool = MemtablePool.of(options);
  }

  /** Joins the shared budget, which the memtable that was recovered may already break. */
  public void open() {
    pool.add(backpressure);
    pool.enforce();
  }

  /** Leaves the shared budget. */
  public void close() {
    pool.remove(backpressure);
  }

  /** Returns when a write of so many bytes may go ahead, or throws. */
  void admit(long bytes, boolean onlyDeletes) {
    health.checkWritable();
    try {
      if (credit.addAndGet(-bytes) < 0) {
        renewCredit(bytes, onlyDeletes);
      }
      backpressure.admit(bytes, onlyDeletes);
    } catch (RuntimeException | Error e) {
      credit.set(0);
      throw health.refuse(e);
    }
  }

  private void renewCredit(long bytes, boolean onlyDeletes) {
    pool.enforce();
    long spare = room.spareBytes() - COPIES * bytes;
    if (spare < 0 && !onlyDeletes) {
      makeRoomToPut(bytes);
      spare = room.spareBytes() - COPIES * bytes;
    }
    if (spare >= 0) {
      health.clearRefusal();
    } else if (onlyDeletes) {
      makeRoomToDelete(bytes);
    } else {

      throw room.lacking("for more rows");
    }
    // Half of what is spare is left for what merges write meanwhile.
    credit.set(
        Math.min(Math.min(MAX_CREDIT_BYTES, pool.bytesBetweenChecks()), spare / (2 * COPIES)));
  }

  /**
   * A flush gives the room of its log back when it ends, and a merge that of its inputs. Deletions
   * free nothing until they are flushed.
   */
  private void makeRoomToPut(long bytes) {
    if (isAutomatic && catalog.lastView().active().deletions() > 0) {
      backpressure.flush();
    } else {
      backpressure.finishFlush();
    }
    compactor.awaitIdle();
    shrinkFor(bytes);
  }

  private void shrinkFor(long bytes) {
    compactor.shrinkWhile(() -> isAutomatic && room.spareBytes() < COPIES * bytes);
  }

  /**
   * A deletion takes room before it frees any, so deletions must not get far ahead of the
   * shrinking.
   */
  private void makeRoomToDelete(long bytes) {
    long inMemory = catalog.lastView().memtableBytes();
    if (inMemory > 0
        && (inMemory * DELETIONS_TAKE_ONE_IN > room.freeBytes()
            || room.bytesAfterFlush() < COPIES * bytes)) {
      backpressure.flush();
      shrinkFor(bytes);
    }
    if (room.bytesAfterFlush() < COPIES * bytes) {
      throw room.lacking("even for deletions");
    }
  }
}
