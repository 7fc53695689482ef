package io.bloomery.cli.shell;

import io.bloomery.Store;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.inspect.WorkLog;
import io.bloomery.cli.scratch.KillableDisk;
import io.bloomery.cli.scratch.WorkOnCue;
import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.options.Options;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The shell's store from one open to its close or crash, with all that a crash takes away. */
final class OpenStore implements AutoCloseable {
  final Store store;
  final WorkOnCue work;
  final Snapshots snapshots;

  private final Path folder;
  private final KillableDisk disk;

  /** What each explanation added to the store's counters. */
  private final List<Stats> explained = new ArrayList<>();

  OpenStore(Path folder, Options.Builder options, WorkLog log) {
    this.folder = folder;
    disk = new KillableDisk(new LocalDisk(options.build().readMode()));
    work = new WorkOnCue(log);
    store = work.open(files(), options);
    snapshots = new Snapshots(store);
  }

  /** They can still be read after a kill. */
  StoreFolder files() {
    return new StoreFolder(disk, folder.toAbsolutePath());
  }

  Inspection inspect() {
    return new Inspection(store, folder);
  }

  /** An explanation asks range filters that the store does not have, which must not count. */
  void explain(Consumer<Inspection> explanation) {
    Stats before = store.stats();
    explanation.accept(inspect());
    explained.add(store.stats().minus(before));
  }

  Stats statsWithoutExplanations() {
    return explained.stream().reduce(store.stats(), Stats::minus);
  }

  /**
   * Leaves the files as a kill would. The close only gives back what the operating system takes
   * from a dead process: its memory, its open files and its lock.
   */
  void kill() {
    Logger logger = Logger.getLogger("io.bloomery");
    Level level = logger.getLevel();
    logger.setLevel(Level.OFF);
    try {
      disk.kill();
      store.close();
    } catch (StoreException expected) {
      // The disk has refused the close's last writes, which a killed process never tries.
    } finally {
      logger.setLevel(level);
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
