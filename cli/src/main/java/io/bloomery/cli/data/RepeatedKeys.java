package io.bloomery.cli.data;

import io.bloomery.internal.filter.KeyHash;

/**
 * Counts the rows whose key an earlier row had, in a few megabytes.
 *
 * <p>It keeps the hashes of the keys. When there are too many, it keeps only every second hash,
 * then every fourth, and so on, and a repeat among those stands for as many. The idea is Wegman's
 * adaptive sampling, as analysed by Flajolet in 1990.
 */
final class RepeatedKeys {
  private static final int MAX_SLOTS = 1 << 20;

  /** The sample gives the number of keys to about 0.2%, so a gap of this share is no chance. */
  private static final double SURE_SHARE = 0.01;

  /** An open-addressed set that is at most half full, where 0 is an empty slot. */
  private long[] hashes = new long[1 << 10];

  private int size;

  /** Only hashes that start with so many zeros are kept. */
  private int level;

  private long rows;
  private long repeats;

  void add(byte[] key) {
    rows++;
    long hash = KeyHash.of(key) | 1;
    if (Long.numberOfLeadingZeros(hash) < level) {
      return;
    }
    if (!insert(hash)) {
      repeats += 1L << level;
    } else if (size > hashes.length / 2) {
      makeRoom();
    }
  }

  private boolean insert(long hash) {
    int mask = hashes.length - 1;
    int slot = (int) (hash >>> 1) & mask;
    for (; hashes[slot] != 0; slot = (slot + 1) & mask) {
      if (hashes[slot] == hash) {
        return false;
      }
    }
    hashes[slot] = hash;
    size++;
    return true;
  }

  private void makeRoom() {
    long[] old = hashes;
    level += old.length == MAX_SLOTS ? 1 : 0;
    hashes = new long[Math.min(MAX_SLOTS, 2 * old.length)];
    size = 0;
    for (long hash : old) {
      if (hash != 0 && Long.numberOfLeadingZeros(hash) >= level) {
        insert(hash);
      }
    }
  }

  boolean isEstimate() {
    return level > 0;
  }

  /**
   * The sample may miss one key that repeats without end. That shows as far fewer keys than rows.
   */
  long count() {
    long missing = rows - ((long) size << level);
    return missing > SURE_SHARE * rows ? missing : repeats;
  }
}
