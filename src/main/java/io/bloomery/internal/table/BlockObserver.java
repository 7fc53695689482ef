package io.bloomery.internal.table;

import io.bloomery.internal.entry.Entry;
import org.jspecify.annotations.Nullable;

/** Is told where each data block came from, and decides whether it is worth caching. */
public interface BlockObserver {
  /** For the store's own reads, which are not likely to be repeated. */
  BlockObserver NONE = new Unobserved(false);

  /** As above, for a cursor that will read all that lies ahead of it. */
  BlockObserver MERGE = new Unobserved(true);

  /** Counts nothing, and caches nothing. */
  final class Unobserved implements BlockObserver {
    private final boolean readsAhead;

    private Unobserved(boolean readsAhead) {
      this.readsAhead = readsAhead;
    }

    @Override
    public boolean readsAhead() {
      return readsAhead;
    }

    @Override
    public void fetched(Table table, int block, boolean fromCache) {}

    @Override
    public boolean wantsCached() {
      return false;
    }
  }

  void fetched(Table table, int block, boolean fromCache);

  /**
   * Hears what a table gave first, when a cursor over a run began it at the near end of a range.
   */
  default void began(Table table, @Nullable Entry first) {}

  /** Asked once for each block that was read from its file. */
  default boolean wantsCached() {
    return true;
  }

  /** Returns whether a cursor should read several blocks at a time, and pass the cache by. */
  default boolean readsAhead() {
    return false;
  }

  /** Returns an array that a block may be read into and stay in, or null if it needs a new one. */
  default byte @Nullable [] lendBuffer() {
    return null;
  }
}
