package io.bloomery.internal.compaction;

import io.bloomery.internal.entry.Deletions;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.Span;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.tree.Tree;
import io.bloomery.options.KeyRange;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * What a flush or a merge must write: the entries and range deletions that still matter to a
 * reader.
 */
public record Survivors(EntryCursor entries, RangeDeletions deletions) {
  /** Returns what is worth keeping of a memtable that lies over {@code older}. */
  public static Survivors of(Memtable memtable, Retention retention, Tree older) {
    EntryCursor entries = memtable.cursor(KeyRange.all());
    if (memtable.hasRangeDeletions()) {
      entries = uncovered(entries, memtable, retention);
    }
    return new Survivors(
        new PruningCursor(entries, retention, older::mayContain),
        needed(memtable.spans(Entry.NEWEST), retention, older::overlaps));
  }

  /** Leaves out each entry that a range deletion hides from the oldest reader that could see it. */
  public static EntryCursor uncovered(
      EntryCursor entries, Deletions deletions, Retention retention) {
    return () -> {
      for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
        Span span = deletions.covering(entry.key(), retention.firstReaderOf(entry.sequence()));
        if (span == null || span.sequence() < entry.sequence()) {
          return entry;
        }
      }
      return null;
    };
  }

  /**
   * Returns the spans that still have something to hide. One that every reader sees has taken its
   * entries of this merge with it, and so is needed only if it lies over an older table.
   */
  public static RangeDeletions needed(
      List<Span> spans, Retention retention, Predicate<Span> liesOverOlder) {
    if (spans.isEmpty()) {
      return RangeDeletions.NONE;
    }
    return RangeDeletions.of(spans, span -> retention.snapshotsBefore(span.sequence()))
        .only(span -> !retention.isSeenByAll(span.sequence()) || liesOverOlder.test(span));
  }

  /** Returns these survivors with their entries passed through {@code guard}. */
  public Survivors guardedBy(UnaryOperator<EntryCursor> guard) {
    return new Survivors(guard.apply(entries), deletions);
  }
}
