package io.bloomery.internal.version;

import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.FileBusyException;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.Manifest.LogFile;
import io.bloomery.options.FilterPolicy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Owns the current view, and keeps the manifest in step with it. Every change is made durable first
 * and shown to readers second. Changes take turns under the manifest lock; reading the view takes
 * no lock.
 *
 * <p>The manifest lists a log for each memtable, oldest first, and then perhaps an empty one for
 * the next. So freezing a memtable changes no file. It takes only the short lock on the view, and
 * never waits for the syncs of a change.
 */
public final class VersionSet {
  private final StoreFolder folder;
  private final Health health;
  private final AtomicLong nextFileNumber;
  private final ReentrantLock manifestLock = new ReentrantLock();
  private final Object viewLock = new Object();

  // Made early, so that a full heap can neither leave the lock held nor stop a close.
  private final Change change = new Change();
  private final View nothing = new View(List.of(new Memtable(0)), Tree.EMPTY);

  private volatile View view;
  private volatile Manifest manifest;
  private volatile long manifestBytes;

  /** Starts from what is on the disk. Takes over the caller's hold on {@code view}. */
  public VersionSet(StoreFolder folder, Health health, Manifest manifest, View view) {
    this.folder = folder;
    this.health = health;
    this.nextFileNumber = new AtomicLong(manifest.nextFileNumber());
    this.manifest = manifest;
    this.manifestBytes = ManifestFile.sizeOf(manifest);
    this.view = view;
  }

  /** Returns the current view, whose tables may be closed at any moment. */
  public View view() {
    // The check comes second, or a close in between could hand out the empty view that it leaves.
    View current = view;
    health.checkOpen();
    return current;
  }

  /** Returns the current view, whose tables stay open until the caller releases it. */
  public View retainView() {
    View current = view();
    while (!current.tryRetain()) {
      current = view();
    }
    return current;
  }

  /** Returns the current view even while the store closes, for the work that finishes then. */
  public View lastView() {
    return view;
  }

  /** As {@link #retainView}, even while the store closes. */
  public View retainLastView() {
    synchronized (viewLock) {
      return new View(view.memtables(), view.tree());
    }
  }

  public Manifest manifest() {
    return manifest;
  }

  public long manifestBytes() {
    return manifestBytes;
  }

  public TableSettings settings() {
    return manifest.settings();
  }

  /** Returns a number that no file in the folder has, be it the store's or someone else's. */
  public long newFileNumber() {
    long number;
    do {
      number = nextFileNumber.getAndIncrement();
    } while (!folder.isUnused(number));
    return number;
  }

  /** Freezes the active memtable, and starts {@code next}. Its log must have been added. */
  public void freeze(Memtable next) {
    replaceView(
        now ->
            new View(
                Stream.concat(Stream.of(next), now.memtables().stream()).toList(), now.tree()));
  }

  /** Takes the manifest lock, until the result is closed. */
  @SuppressWarnings("LockNotBeforeTry") // The caller's try ends it.
  public Change beginChange() {
    manifestLock.lock();
    return change;
  }

  /** What the holder of the manifest lock may do. Each call writes one manifest. */
  public final class Change implements AutoCloseable {
    private @Nullable LogFile nextLog;

    private Change() {}

    /**
     * Runs {@code changes}, whose first manifest also lists an empty log after the others. So the
     * next memtable can start at any moment. If they write no manifest, this does.
     */
    public void addLog(long number, Runnable changes) {
      nextLog = new LogFile(number, 0);
      try {
        changes.run();
        if (nextLog != null) {
          store(settings(), manifest.flushedSequence(), manifest.logs(), view.tree(), () -> {});
        }
      } finally {
        nextLog = null;
      }
    }

    /**
     * Lists the oldest log alone, with its length, so that the next open notices if it has been
     * shortened. Any later log must be empty.
     */
    public void recordLastLog(long syncedBytes) {
      List<LogFile> logs = List.of(new LogFile(manifest.logs().get(0).number(), syncedBytes));
      if (!logs.equals(manifest.logs())) {
        store(settings(), manifest.flushedSequence(), logs, view.tree(), () -> {});
      }
    }

    public void setFilterPolicy(FilterPolicy policy) {
      TableSettings next =
          new TableSettings(policy, settings().prefixes(), settings().compression());
      store(next, manifest.flushedSequence(), manifest.logs(), view.tree(), () -> {});
    }

    /**
     * Replaces the tree. Tables that leave it are deleted once their last reader has gone.
     *
     * @param flushed the oldest memtable, if the tree now has its entries. It goes, with its log
     */
    public void setTree(Tree tree, @Nullable Memtable flushed) {
      Set<Table> removed = new HashSet<>(view.tree().tables());
      tree.tables().forEach(removed::remove);
      List<LogFile> logs = manifest.logs();
      store(
          settings(),
          flushed == null ? manifest.flushedSequence() : flushed.lastSequence(),
          flushed == null ? logs : logs.subList(1, logs.size()),
          tree,
          () -> {
            removed.forEach(Table::markObsolete);
            replaceView(
                now ->
                    new View(
                        now.memtables().stream().filter(each -> each != flushed).toList(), tree));
          });
    }

    @Override
    public void close() {
      manifestLock.unlock();
    }
  }

  /**
   * Until the rename, a failure has changed nothing. From then until {@code publish} has run, the
   * disk and the view may disagree, so a failure ends writes.
   */
  private void store(
      TableSettings settings,
      long flushedSequence,
      List<LogFile> logs,
      Tree tree,
      Runnable publish) {
    health.checkNotFailed();
    Manifest next =
        new Manifest(
            manifest.lineage(),
            settings,
            nextFileNumber.get(),
            flushedSequence,
            Stream.concat(logs.stream(), Stream.ofNullable(change.nextLog)).toList(),
            Manifest.runsOf(tree));
    long bytes;
    try {
      bytes = ManifestFile.stage(folder, next);
    } catch (StoreException e) {
      health.failIfFinal(e);
      folder.discard(folder.nextManifest());
      throw e;
    }
    try {
      ManifestFile.commit(folder);
      manifest = next;
      change.nextLog = null;
      manifestBytes = bytes;
      publish.run();
    } catch (FileBusyException e) {
      folder.discard(folder.nextManifest());
      throw e;
    } catch (RuntimeException | Error e) {
      health.fail(e);
      throw e;
    }
  }

  private void replaceView(UnaryOperator<View> next) {
    View previous;
    synchronized (viewLock) {
      previous = view;
      view = next.apply(previous);
    }
    previous.release();
  }

  /**
   * Gives up the caller's hold on new tables. Those that did not get into the tree are deleted,
   * unless a manifest in doubt may list them.
   */
  public void letGo(List<Table> made) {
    for (int i = 0; i < made.size(); i++) {
      Table table = made.get(i);
      if (!health.hasFailed() && !view.tree().contains(table)) {
        table.markObsolete();
      }
      table.release();
    }
  }

  /** Lets go of the last view, and of its memory. All flushes and merges must have ended. */
  @SuppressWarnings("try") // Only the lock is needed.
  public void close() {
    try (Change locked = beginChange()) {
      View last = view;
      view = nothing;
      last.release();
    }
  }
}
