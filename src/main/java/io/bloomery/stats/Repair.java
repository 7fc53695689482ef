package io.bloomery.stats;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a repair saved, and what it could not. Every key outside the {@link #losses} has exactly the
 * value that it had in the original.
 *
 * <p>Immutable, and safe to share between threads. Arrays belong to the caller. Not for users to
 * implement, nor is the nested interface.
 */
public interface Repair {
  /** Returns the number of keys in the new store. */
  long keys();

  /** Returns the ranges in which writes were lost. They may overlap. */
  List<Loss> losses();

  /**
   * A range of keys in which writes were lost. A key in it may be missing from the new store, may
   * have a stale value, or may be back after it was deleted.
   */
  interface Loss {
    /** Returns the first key that may be affected. It is empty if that is unknown. */
    byte[] smallestKey();

    /** Returns the last key that may be affected, or null if that is unknown. */
    byte @Nullable [] largestKey();

    /**
     * Returns why: which file could not be read, where and for what reason, or which did not fit
     * the manifest.
     */
    String cause();
  }
}
