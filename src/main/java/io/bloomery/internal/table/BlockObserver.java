package io.bloomery.internal.table;

import org.jspecify.annotations.Nullable;

/** Is told where each data block came from, and decides whether it is worth caching. */
public interface BlockObserver {
  /** For compaction, whose reads are neither a user's nor likely to be repeated. */
  BlockObserver NONE =
      new BlockObserver() {
        @Override
        public void fetched(Table table, int block, boolean fromCache) {}

        @Override
        public boolean wantsCached() {
          return false;
        }
      };

  void fetched(Table table, int block, boolean fromCache);

  /** Asked once for each block that was read from its file. */
  default boolean wantsCached() {
    return true;
  }

  /** Returns an array that a block may be read into and stay in, or null if it needs a new one. */
  default byte @Nullable [] lendBuffer() {
    return null;
  }
}
