package io.bloomery.internal.entry;

import io.bloomery.options.KeyRange;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns entries into what a user sees: for each key of a range, the newest version that a moment
 * can see, unless that version is a deletion or has expired.
 *
 * <p>It looks at all the versions of a key before it answers, so it works in either direction.
 */
public final class VisibleCursor implements EntryCursor {
  private final EntryCursor entries;
  private final ReadPoint readPoint;
  private final boolean reversed;
  private final byte @Nullable [] endKey;
  private final Consumer<Entry> onDead;
  private final Entry best = new Entry();
  private @Nullable Entry ahead;
  private boolean started;

  /**
   * {@code entries} must start at the near end of {@code range}, and may run past the far end.
   * {@code onDead} hears of each old version, deletion and expired value that is passed over.
   */
  public VisibleCursor(
      EntryCursor entries, KeyRange range, ReadPoint readPoint, Consumer<Entry> onDead) {
    this.onDead = onDead;
    this.entries = entries;
    this.readPoint = readPoint;
    this.reversed = range.isReversed();
    this.endKey = reversed ? range.lowerBound() : range.upperBound();
  }

  @Override
  public @Nullable Entry next() {
    if (!started) {
      started = true;
      ahead = entries.next();
    }
    while (ahead != null && !isPastEnd(ahead)) {
      chooseVersion(ahead);
      if (isVisible(best)) {
        if (readPoint.isLive(best)) {
          return best;
        }
        onDead.accept(best);
      }
    }
    return null;
  }

  /** Consumes the versions of one key, and leaves the newest visible one, if any, in best. */
  private void chooseVersion(Entry first) {
    best.moveTo(first);
    Entry entry;
    while ((entry = entries.next()) != null && entry.compareKey(best) == 0) {
      if (isVisible(entry) && isVisible(best)) {
        onDead.accept(entry);
      }
      if (isVisible(entry) && (!isVisible(best) || entry.sequence() > best.sequence())) {
        best.moveTo(entry);
      }
    }
    ahead = entry;
  }

  private boolean isVisible(Entry entry) {
    return entry.sequence() <= readPoint.sequence();
  }

  private boolean isPastEnd(Entry entry) {
    if (endKey == null) {
      return false;
    }
    return reversed ? entry.compareKey(endKey) < 0 : entry.compareKey(endKey) >= 0;
  }
}
