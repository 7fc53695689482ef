package io.bloomery.internal.compaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.version.Retention;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the entries of one table, less those that a newer run hides from every reader that
 * could see them. The newer runs are only read, and stay as they are.
 */
final class ShadowedVersionFilter implements EntryCursor {
  private final EntryCursor entries;
  private final EntryCursor newer;
  private final Retention retention;

  /**
   * The oldest version, in the newer runs, of the last key that they have up to the current one.
   */
  private final Entry hider = new Entry();

  private boolean hasHider;
  private @Nullable Entry ahead;

  ShadowedVersionFilter(EntryCursor entries, EntryCursor newer, Retention retention) {
    this.entries = entries;
    this.newer = newer;
    this.retention = retention;
    this.ahead = newer.next();
  }

  @Override
  public @Nullable Entry next() {
    Entry entry = entries.next();
    while (entry != null && isHidden(entry)) {
      entry = entries.next();
    }
    return entry;
  }

  private boolean isHidden(Entry entry) {
    for (; ahead != null && ahead.compareKey(entry) <= 0; ahead = newer.next()) {
      hider.moveToKeyOf(ahead);
      hasHider = true;
    }
    return hasHider
        && hider.compareKey(entry) == 0
        && retention.snapshotsBefore(hider.sequence())
            == retention.snapshotsBefore(entry.sequence());
  }
}
