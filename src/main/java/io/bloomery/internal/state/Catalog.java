package io.bloomery.internal.state;

import static java.util.Objects.requireNonNull;

import io.bloomery.error.StoreException;
import io.bloomery.internal.budget.FilterLoader;
import io.bloomery.internal.disk.FileBusyException;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.manifest.Manifest;
import io.bloomery.internal.manifest.Manifest.LogFile;
import io.bloomery.internal.manifest.ManifestFile;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.sstable.TableSettings;
import io.bloomery.internal.tree.Tree;
import io.bloomery.internal.tree.View;
import io.bloomery.options.FilterPolicy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/**
 * Owns the current view, and keeps the manifest in step with it. Every change is made durable first
 * and shown to readers second. Changes take turns; reading the view takes no lock.
 *
 * <p>Freezing a memtable changes no file. It takes only the short lock on the view, and so never
 * waits for the syncs of another change.
 */
public final class Catalog {
  private final StoreFolder folder;
  private final Health health;
  private final FilterLoader filters;
  private final AtomicLong nextFileNumber;
  private final Object viewLock = new Object();

  /** Made early, so that a close needs no memory. */
  private final View nothing = new View(new Memtable(0), null, Tree.EMPTY);

  private volatile View view;
  private volatile Manifest manifest;

  /** Starts from what is on the disk. Takes over the caller's hold on {@code view}. */
  public Catalog(
      StoreFolder folder, Health health, FilterLoader filters, Manifest manifest, View view) {
    this.folder = folder;
    this.health = health;
    this.nextFileNumber = new AtomicLong(manifest.nextFileNumber());
    this.filters = filters;
    this.manifest = manifest;
    this.view = view;
    filters.switchTo(view.tree(), manifest.settings().filter(), () -> {});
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

  /** Lists an empty log after the one in use, so that the next memtable can start at any moment. */
  public synchronized void addLog(long number) {
    storeLogs(List.of(oldestLog(), new LogFile(number, 0)));
  }

  /** Freezes the active memtable, and starts {@code next}. Its log must have been added. */
  public void freeze(Memtable next) {
    replaceView(now -> new View(next, now.active(), now.tree()));
  }

  /**
   * Puts {@code tables} in the place of the frozen memtable, and stops listing its log. Takes over
   * the caller's hold on them.
   *
   * @return false, with the tables deleted, unless {@code isAllowed} when the change has its turn
   */
  public synchronized boolean flushed(List<Table> tables, BooleanSupplier isAllowed) {
    try {
      if (!isAllowed.getAsBoolean()) {
        return false;
      }
      Tree tree = view.tree().withFlushed(tables);
      long sequence = requireNonNull(view.frozen()).lastSequence();
      store(
          next(settings(), sequence, List.of(manifest.logs().get(1)), tree),
          () -> publish(tree, now -> new View(now.active(), null, tree)));
      return true;
    } finally {
      letGo(tables);
    }
  }

  /**
   * Changes the tree, which {@code change} is given with the tables that were {@code made} for it,
   * and takes over the caller's hold on those. Tables that leave it are deleted once their last
   * reader has gone.
   */
  public void changeTree(List<Table> made, BiFunction<Tree, List<Table>, Tree> change) {
    boolean unused = changeTreeIf(() -> true, made, change);
  }

  /** As above if the change {@code isAllowed} when it has its turn. Returns whether it was. */
  public boolean changeTreeIf(
      BooleanSupplier isAllowed, List<Table> made, BiFunction<Tree, List<Table>, Tree> change) {
    View before = null;
    try {
      // Held to the end, so that no flush waits while this thread deletes the replaced files.
      before = retainLastView();
      return changeTreeIf(isAllowed, now -> change.apply(now, made));
    } finally {
      letGo(made);
      if (before != null) {
        before.release();
      }
    }
  }

  private synchronized boolean changeTreeIf(BooleanSupplier isAllowed, UnaryOperator<Tree> change) {
    if (!isAllowed.getAsBoolean()) {
      return false;
    }
    Tree tree = change.apply(view.tree());
    Set<Table> removed = new HashSet<>(view.tree().tables());
    tree.tables().forEach(removed::remove);
    store(
        next(settings(), manifest.flushedSequence(), manifest.logs(), tree),
        () -> {
          removed.forEach(Table::markObsolete);
          publish(tree, now -> new View(now.active(), now.frozen(), tree));
        });
    return true;
  }

  /** Returns once the change that is under way, if any, has been shown to readers. */
  synchronized void awaitChange() {
    // Getting the monitor is the wait.
  }

  /**
   * New tables that did not get into the tree are deleted, unless a manifest in doubt may list
   * them.
   */
  private void letGo(List<Table> made) {
    for (int i = 0; i < made.size(); i++) {
      Table table = made.get(i);
      if (!health.hasFailed() && !view.tree().contains(table)) {
        table.markObsolete();
      }
      table.release();
    }
  }

  private View retainLastView() {
    synchronized (viewLock) {
      return new View(view.active(), view.frozen(), view.tree());
    }
  }

  public synchronized void setFilterPolicy(FilterPolicy policy) {
    health.checkWritable();
    TableSettings settings =
        new TableSettings(policy, settings().prefixes(), settings().compression());
    store(next(settings, manifest.flushedSequence(), manifest.logs(), view.tree()), () -> {});
    filters.switchTo(view.tree(), policy, () -> {});
  }

  /**
   * Lists the oldest log alone, with its length, so that the next open notices if it has been
   * shortened. Any later log must be empty.
   */
  public synchronized void recordLastLog(long syncedBytes) {
    List<LogFile> logs = List.of(new LogFile(oldestLog().number(), syncedBytes));
    if (!logs.equals(manifest.logs())) {
      storeLogs(logs);
    }
  }

  public LogFile oldestLog() {
    return manifest.logs().get(0);
  }

  public Manifest manifest() {
    return manifest;
  }

  private void storeLogs(List<LogFile> logs) {
    store(next(settings(), manifest.flushedSequence(), logs, view.tree()), () -> {});
  }

  private Manifest next(
      TableSettings settings, long flushedSequence, List<LogFile> logs, Tree tree) {
    return new Manifest(
        settings, nextFileNumber.get(), flushedSequence, logs, Manifest.runsOf(tree));
  }

  /**
   * Until the rename, a failure has changed nothing. From then until {@code publish} has run, the
   * disk and the view may disagree, so a failure ends writes.
   */
  private void store(Manifest next, Runnable publish) {
    health.checkNotFailed();
    try {
      ManifestFile.stage(folder, next);
    } catch (StoreException e) {
      health.failIfFinal(e);
      folder.discard(folder.nextManifest());
      throw e;
    }
    try {
      ManifestFile.commit(folder);
      manifest = next;
      publish.run();
    } catch (FileBusyException e) {
      folder.discard(folder.nextManifest());
      throw e;
    } catch (RuntimeException | Error e) {
      health.fail(e);
      throw e;
    }
  }

  private void publish(Tree tree, UnaryOperator<View> change) {
    filters.switchTo(tree, settings().filter(), () -> replaceView(change));
  }

  private void replaceView(UnaryOperator<View> change) {
    View previous;
    synchronized (viewLock) {
      previous = view;
      view = change.apply(previous);
    }
    previous.release();
  }

  /** Lets go of the last view, and of its memory. All work that changes it must have ended. */
  public synchronized void close() {
    View last = view;
    view = nothing;
    try {
      filters.close();
    } finally {
      last.release();
    }
  }
}
