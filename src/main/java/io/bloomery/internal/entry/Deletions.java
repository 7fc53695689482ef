package io.bloomery.internal.entry;

import org.jspecify.annotations.Nullable;

/** The range deletions of one place: a memtable, a table, a run or a whole tree. */
public interface Deletions {
  /** Returns the newest span over {@code key} that is not after {@code sequence}, or null. */
  @Nullable Span covering(byte[] key, long sequence);
}
