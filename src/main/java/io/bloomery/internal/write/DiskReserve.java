package io.bloomery.internal.write;

import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.entry.EntrySizes;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.TableWriter;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Keeps enough of the disk free that a store can always flush, close, open and delete. A failed
 * write of the log would end all writes, and a user could then not even delete.
 *
 * <p>The free space is used in layers. From the last bytes up, they are:
 *
 * <ol>
 *   <li>Room to flush every memtable, and to write a manifest. Only flushes use it.
 *   <li>Room to shrink the largest table. Deletes use it only as a last resort.
 *   <li>A margin for the deletions that make shrinking worth doing. These three layers are the
 *       reserve.
 *   <li>A second margin, which puts may use and merges may not. So when the disk fills during a
 *       merge, the merge gives up and the puts go on.
 *   <li>The rest.
 * </ol>
 *
 * <p>The layers are those of all the stores in one {@link DiskAccount}. Safe for many threads.
 */
public final class DiskReserve {
  /** A flush makes a table, a manifest and a log, and a file system rounds each up to a block. */
  private static final long FILE_OVERHEAD_BYTES = 16 << 10;

  private static final long MIN_MARGIN_BYTES = 16 << 10;
  private static final long USUAL_MARGIN_BYTES = 1 << 20;

  /** Who wants room, which decides how deep it may go. */
  public enum Use {
    SHRINK,
    PUT,
    MERGE
  }

  /** The bytes that were left above each layer when the disk was asked. Any may be negative. */
  public record Space(long forShrinks, long forDeletes, long forPuts, long forMerges) {
    /** The answer for a write that had credit, so that the disk was not asked. */
    public static final Space AMPLE =
        new Space(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);

    public boolean fits(long bytes, Use use) {
      return bytes
          <= switch (use) {
            case SHRINK -> forShrinks;
            case PUT -> forPuts;
            case MERGE -> forMerges;
          };
    }
  }

  /** What one store needs kept free. */
  record Needs(long toFlush, long toShrink, long margin) {}

  private final StoreFolder folder;
  private final VersionSet versions;
  private final Logs logs;
  private final DiskAccount account;

  /** What may be written without asking the disk. */
  private final AtomicLong credit = new AtomicLong();

  /** Bytes that writes have been promised, and have not written yet. */
  private final AtomicLong held = new AtomicLong();

  /** The last answer that this store got from the disk, or took over at a tick. */
  private volatile Space lastAsked = Space.AMPLE;

  public DiskReserve(StoreFolder folder, VersionSet versions, Logs logs) {
    this.folder = folder;
    this.versions = versions;
    this.logs = logs;
    this.account = DiskAccount.of(folder.disk().volumeOf(folder.path()));
  }

  /** Has the other stores leave room for this one. A read-only store does not call this. */
  public void open() {
    account.add(this);
  }

  public void close() {
    account.remove(this);
  }

  /**
   * Returns the most that a batch can take of the free space: its table, and as much to shrink it.
   */
  public long costOf(EntrySizes batch) {
    return 2 * toFlush(batch);
  }

  /** The old manifest and the new one both list a table's first and last key. */
  private long toFlush(EntrySizes entries) {
    return TableWriter.maxFileBytes(entries, versions.settings()) + 4 * entries.longestKey();
  }

  Needs needs() {
    long toFlush = held.get() + FILE_OVERHEAD_BYTES + versions.manifestBytes();
    View view = versions.lastView();
    long largestTable = view.tree().largestTableBytes();
    for (Memtable memtable : view.memtables()) {
      long table = toFlush(memtable.sizes());
      toFlush += table;
      largestTable = Math.max(largestTable, table);
    }
    // The flushes come before any shrinking, and give back the room of their logs.
    return new Needs(toFlush, Math.max(0, largestTable - logs.bytes()), marginBytes());
  }

  /** Returns the room for deletions: a 32nd of a small store, and a 256th of a large one. */
  public long marginBytes() {
    long storeBytes = versions.lastView().tree().fileBytes();
    return Math.max(
        Math.max(MIN_MARGIN_BYTES, storeBytes / 256),
        Math.min(USUAL_MARGIN_BYTES, storeBytes / 32));
  }

  long freeBytes() {
    return folder.disk().freeBytes(folder.path());
  }

  void setCredit(long bytes) {
    credit.set(bytes);
  }

  void hold(long bytes) {
    held.addAndGet(bytes);
  }

  /**
   * Returns what room there is. If {@code bytes} fit in it, they are held for the caller, who must
   * {@link #release} them once they have been written or will not be.
   */
  public Space take(long bytes, Use use) {
    if (credit.get() >= bytes) {
      hold(bytes); // First, so that whoever takes the credit back sees what has been spent of it.
      if (credit.addAndGet(-bytes) >= 0) {
        return Space.AMPLE;
      }
      release(bytes);
    }
    return askDisk(bytes, use);
  }

  private Space askDisk(long bytes, Use use) {
    Space space = account.measure(this, bytes, use);
    lastAsked = space;
    return space;
  }

  public void release(long bytes) {
    held.addAndGet(-bytes);
  }

  /** Returns whether any write has been let in, and has not ended yet. */
  public boolean isHolding() {
    return held.get() > 0;
  }

  /** Asks the disk. */
  public Space measure() {
    return askDisk(0, Use.MERGE);
  }

  /** Asks the disk at a tick, unless another store has done so since the last one. */
  @SuppressWarnings("ReferenceEquality") // An equal answer may be a later one.
  public void measureOncePerTick() {
    Space last = account.last();
    lastAsked = last == lastAsked ? measure() : last;
  }

  public boolean sharesDiskWith(DiskReserve other) {
    return account == other.account;
  }

  /** Returns what the disk said when any of its stores last asked. This does no I/O. */
  public Space lastMeasured() {
    return account.last();
  }

  /** Returns whether the disk was at or near its reserve when it was last asked. */
  public boolean wasShort() {
    return account.last().forMerges < 0;
  }

  /**
   * Returns false if even a merge of the whole store would have fitted then, with room to spare.
   */
  public boolean mayLackRoomToMerge() {
    return account.last().forMerges < 2 * versions.lastView().tree().fileBytes();
  }

  /** Runs {@code work} while no other store uses the room that is kept for shrinking. */
  public <T> T withShrinkRoom(Supplier<T> work) {
    account.shrinkLock.lock();
    try {
      return work.get();
    } finally {
      account.shrinkLock.unlock();
    }
  }

  /** Returns a file that throws before it takes room which {@code use} may not have. */
  public WritableFile guard(WritableFile file, Use use) {
    return new WritableFile() {
      @Override
      public void append(byte[] data, int length) {
        if (!take(length, use).fits(length, use)) {
          throw lacking("for a merge", "delete rows");
        }
        try {
          file.append(data, length);
        } finally {
          release(length);
        }
      }

      @Override
      public void sync() {
        file.sync();
      }

      @Override
      public void close() {
        file.close();
      }
    };
  }

  public DiskFullException lacking(String forWhat, String remedy) {
    return new DiskFullException(
        "the disk of "
            + folder.path()
            + " has no space left "
            + forWhat
            + ", with "
            + freeBytes()
            + " bytes free; free some space, or "
            + remedy);
  }
}
