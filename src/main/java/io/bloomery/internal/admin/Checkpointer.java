package io.bloomery.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.internal.compaction.PruningCursor;
import io.bloomery.internal.compaction.Retention;
import io.bloomery.internal.compaction.Survivors;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.MergingCursor;
import io.bloomery.internal.entry.Moment;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.Span;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.manifest.Manifest;
import io.bloomery.internal.manifest.ManifestFile;
import io.bloomery.internal.recovery.FarNumbers;
import io.bloomery.internal.sstable.BlockCache;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.sstable.TableSettings;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.TableFactory;
import io.bloomery.internal.state.Timeline;
import io.bloomery.internal.tree.Tree;
import io.bloomery.internal.tree.View;
import io.bloomery.options.KeyRange;
import java.nio.file.Path;
import java.util.List;

/**
 * Copies one view into a new store. Tables never change, so they are shared by hard links where
 * that is possible; the memtables become one more table. The store itself is only read.
 */
public final class Checkpointer {

  private final StoreFolder folder;
  private final Catalog catalog;
  private final Timeline timeline;

  public Checkpointer(StoreFolder folder, Catalog catalog, Timeline timeline) {
    this.folder = folder;
    this.catalog = catalog;
    this.timeline = timeline;
  }

  public void checkpoint(Path target) {
    Timeline.Pinned pinned = timeline.pin(catalog, null);
    try {
      StagedFolder.build(folder, target, copy -> fill(copy, pinned.view(), pinned.moment()));
      report(target, pinned.view(), pinned.moment());
    } finally {
      pinned.view().release();
    }
  }

  private void report(Path target, View view, Moment moment) {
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
                .formatted(folder.path(), target, moment.sequence()));
  }

  private void fill(StoreFolder copy, View view, Moment moment) {
    for (Table table : view.tree().tables()) {
      copy.linkOrCopy(table.path(), copy.table(table.properties().number()));
    }
    TableSettings settings = catalog.settings();
    long hash = hashOf(survivors(view, moment), settings);
    long number = numberFor(hash, copy);
    List<Table> newest =
        new TableFactory(copy, new BlockCache(0), () -> settings, () -> number, () -> hash)
            .write(survivors(view, moment), Long.MAX_VALUE);
    newest.forEach(Table::release);
    Tree tree = view.tree().withFlushed(newest);
    long nextFileNumber =
        tree.tables().stream()
            .mapToLong(table -> table.properties().number() + 1)
            .reduce(catalog.newFileNumber(), Math::max);
    ManifestFile.write(
        copy,
        new Manifest(
            settings, nextFileNumber, moment.sequence(), List.of(), Manifest.runsOf(tree)));
  }

  /**
   * Names the new table after all that decides its bytes. The store would forget a number from its
   * own counter if it were killed or read-only, and give that name to other contents.
   */
  private static long hashOf(Survivors survivors, TableSettings settings) {
    long hash = KeyHash.of(settings.toString().getBytes(UTF_8));
    for (Entry entry = survivors.entries().next();
        entry != null;
        entry = survivors.entries().next()) {
      hash = KeyHash.of(hash ^ KeyHash.of(entry.array(), entry.start(), entry.encodedLength()));
    }
    for (Span span : survivors.deletions().spans()) {
      hash =
          KeyHash.of(KeyHash.of(hash ^ KeyHash.of(span.start())) ^ KeyHash.of(span.end()))
              ^ span.sequence();
    }
    return hash;
  }

  private static long numberFor(long hash, StoreFolder copy) {
    long number = FarNumbers.from(hash);
    while (!copy.isUnused(number)) {
      number++;
    }
    return number;
  }

  /** Leaves out the writes that arrive while the checkpoint is being made. */
  private static Survivors survivors(View view, Moment moment) {
    List<EntryCursor> cursors =
        view.memtables().stream().map(memtable -> memtable.cursor(KeyRange.all())).toList();
    EntryCursor all = new MergingCursor(cursors, false);
    EntryCursor visible =
        () -> {
          Entry entry = all.next();
          while (entry != null && entry.sequence() > moment.sequence()) {
            entry = all.next();
          }
          return entry;
        };
    // Filters are not asked, since they may change between two passes over these entries.
    boolean hasTables = view.tree().runCount() > 0;
    Retention retention = Retention.NEWEST_VERSIONS;
    List<Span> spans =
        view.memtables().stream()
            .flatMap(memtable -> memtable.spans(moment.sequence()).stream())
            .toList();
    RangeDeletions deletions = Survivors.needed(spans, retention, span -> true);
    return new Survivors(
        new PruningCursor(
            Survivors.uncovered(visible, deletions, retention), retention, key -> hasTables),
        deletions.only(view.tree()::overlaps));
  }
}
