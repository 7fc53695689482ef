package io.bloomery.internal.engine;

import io.bloomery.error.StoreException;
import io.bloomery.internal.admin.Backup;
import io.bloomery.internal.admin.Checkpointer;
import io.bloomery.internal.admin.PinnedStore;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.budget.FilterLoader;
import io.bloomery.internal.budget.RangeFilterBuilder;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.compaction.Installer;
import io.bloomery.internal.compaction.TablePipeline;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.FolderLostException;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.lock.LockCheckingDisk;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Events;
import io.bloomery.internal.read.ReadCompactionTrigger;
import io.bloomery.internal.read.ReadPath;
import io.bloomery.internal.read.Sampler;
import io.bloomery.internal.read.Scan;
import io.bloomery.internal.read.Scans;
import io.bloomery.internal.recovery.FolderGuard;
import io.bloomery.internal.recovery.PinnedFolder;
import io.bloomery.internal.recovery.Recovery;
import io.bloomery.internal.recovery.TemporaryFolder;
import io.bloomery.internal.schedule.Admission;
import io.bloomery.internal.schedule.ForegroundJobs;
import io.bloomery.internal.schedule.Scheduler;
import io.bloomery.internal.schedule.SharedThreads;
import io.bloomery.internal.schedule.StoreParts;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.transaction.Transactions;
import io.bloomery.internal.transaction.WritePath;
import io.bloomery.internal.version.ExpiryClock;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Timeline;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import io.bloomery.internal.write.DiskReserve;
import io.bloomery.internal.write.GroupCommit;
import io.bloomery.internal.write.Logs;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Wires the parts of a store together, and says in which order they close. */
public final class Engine {
  private final StoreFolder folder;
  private final Options options;
  private final Disk.Lock folderLock;
  private final LockCheckingDisk disk;
  private final Health health;
  private final VersionSet versions;
  private final Timeline timeline;
  private final Installer installer;
  private final ReadPath reads;
  private final Scans scans;
  private final RangeFilterBuilder rangeFilters;
  private final GroupCommit commit;
  private final Scheduler scheduler;
  private final ForegroundJobs foreground;
  private final Admission admission;
  private final WritePath writes;
  private final Transactions transactions;
  private final StatsReader stats;
  private final Ticks ticks;

  private final Closer closer;

