package io.bloomery.internal.range;

import io.bloomery.internal.base.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A filter for ranges of any width and keys of any shape: a trie of the keys, with most of it left
 * out. The trie comes from SuRF (Zhang and others, 2018), and coding the keys first from HOPE
 * (Zhang and others, 2020).
 *
 * <p><b>Why not hashes.</b> A Bloom filter hashes each key, which destroys their order. It can be
 * asked about one key, but a range holds endlessly many. A range filter must keep enough of the
 * order to see that nothing lies between two bounds.
 *
 * <p><b>A trie with short edges.</b> Write the keys as bits, and put them in a binary trie, with a
 * fork only where two keys part. A range is empty if no path runs between its two bounds. The whole
 * trie is as large as the keys, so each edge keeps only its first few bits, a sample. The rest is
 * blind, and a search that needs it says "maybe". But a range that comes to a leaf by chance gets
 * past a sample of s bits only once in 2^s. See {@link TrieSearch}.
 *
 * <p><b>Bits that say something.</b> After {@code tenant/17/o} comes {@code rders/2026-}, and a
 * sample of that would reject nothing. So a {@link KeyCode} first compresses the keys, and keeps
 * their order. A byte that is certain takes no bits, and the sample reaches the date. A bound with
 * a byte that no key has in that place is often rejected by the code alone.
 *
 * <p><b>Jumps.</b> In a key of a random id and a time, the sample is spent on the id. It rejects an
 * unknown user, but not a known user's empty minute. So the builder looks for a later {@link
 * Field}, and an edge that reaches it jumps there, and takes a second sample.
 *
 * <p><b>Groups.</b> A trie holds up to 256 keys, and a search of whole bounds picks the trie. That
 * bounds its depth, and the start that its keys share need not be coded. Each trie takes the
 * longest samples that fit its share of the memory. See {@link Segment}.
 *
 * <p><b>What it cannot do.</b> A range that parts from a stored key only in a blind stretch passes.
 * No filter of a few bits a key can reject all that lies right beside a key.
 *
 * <p>Immutable.
 */
public final class RangeFilter {
  /** The filter knows only this start of a longer key. */
  static final int MAX_KEY_BYTES = 512;

  private static final int MAX_BITS_PER_KEY = 23;

  /** With less, the shape of the tries alone would not fit, and no key need be read to know. */
  private static final int MIN_BITS_PER_KEY = 6;

  /** A small table may take this much, since a code and the objects have a size of their own. */
  private static final int MIN_BYTES = 4096;

  /** These bound the keys that a build holds at a time. */
  private static final int SEGMENT_KEYS = 1 << 16;

  private static final int SEGMENT_KEY_BYTES = 8 << 20;

  private final Segment[] segments;
  private final long memoryBytes;

  private RangeFilter(List<Segment> segments) {
    this.segments = segments.toArray(Segment[]::new);
    this.memoryBytes = segments.stream().mapToLong(Segment::memoryBytes).sum();
  }

  /** Returns the most memory that the filter of so many keys takes. */
  public static long maxBytes(long keys) {
    return Math.max(MIN_BYTES, keys * MAX_BITS_PER_KEY / Byte.SIZE);
  }

  /**
   * Builds the filter of keys that come in order, and may repeat. Returns null if it would take
   * over {@code maxBytes}.
   *
   * @param count about how many different keys will come
   */
  public static @Nullable RangeFilter build(Iterator<byte[]> keys, long count, long maxBytes) {
    if (Byte.SIZE * maxBytes <= MIN_BITS_PER_KEY * count) {
      return null;
    }
    List<Segment> segments = new ArrayList<>();
    long keysLeft = count;
    long bytesLeft = maxBytes;
    while (keys.hasNext()) {
      long segmentsLeft = Math.max(1, (keysLeft + SEGMENT_KEYS - 1) / SEGMENT_KEYS);
      KeyList part = take(keys, segmentsLeft == 1 ? SEGMENT_KEYS : keysLeft / segmentsLeft);
      Segment segment =
          Segment.build(
              part,
              keys.hasNext()
                  ? bytesLeft * part.size() / Math.max(keysLeft, part.size())
                  : bytesLeft);
      if (segment == null) {
        return null;
      }
      segments.add(segment);
      keysLeft -= part.size();
      bytesLeft -= segment.memoryBytes();
    }
    return new RangeFilter(segments);
  }

  private static KeyList take(Iterator<byte[]> keys, long count) {
    List<byte[]> taken = new ArrayList<>();
    long bytes = 0;
    while (taken.size() < count && bytes < SEGMENT_KEY_BYTES && keys.hasNext()) {
      byte[] key = cut(keys.next());
      if (taken.isEmpty() || !Arrays.equals(key, taken.get(taken.size() - 1))) {
        taken.add(key);
        bytes += key.length;
      }
    }
    return new KeyList(taken);
  }

  private static byte[] cut(byte[] key) {
    return key.length > MAX_KEY_BYTES ? Arrays.copyOf(key, MAX_KEY_BYTES) : key;
  }

  /** Returns false only if no key lies from {@code from} up to, but without, {@code until}. */
  public boolean mayHoldKey(byte[] from, byte[] until) {
    byte[] low = cut(from);
    // A key before the bound may equal it once both are cut.
    byte[] high = until.length > MAX_KEY_BYTES ? Bytes.successor(cut(until)) : until;
    for (int i = firstEndingAfter(low); i < segments.length; i++) {
      if (segments[i].mayHoldKey(low, high)) {
        return true;
      }
      if (i + 1 == segments.length || segments[i].endsAfter(high)) {
        break;
      }
    }
    return false;
  }

  private int firstEndingAfter(byte[] key) {
    int low = 0;
    int high = segments.length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (segments[middle].endsAfter(key)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  public long memoryBytes() {
    return memoryBytes;
  }
}
