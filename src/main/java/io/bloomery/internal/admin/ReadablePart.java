package io.bloomery.internal.admin;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.table.TableFile;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The entries that a repair takes from one table, as a first pass over it found them.
 *
 * @param tombstones all its range deletions, since one that is out of date hides only what was
 *     deleted
 * @param blockBytes the largest block, decompressed, which is what a cursor holds in memory
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
record ReadablePart(
    Path file,
    Predicate<Entry> wanted,
    long entries,
    long lastSequence,
    byte[] smallestKey,
    byte[] largestKey,
    long blockBytes,
    List<RangeTombstone> tombstones) {

  /**
   * Reads a table through, and returns null if it has no range deletion and none of its readable
   * entries is wanted.
   */
  static @Nullable ReadablePart of(
      TableFile file,
      boolean mayHaveDeletions,
      Predicate<Entry> wanted,
      TableSalvage.Losses losses) {
    long entries = 0;
    long lastSequence = 0;
    long blockBytes = 0;
    byte[] smallest = Bytes.EMPTY;
    byte[] largest = Bytes.EMPTY;
    TableSalvage all = new TableSalvage(file, mayHaveDeletions, losses);
    for (Entry entry = all.next(); entry != null; entry = all.next()) {
      blockBytes = Math.max(blockBytes, entry.array().length);
      if (wanted.test(entry)) {
        largest = entry.key();
        smallest = entries++ == 0 ? largest : smallest;
        lastSequence = Math.max(lastSequence, entry.sequence());
      }
    }
    lastSequence =
        all.tombstones().stream()
            .mapToLong(RangeTombstone::sequence)
            .reduce(lastSequence, Math::max);
    return entries == 0 && all.tombstones().isEmpty()
        ? null
        : new ReadablePart(
            file.path(),
            wanted,
            entries,
            lastSequence,
            smallest,
            largest,
            blockBytes,
            all.tombstones());
  }

  /** Reads the entries again. The losses are known, so any further one is an error. */
  EntryCursor cursor(TableFile opened) {
    EntryCursor all = new TableSalvage(opened, false, (smallest, largest, cause) -> {});
    return new EntryCursor() {
      private long seen;

      @Override
      public @Nullable Entry next() {
        Entry entry = all.next();
        while (entry != null && !wanted.test(entry)) {
          entry = all.next();
        }
        if (entry != null) {
          seen++;
        } else if (seen < entries) {
          throw new StoreException("cannot read " + file + " as far as a moment ago; try again");
        }
        return entry;
      }
    };
  }
}