  /** Locks and recovers the store in {@code path}, or creates one. */
  public static Engine open(Path path, Options options, Environment environment) {
    Engine engine =
        recover(new StoreFolder(environment.disk(), path.toAbsolutePath()), options, environment);
    try {
      engine.start(environment);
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
      Disk files = lock instanceof PinnedFolder pinned ? pinned : unlocked.disk();
      LockCheckingDisk disk = new LockCheckingDisk(files, unlocked.path(), lock);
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
      LockCheckingDisk disk,
      Disk.Lock folderLock,
      TemporaryFolder temporary,
      BlockCache cache,
      Recovery.State state,
      Options options,
      Environment environment) {
    this.folder = folder;
    this.disk = disk;
    this.folderLock = folderLock;
    this.options = options;
    Counters counters = new Counters();
    FilterLoader filters = new FilterLoader();
    health = new Health(folder.path(), options.readOnly());
    versions = new VersionSet(folder, health, state.manifest(), state.view());
    timeline =
        new Timeline(
            ExpiryClock.of(options.clock(), environment.systemClock()), state.lastSequence());
    filters.settle(state.view().tree(), versions.settings().filter());
    filters.grow();

    Sampler sampler = new Sampler(counters, environment.samples(), filters);
    ReadCompactionTrigger trigger = new ReadCompactionTrigger();
    reads = new ReadPath(versions, timeline, counters, sampler, trigger, options.useFilters());
    rangeFilters = new RangeFilterBuilder(versions, filters, health);
    scans = new Scans(versions, timeline, sampler, trigger, rangeFilters, options);

    installer = new Installer(versions, timeline, filters, health);
    Logs logs = new Logs(folder, versions, health, counters);
    commit = new GroupCommit(versions, logs, timeline, health, counters, options);
    StoreParts parts =
        new StoreParts(
            options,
            versions,
            timeline,
            health,
            counters,
            new Events(folder.path()),
            environment.listener(),
            logs,
            new DiskReserve(folder, versions, logs),
            new TablePipeline(
                folder,
                cache,
                versions::settings,
                versions::newFileNumber,
                environment.identities()),
            installer);
    SharedThreads.Lease threads = new SharedThreads.Lease();
    scheduler =
        new Scheduler(parts, commit, trigger, rangeFilters, options.executor().orElse(threads));
    foreground = new ForegroundJobs(scheduler, health);
    admission = new Admission(parts, scheduler, foreground);
    writes = new WritePath(admission, commit);
    transactions =
        new Transactions(versions, timeline, health, counters, reads, scans, writes, scheduler);
    stats = new StatsReader(parts, scheduler, scans, cache);
    ticks = new Ticks(scheduler::failed);

    Runnable[] closingSteps = {
      commit::stop,
      admission::flushBeforeClose,
      health::close,
      commit::stop, // A sync mark or a freeze may have begun in between.
      scheduler::close,
      logs::close,
      admission::close,
      scans::closeAll,
      versions::close,
      filters::close,
      stats::close,
      temporary::delete,
      folderLock::release
    };
    Runnable[] threadEndingSteps = {ticks::stop, threads::close};
    closer = new Closer(folder.path(), health, scheduler, closingSteps, threadEndingSteps);
    if (!options.readOnly()) {
      logs.open(); // Last, since nothing would close the file if this constructor threw later.
    }
  }

  private void start(Environment environment) {
    Diagnostics.debug(() -> "opened the store in " + folder.path() + " with " + options);
    ticks.start(environment.safekeeping(), this::renewLock);
    ticks.start(environment.safekeeping(), this::syncLog);
    ticks.start(environment.planning(), this::tick);
    if (!options.readOnly()) {
      admission.open();
    }
    ticks.run(this::tick);
  }

  /** The first failure ends writes. Later ticks would only report it again. */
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
      commit.sync();
    }
  }

  /** Starts the work that no write prompts. */
  private void tick() {
    timeline.watchClock();
    timeline.closeUnreachable();
    scans.closeUnreachable();
    disk.retryDeletes();
    admission.tick();
    scheduler.tick();
  }

  /** Returns the live entry for {@code key}, now or at a snapshot, or null if there is none. */
  public @Nullable Entry get(byte[] key, @Nullable ReadPoint snapshot) {
    scheduler.hearReaders();
    return reads.get(key, snapshot);
  }

  /** As {@link #get}, for a caller who will not ask for the value. */
  public @Nullable Entry find(byte[] key, @Nullable ReadPoint snapshot) {
    scheduler.hearReaders();
    return reads.find(key, snapshot);
  }

  public List<byte @Nullable []> getAll(byte[][] keys, @Nullable ReadPoint snapshot) {
    scheduler.hearReaders();
    return reads.getAll(keys, snapshot);
  }

  public Scan scan(KeyRange range, @Nullable ReadPoint snapshot) {
    scheduler.hearReaders();
    return scans.open(range, snapshot);
  }

  public Explanation explain(byte[] key) {
    return reads.explain(key);
  }

  public WritePath writes() {
    return writes;
  }

  public Transactions transactions() {
    return transactions;
  }

  /**
   * Without a log, the store's own flush comes last, so that a full disk cannot prevent the copy.
   */
  public void checkpoint(Path target) {
    try (PinnedStore now = PinnedStore.of(folder, versions, timeline)) {
      Checkpointer.make(now, target);
    }
    if (!options.writeAheadLog() && health.isWritable()) {
      flush();
    }
  }

  public Backup.Summary backup(Path target, Backup.Progress progress) {
    try (PinnedStore now = PinnedStore.of(folder, versions, timeline)) {
      syncForBackup();
      return Backup.make(now, target, progress);
    }
  }

  /** A store that a crash has left behind its backup could not go on with it. */
  private void syncForBackup() {
    try {
      if (health.isWritable()) {
        sync();
      }
    } catch (StoreException e) {
      // A store whose disk is failing needs its backup most.
      Diagnostics.warn("backing up a store that could not be synced", e);
    }
  }

  public void sync() {
    if (options.writeAheadLog()) {
      commit.sync();
    } else {
      flush();
    }
  }

  public ReadPoint openSnapshot(Object handle) {
    health.checkOpen();
    return timeline.openSnapshot(versions, handle);
  }

  /** The next tick reclaims what only this snapshot needed. */
  public void closeSnapshot(ReadPoint snapshot) {
    timeline.closeSnapshot(snapshot);
  }

  public void flush() {
    admission.flushForUser();
  }

  public void compact(KeyRange range) {
    admission.flush();
    foreground.compact(range);
  }

  public long estimatedBytes(KeyRange range) {
    Tree tree = versions.view().tree();
    return Math.round(tree.estimate(range.lowerBound(), range.upperBound(), Table::fileBytes));
  }

  public void setFilterPolicy(FilterPolicy policy) {
    installer.setFilterPolicy(policy);
  }

  public void rebuildFilters() {
    health.checkWritable();
    foreground.rebuildFilters();
  }

  RangeFilterBuilder rangeFilters() {
    return rangeFilters;
  }

  StoreFolder folder() {
    return folder;
  }

  TableSettings settings() {
    return versions.settings();
  }

  long lastSequence() {
    return timeline.visibleSequence();
  }

  View view() {
    return versions.view();
  }

  public Stats stats() {
    return stats.read();
  }

  /** Releases everything, even if the last sync fails. A second caller waits for the first. */
  public void close() {
    closer.close();
  }
}
