package io.bloomery.internal.compaction;

import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.entry.Deletions;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.version.OlderData;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What goes into the {@link TablePipeline}, and all that decides how much of it comes out.
 *
 * @param entries in order, with the newest version of a key first
 * @param tombstones the range tombstones that came with the entries
 * @param hiders every range tombstone that may hide one of the entries
 * @param retention what readers can still see
 * @param older what the output will lie over
 * @param preview is asked only if the output is compressed
 */
public record MergeInput(
    EntryCursor entries,
    List<RangeTombstone> tombstones,
    Deletions hiders,
    Retention retention,
    OlderData older,
    Supplier<Preview> preview) {

  /** The entries and range tombstones that still matter to a reader. */
  public record Survivors(EntryCursor entries, RangeDeletions deletions) {}

  /** For a flush, which should keep the dictionary {@code inherited} if that serves. */
  public static MergeInput of(
      Memtable memtable, Retention retention, Tree older, Dictionary inherited) {
    return new MergeInput(
        memtable.cursor(KeyRange.all()),
        memtable.tombstones(Entry.NEWEST),
        memtable,
        retention,
        older,
        () ->
            new Preview(
                KeyRange.all(),
                Preview.stretches(Preview.STRETCHES, memtable::keyAt),
                memtable::cursor,
                inherited,
                false));
  }

  /** For a copy of a store, which has no snapshots. The entries may be asked for twice. */
  public static MergeInput ofNewest(
      Supplier<EntryCursor> entries, List<RangeTombstone> tombstones, OlderData older) {
    return new MergeInput(
        entries.get(),
        tombstones,
        RangeDeletions.of(tombstones, any -> 0),
        Retention.NEWEST_VERSIONS,
        older,
        () -> new Preview(KeyRange.all(), List.of(), all -> entries.get(), Dictionary.NONE, false));
  }

  /** Drops what no reader can see. The entries are read as the result is, and only once. */
  public Survivors prune() {
    return new Survivors(pruned(entries), neededTombstones());
  }

  /** Returns the dictionary for the survivors, in tables that are cut at {@code tableBytes}. */
  Dictionary dictionary(long tableBytes) {
    return preview.get().dictionary(this::pruned, tableBytes);
  }

  private EntryCursor pruned(EntryCursor all) {
    EntryCursor uncovered = hiders.hasRangeDeletions() ? () -> nextUncovered(all) : all;
    return new PruningCursor(uncovered, retention, older::mayContain);
  }

  /**
   * Passes over each entry that a range tombstone hides from the oldest reader that could see it.
   */
  private @Nullable Entry nextUncovered(EntryCursor all) {
    for (Entry entry = all.next(); entry != null; entry = all.next()) {
      RangeTombstone tombstone =
          hiders.covering(entry.key(), retention.firstReaderOf(entry.sequence()));
      if (tombstone == null || !tombstone.hides(entry)) {
        return entry;
      }
    }
    return null;
  }

  /**
   * A tombstone that every reader sees has just removed all that it hides in this input. So it is
   * needed only if it lies over an older table.
   */
  private RangeDeletions neededTombstones() {
    return RangeDeletions.of(
        tombstones,
        each -> retention.snapshotsBefore(each.sequence()),
        each -> !retention.isSeenByAll(each.sequence()) || older.overlaps(each));
  }
}
