package io.bloomery.internal.engine;

import io.bloomery.internal.admin.Checkpointer;
import io.bloomery.internal.budget.FilterLoader;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.FolderLostException;
import io.bloomery.internal.disk.HeldDisk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.entry.Moment;
import io.bloomery.internal.manifest.ManifestFile;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.HealthFigures;
import io.bloomery.internal.metrics.Sampler;
import io.bloomery.internal.metrics.StoreFigures;
import io.bloomery.internal.read.Complaints;
import io.bloomery.internal.read.ReadPath;
import io.bloomery.internal.read.Scans;
import io.bloomery.internal.recovery.FolderGuard;
import io.bloomery.internal.recovery.Recovery;
import io.bloomery.internal.recovery.TemporaryFolder;
import io.bloomery.internal.sstable.BlockCache;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.ExpiryClock;
import io.bloomery.internal.state.Health;
import io.bloomery.internal.state.TableFactory;
import io.bloomery.internal.state.Timeline;
import io.bloomery.internal.transaction.Enclosing;
import io.bloomery.internal.transaction.Transactions;
import io.bloomery.internal.tree.Tree;
import io.bloomery.internal.tree.View;
import io.bloomery.internal.write.Admission;
import io.bloomery.internal.write.Background;
import io.bloomery.internal.write.Backpressure;
import io.bloomery.internal.write.Compactor;
import io.bloomery.internal.write.Flusher;
import io.bloomery.internal.write.Logs;
import io.bloomery.internal.write.Merger;
import io.bloomery.internal.write.Room;
import io.bloomery.internal.write.WritePath;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.List;

/** Wires the parts of a store together, and closes them in order. */
public final class Engine {
  private final Path path;
  private final BlockCache cache;
  private final Health health;
  private final Counters counters = new Counters();
  private final FilterLoader filters = new FilterLoader();
  private final Catalog catalog;
  private final Timeline timeline;
  private final Compactor compactor;
  private final Background background;
  private final Logs logs;
  private final Backpressure backpressure;
  private final Admission admission;
  private final ReadPath reads;
  private final WritePath writes;
  private final Scans scans;
  private final Transactions transactions;
  private final Checkpointer checkpointer;
  private final boolean isLogged;
  private final Shutdown shutdown;
  private final Shutdown endOfThreads;
  private final Ticks ticks;
  private final Disk.Lock folderLock;
  private final HeldDisk disk;

  /** Locks and recovers the store in {@code path}, or creates one. */
  public static Engine open(Path path, Options options, Environment environment) {
    Engine engine =
        recover(new StoreFolder(environment.disk(), path.toAbsolutePath()), options, environment);
    try {
      engine.start(environment, options);
      return engine;
    } catch (RuntimeException | Error e) {
      engine.close();
      throw e;
    }
  }

  /** Nothing runs in the background yet, so after a failure it is enough to let go. */
  private static Engine recover(StoreFolder unlocked, Options options, Environment environment) {
    TemporaryFolder temporary = new TemporaryFolder();
    Disk.Lock lock = FolderGuard.lock(unlocked, options);
    Recovery.State state = null;
    try {
      HeldDisk disk = new HeldDisk(unlocked.disk(), unlocked.path(), lock);
      StoreFolder folder = new StoreFolder(disk, unlocked.path());
      BlockCache cache = BlockCache.of(options);
      state = Recovery.recover(folder, options, cache, environment.identities(), temporary);
      return new Engine(folder, disk, lock, temporary, cache, state, options, environment);
    } catch (RuntimeException | Error e) {
      try {
        if (state != null) {
          state.view().release();
        }
        temporary.delete();
      } finally {
        lock.release();
      }
      throw e;
    }
  }

  private Engine(
      StoreFolder folder,
      HeldDisk disk,
      Disk.Lock folderLock,
      TemporaryFolder temporary,
      BlockCache cache,
      Recovery.State state,
      Options options,
      Environment environment) {
    this.path = folder.path();
    this.disk = disk;
    this.folderLock = folderLock;
    this.cache = cache;
    health = new Health(folder.path(), options.readOnly());
    catalog = new Catalog(folder, health, filters, state.manifest(), state.view());
    timeline =
        new Timeline(
            ExpiryClock.of(options.clock(), environment.systemClock()), state.lastSequence());
    TableFactory tables =
        new TableFactory(
            folder, cache, catalog::settings, catalog::newFileNumber, environment.identities());
    Room room = new Room(folder, catalog);
    logs = new Logs(folder, catalog, health, counters, options);
    Flusher flusher = new Flusher(catalog, logs, tables, timeline, health, counters, room, options);
    Merger merger =
        new Merger(catalog, tables, timeline, health, counters, room, options.tableBytes());
    compactor = new Compactor(catalog, merger, timeline, health, room, options);
    Sampler sampler = new Sampler(counters, environment.samples(), this::lookupSampled);
    Complaints complaints = new Complaints(this::readersComplained);
    reads = new ReadPath(catalog, timeline, counters, sampler, complaints, options.useFilters());
    scans = new Scans(catalog, timeline, sampler, complaints, options);
    background = new Background(flusher, compactor, filters, room, health, counters, options);
    backpressure =
        new Backpressure(catalog, flusher, compactor, background, health, counters, options);
    admission = new Admission(catalog, backpressure, compactor, room, health, options);
    writes = new WritePath(catalog, logs, timeline, admission, health, counters, options);
    transactions =
        new Transactions(catalog, timeline, health, reads, scans, writes, new Enclosing());
    isLogged = options.writeAheadLog();
    checkpointer = new Checkpointer(folder, catalog, timeline);
    ticks = new Ticks(background::failed);
    shutdown =
        new Shutdown(
            writes::stop,
            backpressure::flushBeforeClose,
            health::close,
            admission::close,
            background::close,
            scans::closeAll,
            catalog::close,
            temporary::delete,
            folderLock::release);
    endOfThreads = new Shutdown(ticks::stop, background::awaitThreads);
  }

