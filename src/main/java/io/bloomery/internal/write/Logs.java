package io.bloomery.internal.write;

import static java.util.Objects.requireNonNull;

import io.bloomery.error.StoreException;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.manifest.Manifest;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Counter;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.Health;
import io.bloomery.options.Options;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The log that takes writes, and the switch to the next memtable and log.
 *
 * <p>A switch does no I/O, so no writer waits for a sync. The next log, the spare, is created and
 * listed in the manifest beforehand. The full log waits for the next sync, because a table is about
 * to replace it. There is never a spare log and a full one at once.
 */
public final class Logs {
  /** Orders the writes, and the switches among them. */
  final ReentrantLock writeLock = new ReentrantLock();

  private final StoreFolder folder;
  private final Catalog catalog;
  private final Health health;
  private final Runnable countSync;
  private final long memtableBytes;

  /** Null in a read-only store. */
  private volatile @Nullable LogWriter current;

  private volatile @Nullable LogWriter spare;
  private volatile @Nullable LogWriter full;

  public Logs(
      StoreFolder folder, Catalog catalog, Health health, Counters counters, Options options) {
    this.folder = folder;
    this.catalog = catalog;
    this.health = health;
    this.countSync = () -> counters.add(Counter.LOG_SYNCS, 1);
    this.memtableBytes = options.memtableBytes();
    if (!options.readOnly()) {
      Manifest.LogFile log = catalog.oldestLog();
      current =
          new LogWriter(
              folder.disk().append(folder.log(log.number())),
              log.number(),
              log.durableBytes(),
              countSync);
    }
  }

  LogWriter current() {
    return requireNonNull(current);
  }

  boolean hasSpare() {
    return spare != null;
  }

  /** For the flusher, while no memtable is frozen and there is no spare. */
  void prepareSpare() {
    long number = catalog.newFileNumber();
    LogWriter log = new LogWriter(folder.disk().create(folder.log(number)), number, 0, countSync);
    try {
      catalog.addLog(number);
    } catch (RuntimeException | Error e) {
      abandon(log);
      throw e;
    }
    spare = log;
  }

  /** Closes a log that nothing needs, and deletes it unless a manifest in doubt may list it. */
  private void abandon(LogWriter log) {
    try {
      log.retire();
    } catch (StoreException e) {
      Diagnostics.debug("could not close a log that is no longer needed", e);
    }
    if (!health.hasFailed()) {
      folder.discard(folder.log(log.number()));
    }
  }

  /** Freezes {@code memtable} if it is still active. Returns false if that needs a spare log. */
  boolean trySwitchFrom(Memtable memtable) {
    writeLock.lock();
    try {
      health.checkWritable();
      LogWriter next = spare;
      boolean isActive = catalog.lastView().active() == memtable;
      if (isActive && next != null) {
        Memtable empty = new Memtable(memtableBytes);
        health.failIfThrows(() -> switchTo(next, empty));
      }
      return !isActive || next != null;
    } finally {
      writeLock.unlock();
    }
  }

  /**
   * The flusher takes no write lock, so the frozen memtable appears after its log, and before the
   * spare goes.
   */
  private void switchTo(LogWriter next, Memtable empty) {
    next.follow(current());
    full = current;
    current = next;
    catalog.freeze(empty);
    spare = null;
  }

  /** Returns the bytes of the logs. In a read-only store, that is what the manifest knows of. */
  public long bytes() {
    LogWriter newer = current;
    LogWriter older = full;
    if (newer == null) {
      return catalog.manifest().logs().stream().mapToLong(Manifest.LogFile::durableBytes).sum();
    }
    return newer.length() + (older == null || older == newer ? 0 : older.length());
  }

  /** Makes the frozen memtable's writes durable. */
  void syncFull() {
    LogWriter log = requireNonNull(full);
    log.syncTo(log.writesEnd());
  }

  /** Deletes the full log, once the manifest has a table in its place. */
  void retireFull() {
    LogWriter log = requireNonNull(full);
    full = null;
    abandon(log);
  }

  /**
   * Syncs and closes the logs, and leaves the current one as the only one. The store must be marked
   * closed, and the caller must keep the flusher out.
   *
   * @param flush flushes the frozen memtable, if there is one
   */
  @SuppressWarnings("try") // The logs are only to be closed, whatever fails.
  void close(Runnable flush) {
    writeLock.lock();
    try {
      if (current != null) {
        LogWriter unused = spare;
        try (unused;
            LogWriter older = full;
            LogWriter last = current) {
          health.failIfThrows(() -> last.syncTo(last.length()));
          if (!health.hasFailed()) {
            flush.run();
            catalog.recordLastLog(last.length());
          }
        }
        if (unused != null && !health.hasFailed()) {
          folder.discard(folder.log(unused.number()));
        }
      }
    } finally {
      writeLock.unlock();
    }
  }
}
