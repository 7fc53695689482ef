package io.bloomery.internal.recovery;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.budget.FilterLoader;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.compaction.MergeInput;
import io.bloomery.internal.compaction.TablePipeline;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.Lineage;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.Manifest.LogFile;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import io.bloomery.options.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds a store's state from its locked folder: reads the manifest, opens the tables and replays
 * the logs. Nothing is written until all of that has succeeded, so a damaged store stays as it was.
 */
public final class Recovery {
  /** The state to start from. Its owner must release the view. */
  public record State(Manifest manifest, View view, long lastSequence) {}

  /**
   * What the logs hold.
   *
   * @param entries null if they are too many to keep in memory
   * @param logs with the lengths that they have, which a running writer has yet to record
   */
  private record Logged(
      @Nullable Memtable entries,
      List<LogFile> logs,
      long lastSequence,
      boolean isClean,
      List<LogReplay.Tail> doubtfulTails) {}

  /**
   * The open reads the indexes and filters of the newest tables: 64 KiB by default. The rest wait
   * until they are needed.
   */
  private static final int MEMTABLE_BYTES_PER_BYTE_READ = 256;

  private final StoreFolder folder;
  private final Options options;
  private final BlockCache cache;
  private final LongSupplier random;
  private final TemporaryFolder temporary;
  private final List<Table> opened = new ArrayList<>();
  private Tree tree = Tree.EMPTY;
  private long nextFileNumber;

  private Recovery(
      StoreFolder folder,
      Options options,
      BlockCache cache,
      LongSupplier random,
      TemporaryFolder temporary) {
    this.random = random;
    this.temporary = temporary;
    this.folder = folder;
    this.options = options;
    this.cache = cache;
  }

  /** The caller must delete {@code temporary} after the view is released, or after a failure. */
  public static State recover(
      StoreFolder folder,
      Options options,
      BlockCache cache,
      LongSupplier random,
      TemporaryFolder temporary) {
    Recovery recovery = new Recovery(folder, options, cache, random, temporary);
    try {
      return recovery.recover();
    } finally {
      recovery.opened.forEach(Table::release);
    }
  }

  private State recover() {
    if (FolderGuard.mayCreate(options) && !FolderGuard.holdsStore(folder)) {
      create();
    }
    Manifest stored = ManifestFile.read(folder.disk(), folder.manifest());
    TableSettings settings = stored.settings().overriddenBy(options);
    openTables(stored);
    FilterLoader.loadAtOpen(tree, settings.filter());
    Logged logged = checkLogs(stored);
    State state =
        options.readOnly() ? toRead(stored, settings, logged) : toWrite(stored, settings, logged);
    Diagnostics.debug(
        () ->
            "recovered %s: %d writes from logs that were %s"
                .formatted(
                    folder.path(),
                    logged.lastSequence - stored.flushedSequence(),
                    logged.isClean ? "closed" : "not closed"));
    return state;
  }

  /** Reads the logs to their end, and keeps their entries only if they fit in one piece. */
  private Logged checkLogs(Manifest stored) {
    SpillingMemtable spilling =
        new SpillingMemtable(pieceBytes(), options.memtableBytes(), tooMuch -> {});
    LogReplay replay =
        new LogReplay(
            folder,
            stored.flushedSequence(),
            entry -> {
              if (spilling.isWhole()) {
                spilling.add(entry);
              }
            });
    List<LogFile> logs = new ArrayList<>();
    for (LogFile log : stored.logs()) {
      logs.add(new LogFile(log.number(), replay.replay(log)));
    }
    boolean isClean = logs.size() <= 1 && logs.equals(stored.logs());
    replay.doubt().ifPresent(doubt -> Diagnostics.warn(doubt.getMessage() + whereTheyAre(replay)));
    return new Logged(
        spilling.isWhole() ? spilling.last() : null,
        logs,
        replay.lastSequence(),
        isClean,
        replay.doubtfulTails());
  }

  private String whereTheyAre(LogReplay replay) {
    return options.readOnly()
        ? ""
        : "; they are kept in "
            + replay.doubtfulTails().stream().map(tail -> folder.tornLog(tail.number())).toList();
  }

  /**
   * A reader has room for the two memtables that a writer with its settings can have in logs, and
   * for the batches by which they are over.
   */
  private long pieceBytes() {
    long memtable = Math.max(options.memtableBytes(), Memtable.MAX_CARRIED_BYTES);
    return options.readOnly() ? 2 * memtable + memtable / 8 : memtable;
  }

  private State toRead(Manifest stored, TableSettings settings, Logged logged) {
    Memtable memtable = logged.entries;
    if (memtable == null) {
      // A checkpoint puts these tables beside the store's own, so their numbers must differ.
      LongSupplier numbers = () -> ExternalFileNumbers.from(random.getAsLong());
      memtable =
          flushPieces(
              stored,
              new TablePipeline(
                  temporary.create(folder.disk()), cache, () -> settings, numbers, random));
    }
    Manifest manifest =
        new Manifest(
            stored.lineage(),
            settings,
            stored.nextFileNumber(),
            stored.flushedSequence(),
            logged.logs,
            stored.runs());
    return new State(manifest, new View(List.of(memtable), tree), logged.lastSequence);
  }