  private void start(Environment environment, Options options) {
    Diagnostics.debug(() -> "opened the store in " + path + " with " + options);
    ticks.start(environment.safekeeping(), this::renewLock);
    ticks.start(environment.safekeeping(), this::syncLog);
    ticks.start(environment.planning(), this::tick);
    admission.open();
    ticks.run(this::tick);
  }

  /** A reader that has lost its lock goes on: it still has its own files, or its reads throw. */
  private void renewLock() {
    try {
      folderLock.renew();
    } catch (FolderLostException e) {
      if (health.isWritable()) {
        throw e;
      }
    }
  }

  /** Bounds what a power loss takes. With nothing written since the last time, it does no I/O. */
  private void syncLog() {
    if (health.isWritable()) {
      writes.sync();
    }
  }

  private void lookupSampled() {
    background.lookupSampled();
  }

  private void readersComplained() {
    background.readersComplained();
  }

  /** Starts the work that no write prompts. */
  private void tick() {
    timeline.watchClock();
    timeline.closeUnreachable();
    scans.closeUnreachable();
    disk.retryDeletes();
    background.tick();
  }

  public ReadPath reads() {
    return reads;
  }

  public Scans scans() {
    return scans;
  }

  public Transactions transactions() {
    return transactions;
  }

  /**
   * Without a log, the store's own flush comes last, so that a full disk cannot prevent the copy.
   */
  public void checkpoint(Path target) {
    checkpointer.checkpoint(target);
    if (!isLogged && health.isWritable()) {
      flush();
    }
  }

  public void sync() {
    if (isLogged) {
      writes.sync();
    } else {
      flush();
    }
  }

  public Moment openSnapshot(Object handle) {
    health.checkOpen();
    return timeline.openSnapshot(catalog, handle);
  }

  /** The next tick reclaims what only this snapshot needed. */
  public void closeSnapshot(Moment snapshot) {
    timeline.closeSnapshot(snapshot);
  }

  public void flush() {
    backpressure.flush();
  }

  public void compact(KeyRange range) {
    flush();
    compactor.compact(range);
    background.wake();
  }

  public long estimatedBytes(KeyRange range) {
    Tree tree = catalog.view().tree();
    return Math.round(tree.estimate(range.lowerBound(), range.upperBound(), Table::fileBytes));
  }

  public void setFilterPolicy(FilterPolicy policy) {
    catalog.setFilterPolicy(policy);
  }

  public void rebuildFilters() {
    compactor.rebuildFilters();
    background.wake();
  }

  /** Lets the tool look at the memtables and tables. They stay until a flush or a merge runs. */
  public View readOnlyView() {
    View view = catalog.view();
    view.tree().tables().forEach(Table::requireIndex);
    return view;
  }

  public Stats stats() {
    catalog.view().tree().tables().forEach(Table::index); // Read here, where no flush waits for it.
    boolean busy = background.hasWork();
    StoreFigures.State state =
        filters.whileSteady(
            budget -> StoreFigures.State.of(catalog.view(), budget, cache.usedBytes(), busy));
    return new StoreFigures(counters.read(), state, healthFigures());
  }

  private HealthFigures healthFigures() {
    View view = catalog.view();
    List<Table> tables = view.tree().tables();
    List<String> damaged =
        tables.stream()
            .filter(Table::isDamaged)
            .map(table -> table.path().getFileName().toString())
            .toList();
    Scans.Held held = scans.heldBeyond(view);
    long diskBytes =
        Tree.fileBytes(tables)
            + held.fileBytes()
            + logs.bytes()
            + ManifestFile.sizeOf(catalog.manifest());
    return new HealthFigures(
        health.writeFailure(),
        damaged,
        held.scans(),
        timeline.openSnapshots(),
        diskBytes,
        held.heapBytes(),
        held.memtableBytes());
  }

  /** Releases everything, even if the last sync fails. A second caller waits for the first. */
  public void close() {
    try {
      closeOnce();
    } finally {
      endOfThreads.run(); // With no monitor held, since one of them may be calling this too.
    }
  }

  private synchronized void closeOnce() {
    if (health.isOpen()) {
      shutdown.run();
      Diagnostics.debug(() -> "closed the store in " + path);
    }
  }
}
