package io.bloomery.internal.entry;

import org.jspecify.annotations.Nullable;

/** The range deletions of one place: a memtable, a table, a run or a whole tree. */
public interface Deletions {
  /** Returns the newest tombstone over {@code key} that is not after {@code sequence}, or null. */
  @Nullable RangeTombstone covering(byte[] key, long sequence);

  boolean hasRangeDeletions();
}
