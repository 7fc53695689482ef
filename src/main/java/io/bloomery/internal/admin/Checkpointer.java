package io.bloomery.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.internal.base.Diagnostics;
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
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.internal.version.OlderData;
import io.bloomery.internal.version.Timeline;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import io.bloomery.options.KeyRange;
import java.nio.file.Path;
import java.util.List;

/**
 * Copies one view into a new store. Tables never change, so they are shared by hard links where
 * that is possible; the memtables become one more table. The store itself is only read.
 */
public final class Checkpointer {

  private final StoreFolder folder;
  private final VersionSet versions;
  private final Timeline timeline;

  public Checkpointer(StoreFolder folder, VersionSet versions, Timeline timeline) {
    this.folder = folder;
    this.versions = versions;
    this.timeline = timeline;
  }

  public void checkpoint(Path target) {
    Timeline.Pinned pinned = timeline.pin(versions, null);
    try {
      StagedFolder.build(folder, target, copy -> fill(copy, pinned.view(), pinned.readPoint()));
      report(target, pinned.view(), pinned.readPoint());
    } finally {
      pinned.view().release();
    }
  }

  private void report(Path target, View view, ReadPoint readPoint) {
    for (Table table : view.tree().tables()) {
      if (table.isDamaged()) {
        Diagnostics.warn(
            "the checkpoint in %s has the damage of %s; see Store.repair"
                .formatted(target, table.path()));
      }
    }
    Diagnostics.debug(
        () ->
            "made a checkpoint of %s in %s, up to write %d"
                .formatted(folder.path(), target, readPoint.sequence()));
  }

  private void fill(StoreFolder copy, View view, ReadPoint readPoint) {
    for (Table table : view.tree().tables()) {
      copy.linkOrCopy(table.path(), copy.table(table.properties().number()));
    }
    TableSettings settings = versions.settings();
    long hash = hashOf(memtablesOf(view, readPoint).prune(), settings);
    long number = numberFor(hash, copy);
    List<Table> newest =
        new TablePipeline(copy, new BlockCache(0), () -> settings, () -> number, () -> hash)
            .writeAndRelease(memtablesOf(view, readPoint), TablePipeline.Cuts.NONE);
    Tree tree = view.tree().withFlushed(newest);
    long nextFileNumber =
        tree.tables().stream()
            .mapToLong(table -> table.properties().number() + 1)
            .reduce(versions.newFileNumber(), Math::max);
    ManifestFile.write(
        copy,
        new Manifest(
            settings, nextFileNumber, readPoint.sequence(), List.of(), Manifest.runsOf(tree)));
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

  private static long numberFor(long hash, StoreFolder copy) {
    long number = ExternalFileNumbers.from(hash);
    while (!copy.isUnused(number)) {
      number++;
    }
    return number;
  }

  /** Leaves out the writes that arrive while the checkpoint is being made. */
  private static MergeInput memtablesOf(View view, ReadPoint readPoint) {
    List<RangeTombstone> tombstones =
        view.memtables().stream()
            .flatMap(memtable -> memtable.tombstones(readPoint.sequence()).stream())
            .toList();
    // Filters are not asked, since they may change between two passes over these entries.
    return MergeInput.ofNewest(
        () -> entriesOf(view, readPoint),
        tombstones,
        view.tree().runCount() > 0 ? OlderData.UNKNOWN : OlderData.NONE);
  }

  private static EntryCursor entriesOf(View view, ReadPoint readPoint) {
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
