package io.bloomery.internal.log;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.internal.disk.WritableFile;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Appends records to one log. One thread appends at a time, and any number may sync. */
public final class LogWriter implements AutoCloseable {
  private final WritableFile file;
  private final long number;
  private final LongAdder syncs;
  private volatile long length;
  private volatile long synced;

  /** Where the last record with entries ends. Only sync marks follow it. */
  private volatile long writesEnd;

  /** How much of the log the manifest, or the last record, says is durable. */
  private volatile long vouchedFor;

  /** The log before this one, until it is known to be durable. */
  private volatile @Nullable LogWriter earlier;

  // Guarded by this object's monitor, which unlike a lock needs no memory to be entered.
  private boolean syncing;
  private @Nullable Throwable syncFailure;

  /**
   * Continues {@code file}, whose {@code length} bytes must be durable. Counts in {@code syncs}.
   */
  public LogWriter(WritableFile file, long number, long length, LongAdder syncs) {
    this.file = file;
    this.number = number;
    this.length = length;
    this.synced = length;
    this.writesEnd = length;
    this.vouchedFor = length;
    this.syncs = syncs;
  }

  public long number() {
    return number;
  }

  /**
   * Makes this empty log the sequel of {@code full}, so that a sync of this one syncs that first.
   */
  public void follow(LogWriter full) {
    earlier = full;
  }

  public long length() {
    return length;
  }

  /**
   * Appends a record with one write. After a failure, nothing more may be appended.
   *
   * @param record room for a {@link RecordHeader}, then the entries of whole batches
   */
  public void append(ByteWriter record) {
    append(record.array(), record.size());
    writesEnd = length;
  }

  private void append(byte[] record, int end) {
    long offset = length;
    long durable = synced;
    int checksum = Bytes.checksum(record, RecordHeader.BYTES, end);
    new RecordHeader(end - RecordHeader.BYTES, durable, checksum).writeTo(record, number, offset);
    file.append(record, end);
    length = offset + end;
    if (vouchedFor != durable) {
      vouchedFor = durable;
    }
  }

  /** Returns whether writes have been synced, and no later record says so. */
  public boolean needsSyncMark() {
    return vouchedFor < Math.min(synced, writesEnd);
  }

  /**
   * Appends a record with no entries, which only says how much is durable. Without it, damage to
   * the last writes before a kill would look like a write that never finished.
   */
  public void appendSyncMark() {
    append(new byte[RecordHeader.BYTES], RecordHeader.BYTES);
  }

  /** Returns the offset up to which a sync must reach to cover every write so far. */
  public long writesEnd() {
    return writesEnd;
  }

  /**
   * Returns once the first {@code offset} bytes are durable. One caller syncs, and covers all that
   * has been appended by then; those who arrive meanwhile wait, and share the next sync.
   */
  public void syncTo(long offset) {
    LogWriter before = earlier;
    if (before != null) {
      before.syncTo(before.writesEnd);
      earlier = null;
    }
    if (!takeTurnToSync(offset)) {
      return;
    }
    long covered = length;
    try {
      file.sync();
    } catch (RuntimeException | Error e) {
      endTurn(synced, e);
      throw e;
    }
    endTurn(covered, null);
    syncs.increment();
  }

  private synchronized boolean takeTurnToSync(long offset) {
    awaitSyncOf(offset);
    if (synced >= offset) {
      return false;
    }
    if (syncFailure != null) {
      // The system may have dropped the pages, and would then report a second sync as done.
      throw new StoreException("the log is not durable: " + syncFailure.getMessage(), syncFailure);
    }
    syncing = true;
    return true;
  }

  /** Waits while a sync is running and {@code offset} is not yet durable. */
  private synchronized void awaitSyncOf(long offset) {
    while (syncing && synced < offset) {
      Uninterruptibly.waitOn(this);
    }
  }

  private synchronized void endTurn(long nowSynced, @Nullable Throwable failure) {
    synced = nowSynced;
    syncFailure = failure;
    syncing = false;
    notifyAll();
  }

  /** Closes a log whose entries are durable in a table. It needs no sync, now or later. */
  public void retire() {
    synchronized (this) {
      awaitSyncOf(Long.MAX_VALUE);
      synced = length;
      earlier = null;
    }
    file.close();
  }

  /** Syncs what is left, and closes the file even if that fails. */
  @Override
  public void close() {
    try (file) {
      syncTo(length);
    }
  }
}
