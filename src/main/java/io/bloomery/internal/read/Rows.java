package io.bloomery.internal.read;

import io.bloomery.internal.entry.Deletions;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.MergingCursor;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.entry.VisibleCursor;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a reader sees in some memtables and runs. Each of those has a cursor, less what
 * range deletions hide. The cursors are merged, and each key's newest visible version is kept.
 */
final class Rows implements SeekableCursor {
  private final KeyRange range;
  private final ReadPoint readPoint;
  private final ObjIntConsumer<Entry> onDead;
  private final List<SeekableCursor> places = new ArrayList<>();
  private final List<Deletions> deleting = new ArrayList<>();

  /** Null until the first step, and again after a seek. */
  private @Nullable EntryCursor visible;

  Rows(KeyRange range, ReadPoint readPoint, ObjIntConsumer<Entry> onDead) {
    this.range = range;
    this.readPoint = readPoint;
    this.onDead = onDead;
  }

  void add(Memtable memtable) {
    if (memtable.isEmpty()) {
      return; // What is added later is newer than the read point.
    }
    add(
        memtable.cursorAt(range, readPoint.sequence()),
        memtable.lastSequence(),
        memtable.hasRangeDeletions() ? memtable : null);
  }

  /** Adds a place that is older than those added before, with its range deletions if it has any. */
  void add(SeekableCursor place, long lastSequence, @Nullable Deletions deletions) {
    if (deletions != null) {
      deleting.add(deletions);
    }
    places.add(
        deleting.isEmpty()
            ? place
            : new RangeTombstoneFilter(
                place,
                Math.min(lastSequence, readPoint.sequence()),
                List.copyOf(deleting),
                range,
                readPoint.sequence(),
                onDead));
  }

  @Override
  public void seek(byte[] bound) {
    visible = null;
    places.forEach(place -> place.seek(bound));
  }

  @Override
  public @Nullable Entry next() {
    if (visible == null) {
      visible =
          new VisibleCursor(
              new MergingCursor(List.copyOf(places), range.isReversed()),
              range,
              readPoint,
              dead -> onDead.accept(dead, 1));
    }
    return visible.next();
  }
}