  private State toWrite(Manifest stored, TableSettings settings, Logged logged) {
    // Garbage goes first, since it may be what has filled the disk.
    Leftovers leftovers = new Leftovers(folder, stored);
    leftovers.delete();
    nextFileNumber = leftovers.nextFileNumber();
    if (stored.logs().isEmpty()) {
      finishCreation();
    }
    Lineage lineage =
        stored.lineage().with(new Lineage.Epoch(random.getAsLong(), logged.lastSequence));
    Memtable memtable = logged.entries;
    // Bytes that nobody synced may be in the system's cache and nowhere else, even after a second
    // sync. So an unclean log is never continued: its entries are written afresh.
    if (memtable != null
        && memtable.bytes() <= Memtable.MAX_CARRIED_BYTES
        && logged.isClean
        && !stored.logs().isEmpty()
        // A copy that was made with hard links would get the writes too.
        && !folder.disk().hasOtherNames(folder.log(stored.logs().get(0).number()))) {
      Manifest manifest = commit(lineage, settings, stored.flushedSequence(), stored.logs());
      return new State(manifest, new View(List.of(memtable), tree), logged.lastSequence);
    }
    TablePipeline pipeline =
        new TablePipeline(folder, cache, () -> settings, this::newFileNumber, random);
    flush(memtable != null ? memtable : flushPieces(stored, pipeline), pipeline);
    logged.doubtfulTails.forEach(tail -> keep(tail.number()));
    Manifest manifest = commit(lineage, settings, logged.lastSequence, List.of(newLog()));
    stored.logs().forEach(log -> folder.discard(folder.log(log.number())));
    View view = new View(List.of(new Memtable(options.memtableBytes())), tree);
    return new State(manifest, view, logged.lastSequence);
  }

  /** Keeps a log under a name that no open deletes. An earlier try may have left a part there. */
  private void keep(long log) {
    folder.delete(folder.tornLog(log));
    folder.linkOrCopy(folder.log(log), folder.tornLog(log));
  }

  /** Writes the manifest even if unchanged, as the one that was read may not have been durable. */
  private Manifest commit(
      Lineage lineage, TableSettings settings, long flushedSequence, List<LogFile> logs) {
    Manifest manifest =
        new Manifest(
            lineage, settings, nextFileNumber, flushedSequence, logs, Manifest.runsOf(tree));
    ManifestFile.write(folder, manifest);
    return manifest;
  }

  /** The manifest comes first, so that tables or logs without one always mean damage. */
  private void create() {
    ManifestFile.write(
        folder,
        Manifest.empty(
            Lineage.of(random.getAsLong()), TableSettings.DEFAULTS.overriddenBy(options)));
  }

  /**
   * Whoever made this store or copy may have stopped before its last sync. A power loss could then
   * take the whole folder, or keep the first log and lose the manifest.
   */
  private void finishCreation() {
    FolderGuard.syncName(folder.disk(), folder.path());
    folder.syncRename(folder.path());
  }

  private void openTables(Manifest manifest) {
    List<SortedRun> runs = new ArrayList<>();
    long bytesToRead = options.memtableBytes() / MEMTABLE_BYTES_PER_BYTE_READ;
    for (Manifest.Run run : manifest.runs()) {
      int first = opened.size();
      for (Manifest.Listing listing : run.tables()) {
        Table table = listing.open(folder, cache, bytesToRead);
        table.handTo(opened);
        bytesToRead -= table.indexAndFilterBytes();
      }
      runs.add(new SortedRun(run.level(), opened.subList(first, opened.size())));
    }
    opened.forEach(table -> Inventory.checkAge(manifest, table.path(), table.properties()));
    tree = new Tree(runs);
  }

  /** Reads the logs again, flushes all their pieces but the last, and returns that. */
  private Memtable flushPieces(Manifest stored, TablePipeline pipeline) {
    int listed = opened.size();
    try {
      SpillingMemtable spilling =
          new SpillingMemtable(pieceBytes(), options.memtableBytes(), m -> flush(m, pipeline));
      stored.logs().forEach(new LogReplay(folder, stored.flushedSequence(), spilling::add)::replay);
      return spilling.last();
    } catch (RuntimeException | Error e) {
      opened.subList(listed, opened.size()).forEach(Table::markObsolete);
      throw e;
    }
  }

  private void flush(Memtable memtable, TablePipeline pipeline) {

    MergeInput input = MergeInput.of(memtable, Retention.NEWEST_VERSIONS, tree, Dictionary.NONE);
    tree = tree.withFlushed(pipeline.write(input, TablePipeline.Cuts.NONE, opened));
  }

  private LogFile newLog() {
    long number = newFileNumber();
    folder.disk().create(folder.log(number)).close();
    return new LogFile(number, 0);
  }

  /** Passes over the numbers of other people's files. */
  private long newFileNumber() {
    while (!folder.isUnused(nextFileNumber)) {
      nextFileNumber++;
    }
    return nextFileNumber++;
  }
}
