package io.bloomery.internal.compaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.version.Retention;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the entries that some reader can still see, and drops the rest. There are three rules:
 *
 * <ol>
 *   <li>A version goes if a newer one hides it from every reader that could see it.
 *   <li>A value that has expired for every reader becomes a deletion, because it still hides the
 *       versions before it.
 *   <li>A deletion goes once it has nothing to hide: the next version that is kept is itself a
 *       deletion, or there is none and the filters of the older runs rule the key out. Dropping it
 *       sooner would bring the key back.
 * </ol>
 */
public final class PruningCursor implements EntryCursor {
  private final EntryCursor entries;
  private final Retention retention;
  private final Predicate<byte[]> olderRunsMayHold;
  private final Entry previous = new Entry();
  private int previousSnapshotsBefore = -1;

  /** The entry after a deletion, which had to be read to judge it. */
  private @Nullable Entry ahead;

  private boolean hasReadAhead;
  private final Entry dead = new Entry();

  /** Prunes {@code entries}, which run forward. {@code olderRunsMayHold} is asked about a key. */
  public PruningCursor(
      EntryCursor entries, Retention retention, Predicate<byte[]> olderRunsMayHold) {
    this.entries = entries;
    this.retention = retention;
    this.olderRunsMayHold = olderRunsMayHold;
  }

  @Override
  public @Nullable Entry next() {
    Entry entry = hasReadAhead ? ahead : nextVisible();
    hasReadAhead = false;
    ahead = null;
    while (entry != null && !isLive(entry)) {
      dead.moveToKeyOf(entry);
      entry = nextVisible();
      boolean hidesValue =
          (entry != null && entry.compareKey(dead) == 0)
              ? isLive(entry)
              : olderRunsMayHold.test(dead.key());
      if (hidesValue) {
        ahead = entry;
        hasReadAhead = true;
        return dead.isDeletion() ? dead : dead.asDeletion();
      }
    }
    return entry;
  }

  /** Applies the first rule. */
  private @Nullable Entry nextVisible() {
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      int snapshotsBefore = retention.snapshotsBefore(entry.sequence());
      if (snapshotsBefore != previousSnapshotsBefore || entry.compareKey(previous) != 0) {
        previous.moveToKeyOf(entry);
        previousSnapshotsBefore = snapshotsBefore;
        return entry;
      }
    }
    return null;
  }

  private boolean isLive(Entry entry) {
    return entry.isLiveAt(retention.expiryHorizon());
  }
}
