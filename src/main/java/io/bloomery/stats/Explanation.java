package io.bloomery.stats;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One get, as data: every place that it asked, in order, and what each answered.
 *
 * <p>Immutable, and safe to share between threads. Arrays belong to the caller. Not for users to
 * implement, nor are the nested interfaces.
 */
public interface Explanation {
  /** Returns what the get returned: the value, or null if the key is absent. */
  byte @Nullable [] value();

  /**
   * Returns a step for each memtable and then for each sorted run, newest first. The list ends at
   * the step that found an entry for the key, because a get looks no further.
   */
  List<Step> steps();

  /** What one memtable or table answered. Later versions may add outcomes. */
  enum Outcome {
    /** The memtable is empty, or no table of the run has a key range that covers the key. */
    OUT_OF_RANGE,
    /** The filter said "certainly not here", and nothing was searched. */
    REJECTED_BY_FILTER,
    /** The filter is absent or bypassed, and the search found nothing. */
    NO_FILTER,
    /** The filter said "maybe", and the search found nothing. */
    FALSE_POSITIVE,
    /** The key's value is here. */
    FOUND,
    /** A deletion of the key, or of a range around it, hides all older entries. */
    DELETED,
    /** The key's newest entry has expired, and hides all older ones. */
    EXPIRED
  }

  /** The visit to one memtable or one sorted run. */
  interface Step {
    /**
     * Returns the table that was asked, or null for a memtable. When the key is out of a run's
     * range, this is the run's first table after the key, or else its last.
     */
    @Nullable TableStats table();

    /** Returns the answer. */
    Outcome outcome();

    /**
     * Returns the data blocks that were searched: none or one, unless a key's versions span two.
     */
    List<Block> blocks();
  }

  /** A data block that a step searched. */
  interface Block {
    /** Returns where the block starts in the table's file. */
    long offset();

    /** Returns the block's size in the file. */
    int size();

    /** Returns true if the block came from the block cache, and false if it was read. */
    boolean fromCache();
  }
}
