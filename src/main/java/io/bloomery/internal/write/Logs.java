package io.bloomery.internal.write;

import static java.util.Objects.requireNonNull;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.log.LogWriter;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.VersionSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The open logs: one for each frozen memtable, the current one, and perhaps a spare.
 *
 * <p>The spare is created and listed in the manifest beforehand, so that no writer waits for a sync
 * when a memtable is full. A full log is not synced at the switch either, since a table is about to
 * replace it. The next sync of the current log covers it.
 */
public final class Logs {
  private final StoreFolder folder;
  private final VersionSet versions;
  private final Health health;
  private final LongAdder syncs;

  /** All the open logs, oldest first. */
  private final List<LogWriter> open = new CopyOnWriteArrayList<>();

  /** Null in a read-only store. */
  private volatile @Nullable LogWriter current;

  private volatile @Nullable LogWriter spare;

  public Logs(StoreFolder folder, VersionSet versions, Health health, Counters counters) {
    this.folder = folder;
    this.versions = versions;
    this.health = health;
    this.syncs = counters.total(Figure.LOG_SYNCS);
  }

  /** Goes on with the one log that the recovery has left. A read-only store does not call this. */
  public void open() {
    Manifest.LogFile listed = versions.manifest().logs().get(0);
    current = track(folder.disk().append(folder.log(listed.number())), listed);
  }

  private LogWriter track(WritableFile file, Manifest.LogFile listed) {
    try {
      LogWriter log = new LogWriter(file, listed.number(), listed.durableBytes(), syncs);
      open.add(log);
      return log;
    } catch (RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  LogWriter current() {
    return requireNonNull(current);
  }

  public boolean hasSpare() {
    return spare != null;
  }

  /** Makes a spare log, unless there is one. */
  public void prepareSpare() {
    prepareSpareWith(() -> {});
  }

  /**
   * As above, and runs {@code changes}. The log is listed in their manifest, which saves its syncs.
   */
  public void prepareSpareWith(Runnable changes) {
    try (VersionSet.Change change = versions.beginChange()) {
      if (hasSpare()) {
        changes.run();
        return;
      }
      Manifest.LogFile listed = new Manifest.LogFile(versions.newFileNumber(), 0);
      LogWriter log = track(folder.disk().create(folder.log(listed.number())), listed);
      try {
        change.addLog(log.number(), changes);
      } finally {
        List<Manifest.LogFile> logs = versions.manifest().logs();
        if (logs.get(logs.size() - 1).number() == log.number()) {
          spare = log;
        } else {
          retire(log);
        }
      }
    }
  }

  /** For the holder of the write lock. */
  void switchToSpare() {
    LogWriter next = requireNonNull(spare);
    next.follow(current());
    current = next;
    spare = null;
  }

  /** Makes the writes of a frozen memtable durable, given that it is the oldest. */
  public void syncOldest() {
    long number = versions.manifest().logs().get(0).number();
    for (LogWriter log : open) {
      if (log.number() == number) {
        log.syncTo(log.writesEnd());
      }
    }
  }

  /** Deletes the logs in whose place the manifest now has tables. */
  public void retireFlushed() {
    long oldestListed = versions.manifest().logs().get(0).number();
    while (open.get(0).number() != oldestListed) {
      retire(open.get(0));
    }
  }

  /** Closes a log that nothing needs, and deletes it unless a manifest in doubt may list it. */
  private void retire(LogWriter log) {
    open.remove(log);
    try {
      log.retire();
    } catch (StoreException e) {
      Diagnostics.debug("could not close a log that is no longer needed", e);
    }
    if (!health.hasFailed()) {
      folder.discard(folder.log(log.number()));
    }
  }

  /** Returns the bytes of the logs. In a read-only store, that is what the manifest knows of. */
  public long bytes() {
    if (current == null) {
      return versions.manifest().logs().stream().mapToLong(Manifest.LogFile::durableBytes).sum();
    }
    long bytes = 0;
    for (LogWriter log : open) {
      bytes += log.length();
    }
    return bytes;
  }

  /** The first step of a close, once no thread writes any more. */
  public void syncAll() {
    LogWriter last = current;
    if (last != null) {
      health.failIfThrows(() -> last.syncTo(last.length()));
    }
  }

  /** The second step, once no memtable is frozen: the current log is left as the only one. */
  public void keepOnlyCurrent() {
    LogWriter last = current;
    LogWriter unused = spare;
    if (last != null) {
      try (VersionSet.Change change = versions.beginChange()) {
        change.recordLastLog(last.length());
      }
    }
    if (unused != null) {
      retire(unused);
    }
  }

  /** The last step, which closes every file whatever has failed. */
  public void close() {
    closeFrom(0);
  }

  @SuppressWarnings("try") // The log is only to be closed.
  private void closeFrom(int index) {
    if (index < open.size()) {
      try (LogWriter log = open.get(index)) {
        closeFrom(index + 1);
      }
    }
  }
}
