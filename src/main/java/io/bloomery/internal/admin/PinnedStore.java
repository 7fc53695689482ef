package io.bloomery.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.compaction.MergeInput;
import io.bloomery.internal.compaction.TablePipeline;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.MergingCursor;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.recovery.ExternalFileNumbers;
import io.bloomery.internal.table.Footer;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import io.bloomery.internal.version.Lineage;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.OlderData;
import io.bloomery.internal.version.Timeline;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import io.bloomery.options.KeyRange;
import java.util.List;
import java.util.Set;

/**
 * An open store at one moment, as a checkpoint or a backup copies it: its tables, and the memtables
 * as one more table. The store itself is only read.
 */
public final class PinnedStore implements AutoCloseable {
  private final StoreFolder folder;
  private final VersionSet versions;
  private final View view;
  private final ReadPoint readPoint;
  private final TableSettings settings;
  private final long unflushedHash;
  private final long unflushedNumber;

  private PinnedStore(StoreFolder folder, VersionSet versions, Timeline.Pinned pinned) {
    this.folder = folder;
    this.versions = versions;
    this.view = pinned.view();
    this.readPoint = pinned.readPoint();
    this.settings = versions.settings();
    this.unflushedHash = hashOf(memtables().prune(), settings);
    this.unflushedNumber = numberFor(unflushedHash);
  }

  /** Pins the store as it is now. Its tables stay open until the result is closed. */
  public static PinnedStore of(StoreFolder folder, VersionSet versions, Timeline timeline) {
    Timeline.Pinned pinned = timeline.pin(versions, null);
    try {
      return new PinnedStore(folder, versions, pinned);
    } catch (RuntimeException | Error e) {
      pinned.view().release();
      throw e;
    }
  }

  @Override
  public void close() {
    view.release();
  }

  StoreFolder folder() {
    return folder;
  }

  List<Table> tables() {
    return view.tree().tables();
  }

  long sequence() {
    return readPoint.sequence();
  }

  Lineage lineage() {
    return versions.manifest().lineage();
  }

  long unflushedNumber() {
    return unflushedNumber;
  }

  /** Writes the memtables as one table, unless they are empty. It is returned released. */
  List<Table> writeUnflushed(StoreFolder copy) {
    return new TablePipeline(
            copy, new BlockCache(0), () -> settings, () -> unflushedNumber, () -> unflushedHash)
        .writeAndRelease(memtables(), TablePipeline.Cuts.NONE);
  }

  /** Returns the manifest of a copy, which skips {@code gap} numbers before its next file. */
  Manifest manifest(Lineage lineage, List<Table> unflushed, long gap) {
    Tree tree = view.tree().withFlushed(unflushed);
    long nextFileNumber =
        tree.tables().stream()
            .mapToLong(table -> table.properties().number() + 1)
            .reduce(versions.newFileNumber(), Math::max);
    return new Manifest(
        lineage, settings, nextFileNumber + gap, sequence(), List.of(), Manifest.runsOf(tree));
  }

  @Override
  public String toString() {
    return folder.path() + " up to write " + sequence();
  }

  /**
   * Names the new table after all that decides its bytes. The store would forget a number from its
   * own counter if it were killed or read-only, and give that name to other contents.
   */
  private static long hashOf(MergeInput.Survivors survivors, TableSettings settings) {
    long hash = KeyHash.of(settings.toString().getBytes(UTF_8)) + Footer.VERSION;
    for (Entry entry = survivors.entries().next();
        entry != null;
        entry = survivors.entries().next()) {
      hash = KeyHash.of(hash ^ KeyHash.of(entry.array(), entry.start(), entry.encodedLength()));
    }
    for (RangeTombstone tombstone : survivors.deletions().tombstones()) {
      hash =
          KeyHash.of(KeyHash.of(hash ^ KeyHash.of(tombstone.start())) ^ KeyHash.of(tombstone.end()))
              ^ tombstone.sequence();
    }
    return hash;
  }

  private long numberFor(long hash) {
    Set<Long> taken = tables().stream().map(table -> table.properties().number()).collect(toSet());
    long number = ExternalFileNumbers.from(hash);
    while (taken.contains(number)) {
      number++;
    }
    return number;
  }

  /** Leaves out the writes that arrive while the copy is being made. */
  private MergeInput memtables() {
    List<RangeTombstone> tombstones =
        view.memtables().stream()
            .flatMap(memtable -> memtable.tombstones(readPoint.sequence()).stream())
            .toList();
    // Filters are not asked, since they may change between two passes over these entries.
    return MergeInput.ofNewest(
        this::memtableEntries,
        tombstones,
        view.tree().runCount() > 0 ? OlderData.UNKNOWN : OlderData.NONE);
  }

  private EntryCursor memtableEntries() {
    List<EntryCursor> cursors =
        view.memtables().stream().map(memtable -> memtable.cursor(KeyRange.all())).toList();
    EntryCursor all = new MergingCursor(cursors, false);
    return () -> {
      Entry entry = all.next();
      while (entry != null && entry.sequence() > readPoint.sequence()) {
        entry = all.next();
      }
      return entry;
    };
  }
}
