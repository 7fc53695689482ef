package io.bloomery.internal.transaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one transaction has read from the store: keys, present or not, and ranges. */
final class ReadSet {
  private static final int MAX_READS = 1_000_000;
  private static final long MAX_BYTES = 64 << 20;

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

  void add(byte[] key) {
    if (!keys.contains(key)) {
      requireRoom(1, key.length);
      keys.add(key.clone());
      bytes += key.length;
    }
  }

  /** Adds an empty range. */
  Stretch newStretch() {
    requireRoom(1, 0);
    Stretch stretch = new Stretch();
    stretches.add(stretch);
    return stretch;
  }

  void resize(Stretch stretch, byte[] from, byte @Nullable [] until) {
    int growth = bytesOf(from, until) - bytesOf(stretch.from, stretch.until);
    requireRoom(0, growth);
    bytes += growth;
    stretch.from = from;
    stretch.until = until;
  }

  private static int bytesOf(byte[] from, byte @Nullable [] until) {
    return from.length + (until == null ? 0 : until.length);
  }

  private void requireRoom(int reads, int moreBytes) {
    if (keys.size() + stretches.size() + reads > MAX_READS || bytes + moreBytes > MAX_BYTES) {
      throw new IllegalArgumentException(
          "a transaction may read at most "
              + MAX_READS
              + " different keys and ranges, of "
              + MAX_BYTES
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
