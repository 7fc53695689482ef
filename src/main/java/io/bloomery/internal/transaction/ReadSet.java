package io.bloomery.internal.transaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one transaction has read from the store: keys, present or not, and ranges. */
final class ReadSet {
  private static final int MAX_READS = 1_000_000;

  /** A range, which grows as its cursor moves. Its arrays must not be changed. */
  static final class Stretch {
    byte[] from = Bytes.EMPTY;

    /** Null if it has no end. */
    byte @Nullable [] until = Bytes.EMPTY;
  }

  private final NavigableSet<byte[]> keys = new TreeSet<>(Bytes::compare);
  private List<Stretch> stretches = new ArrayList<>();
  private long bytes;
  private long firstExpiry = Entry.NEVER;

  /** Returns whether the key is new here. */
  boolean add(byte[] key) {
    if (keys.contains(key)) {
      return false;
    }
    requireRoom(key.length);
    keys.add(key.clone());
    bytes += key.length;
    return true;
  }

  /** Adds all of the keys, or throws and adds none. */
  void addAll(byte[][] all) {
    List<byte[]> added = new ArrayList<>();
    try {
      for (byte[] key : all) {
        if (add(key)) {
          added.add(key);
        }
      }
    } catch (IllegalArgumentException e) {
      added.forEach(this::takeBack);
      throw e;
    }
  }

  /** Removes a key that a refused call has added. */
  void takeBack(byte[] key) {
    keys.remove(key);
    bytes -= key.length;
  }

  /** Adds an empty range, if there is room for one with these bounds. */
  Stretch newStretch(byte[] from, byte @Nullable [] until) {
    requireRoom(bytesOf(from, until));
    Stretch stretch = new Stretch();
    stretches.add(stretch);
    return stretch;
  }

  /**
   * Never refuses, since a cursor's step cannot be taken back. So each open cursor may pass the
   * limit by the key that it is on, and then the next new read is refused.
   */
  void resize(Stretch stretch, byte[] from, byte @Nullable [] until) {
    bytes += bytesOf(from, until) - bytesOf(stretch.from, stretch.until);
    stretch.from = from;
    stretch.until = until;
  }

  private static long bytesOf(byte[] from, byte @Nullable [] until) {
    return (long) from.length + (until == null ? 0 : until.length);
  }

  private void requireRoom(long moreBytes) {
    if (keys.size() + stretches.size() >= MAX_READS || bytes + moreBytes > Limits.MAX_READ_BYTES) {
      throw new IllegalArgumentException(
          "a transaction may read at most "
              + MAX_READS
              + " different keys and ranges, of "
              + Limits.MAX_READ_BYTES
              + " bytes together; scan a range instead, split the work, or read from a snapshot");
    }
  }

  /** Notes a row that was read, since it changes with no write when it expires. */
  void saw(Entry row) {
    firstExpiry = Math.min(firstExpiry, row.expiresAt());
  }

  /** Lets go of everything. Nothing may be added afterwards. */
  void clear() {
    keys.clear();
    stretches = List.of();
  }

  long firstExpiry() {
    return firstExpiry;
  }

  NavigableSet<byte[]> keys() {
    return keys;
  }

  KeyRanges ranges() {
    return new KeyRanges(
        stretches.stream().map(each -> new KeyRanges.Range(each.from, each.until)));
  }

  /** Returns the keys and the ranges together. */
  KeyRanges all() {
    return new KeyRanges(Stream.concat(ranges().stream(), keys.stream().map(KeyRanges.Range::of)));
  }
}
