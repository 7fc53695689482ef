package io.bloomery.internal.read;

import io.bloomery.internal.entry.Deletions;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one memtable or run, less those that a range deletion hides from a reader. Where a
 * deletion is newer than all of that place, the cursor jumps over it, and reads nothing in between.
 */
final class RangeTombstoneFilter implements SeekableCursor {
  /** A jump searches the index and a block, and may have to read that. */
  private static final int STEPS_PER_JUMP = 32;

  private final SeekableCursor entries;
  private final long lastSequence;
  private final List<Deletions> places;
  private final long sequence;
  private final boolean reversed;
  private final byte @Nullable [] endKey;
  private final ObjIntConsumer<Entry> onDead;

  /**
   * Filters a cursor over {@code range} for a reader at {@code sequence}.
   *
   * @param lastSequence no entry that the reader can see is newer
   * @param onDead hears of each hidden entry that is met, with the steps that it has cost
   * @param places this place and the newer ones, newest first, as far as they have range deletions
   */
  RangeTombstoneFilter(
      SeekableCursor entries,
      long lastSequence,
      List<Deletions> places,
      KeyRange range,
      long sequence,
      ObjIntConsumer<Entry> onDead) {
    this.entries = entries;
    this.lastSequence = lastSequence;
    this.places = places;
    this.sequence = sequence;
    this.reversed = range.isReversed();
    this.endKey = reversed ? range.lowerBound() : range.upperBound();
    this.onDead = onDead;
  }

  @Override
  public void seek(byte[] bound) {
    entries.seek(bound);
  }

  @Override
  public @Nullable Entry next() {
    for (Entry entry = entries.next(); entry != null && !isPastEnd(entry); entry = entries.next()) {
      RangeTombstone tombstone = newestOver(entry.key());
      if (tombstone == null || tombstone.sequence() < entry.sequence()) {
        return entry;
      }
      boolean canJump = tombstone.sequence() >= lastSequence;
      onDead.accept(entry, canJump ? STEPS_PER_JUMP : 1);
      if (canJump) {
        entries.seek(farEndOf(tombstone));
      }
    }
    return null;
  }

  /**
   * Follows a deletion through the tables at whose ends it was cut. Each cut is just past a key.
   */
  private byte[] farEndOf(RangeTombstone first) {
    byte[] bound = reversed ? first.start() : first.end();
    while (bound.length > 0 && bound[bound.length - 1] == 0) {
      RangeTombstone next = newestOver(reversed ? Arrays.copyOf(bound, bound.length - 1) : bound);
      if (next == null || next.sequence() != first.sequence()) {
        break;
      }
      bound = reversed ? next.start() : next.end();
    }
    return bound;
  }

  private boolean isPastEnd(Entry entry) {
    return endKey != null && (entry.compareKey(endKey) < 0) == reversed;
  }

  private @Nullable RangeTombstone newestOver(byte[] key) {
    RangeTombstone tombstone = null;
    for (int i = 0; tombstone == null && i < places.size(); i++) {
      tombstone = places.get(i).covering(key, sequence);
    }
    return tombstone;
  }
}
