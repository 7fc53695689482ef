package io.bloomery.internal.memtable;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import java.util.Arrays;

/** A place in the order of entries, which a search looks for. For one thread. */
final class Target {
  private final Arena arena;
  private final byte[] data;
  private final int from;
  private final int to;
  private final long sequence;

  Target(Arena arena, byte[] key, long sequence) {
    this(arena, key, 0, key.length, sequence);
  }

  Target(Arena arena, Entry entry) {
    this(
        arena,
        entry.keyArray(),
        entry.keyStart(),
        entry.keyStart() + entry.keyLength(),
        entry.sequence());
  }

  private Target(Arena arena, byte[] data, int from, int to, long sequence) {
    this.arena = arena;
    this.data = data;
    this.from = from;
    this.to = to;
    this.sequence = sequence;
  }

  /** Returns the place of the entry that is stored at {@code address}. */
  static Target at(Arena arena, long address) {
    return new Target(arena, arena.load(address, new Entry()));
  }

  /**
   * Returns the eight bytes that follow a prefix, with the top bit flipped. Of two keys with that
   * prefix, the one with the smaller head comes first. Equal heads decide nothing.
   */
  long headAfter(int prefixLength) {
    return Bytes.head(data, from + prefixLength, to) ^ Long.MIN_VALUE;
  }

  /** Returns how many bytes the two keys have in common at their start. */
  int sharedLength(Target other) {
    int mismatch = Arrays.mismatch(data, from, to, other.data, other.from, other.to);
    return mismatch < 0 ? to - from : mismatch;
  }

  byte[] prefix(int length) {
    return Arrays.copyOfRange(data, from, from + length);
  }

  /** Returns 0 if the key starts with {@code prefix}, and otherwise their order. */
  int compareWithPrefix(byte[] prefix) {
    return Bytes.compare(data, from, Math.min(to, from + prefix.length), prefix, 0, prefix.length);
  }

  /** Returns whether the entry at {@code address} comes before this place. */
  boolean isAfter(long address) {
    int order = arena.compareKey(address, data, from, to);
    return order != 0 ? order < 0 : arena.load(address, new Entry()).sequence() > sequence;
  }

  /** Starts to fetch what {@link #isAfter} will read. */
  int touch(long address) {
    return arena.touchKey(address);
  }
}
