package io.bloomery.internal.write;

import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.tree.SortedRun;
import io.bloomery.internal.tree.View;

/**
 * Shares out the disk's free space, so that the log never finds the disk full. A failed write of
 * the log would end all writes, and a user could then not even delete.
 *
 * <p>Puts and ordinary merges leave a reserve: enough to flush the memtables, and then to shrink
 * the largest table. Deletes and shrinking may use the reserve. Safe for many threads.
 */
public final class Room {
  private static final long MIN_MARGIN_BYTES = 4 << 10;
  private static final long USUAL_MARGIN_BYTES = 1 << 20;

  private final StoreFolder folder;
  private final Catalog catalog;
  private volatile boolean wasShort;

  public Room(StoreFolder folder, Catalog catalog) {
    this.folder = folder;
    this.catalog = catalog;
  }

  long freeBytes() {
    return folder.disk().freeBytes(folder.path());
  }

  /**
   * Returns the free bytes beyond the reserve, which is negative when the disk is short of room.
   */
  long spareBytes() {
    View view = catalog.lastView();
    long largestTable = view.tree().tables().stream().mapToLong(Table::fileBytes).max().orElse(0);
    long spare = freeBytes() - Math.max(view.memtableBytes(), largestTable) - margin(view);
    wasShort = spare < margin(view);
    return spare;
  }

  /**
   * Returns whether the disk was at or near its reserve when it was last asked. This does no I/O.
   */
  boolean wasShort() {
    return wasShort;
  }

  /** Returns the free bytes that the next flush does not need. */
  long bytesAfterFlush() {
    return freeBytes() - catalog.lastView().memtableBytes() - MIN_MARGIN_BYTES;
  }

  /** Returns how much more a merge that is under way may write before it must stop. */
  long bytesLeftForMerging() {
    return bytesAfterFlush() - margin(catalog.lastView());
  }

  /** Room for manifests, and for enough deletions to make shrinking a table worth it. */
  private static long margin(View view) {
    long storeBytes =
        view.memtableBytes() + view.tree().runs().stream().mapToLong(SortedRun::fileBytes).sum();
    return MIN_MARGIN_BYTES
        + Math.max(Math.min(USUAL_MARGIN_BYTES, storeBytes / 32), storeBytes / 256);
  }

  StoreException lacking(String forWhat) {
    return new StoreException(
        "the disk of "
            + folder.path()
            + " has no space left "
            + forWhat
            + ", with "
            + freeBytes()
            + " bytes free; free some space, or delete rows");
  }
}
