package io.bloomery.stats;

import java.util.Optional;

/**
 * One table's figures at one moment. Observed figures run from when the table was opened.
 *
 * <p>Immutable, and safe to share between threads. Arrays belong to the caller. Not for users to
 * implement.
 */
public interface TableStats {
  /** Returns the name of the table's file in the store's folder. */
  String fileName();

  /** Returns the level, from 0 for newer runs to 6 for the oldest once a merge has reached it. */
  int level();

  /** Returns the position of the table's sorted run in the order of a lookup, from 0. */
  int run();

  /** Returns the first key that the table has, or deletes as part of a range. */
  byte[] smallestKey();

  /** Returns the last key that the table has, or the end of its last range deletion. */
  byte[] largestKey();

  /** Returns the size of the file. */
  long fileBytes();

  /** Returns the number of data blocks. */
  long blocks();

  /** Returns the number of entries, with deletions and the older versions that snapshots need. */
  long entries();

  /** Returns the number of distinct keys, with those that are deleted. */
  long keys();

  /** Returns the number of keys whose newest entry here is a deletion. */
  long deletions();

  /** Returns the kind of the filter. */
  FilterKind filterKind();

  /** Returns the length of the prefixes in the filter, or 0 if it has none of a fixed length. */
  int prefixLength();

  /** Returns the byte that ends the prefixes in the filter, or empty if they are not cut by one. */
  Optional<Byte> prefixDelimiter();

  /** Returns how many delimiters of a key end a prefix in the filter, or 0. */
  int prefixDepth();

  /** Returns the number of range deletions, with each piece of a cut one counted. */
  long rangeDeletions();

  /** Returns the bytes of the table's filters in memory, with {@link #rangeFilterBytes}. */
  long filterBytes();

  /** Returns the bytes of the range filter, or 0 if scans have not earned the table one. */
  long rangeFilterBytes();

  /**
   * Returns the Bloom or Ribbon filter's bits in memory, divided by the keys and prefixes that it
   * holds.
   */
  double bitsPerKey();

  /** Returns the share of missing keys that the filter should let through; 1 with no filter. */
  double predictedFalsePositiveRate();

  /**
   * Returns about how many lookups asked the filter. Rejections are sampled, one lookup in 64, to
   * keep them cheap; {@link Stats#filterChecks} is exact.
   */
  long observedChecks();

  /** Returns how many lookups the filter let through for a key that the table did not have. */
  long observedFalsePositives();
}
