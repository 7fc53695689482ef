package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Unpacker;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Searches a data block, which is a plain byte array so that the cache holds nothing else.
 *
 * <pre>
 * count | a fingerprint for each entry | an offset for each entry | the entries
 * </pre>
 *
 * <p>A fingerprint is one byte of the key's hash. A get runs along the fingerprints and opens only
 * the entries that match, so it touches two places in memory where a binary search would touch six.
 *
 * <p>An entry may leave out the start of its key, and name an earlier entry, its base, that has
 * those bytes. A base's key is whole, so any entry can be read in one hop and in either direction.
 */
public final class DataBlock {
  static final int COUNT_BYTES = 2;
  static final int OFFSET_BYTES = 2;
  static final int BYTES_PER_SLOT = 1 + OFFSET_BYTES;

  /** Added to the offset of an entry that has a base. */
  static final int HAS_BASE = 1 << 15;

  private DataBlock() {}

  public static byte fingerprint(long hash) {
    return (byte) hash;
  }

  /** Checks, once for each block read, that the other methods will stay inside it. */
  static void checkLayout(byte[] block, int size) {
    require(size > COUNT_BYTES + BlockType.TRAILER_BYTES, "a data block is too short");
    int count = count(block);
    require(
        count > 0 && COUNT_BYTES + count * BYTES_PER_SLOT < contentsEnd(size),
        "a data block's count does not fit it");
  }

  public static int count(byte[] block) {
    return Bytes.getUnsignedShort(block, 0);
  }

  /** Returns every entry of a block that fills its array. */
  public static List<Entry> entries(byte[] block, Unpacker unpacker) {
    return IntStream.range(0, count(block))
        .mapToObj(i -> entryAt(block, block.length, unpacker, i, new Entry()))
        .toList();
  }

  public static byte fingerprintAt(byte[] block, int index) {
    return block[COUNT_BYTES + index];
  }

  /** Moves {@code window} onto an entry of the block that is the first {@code size} bytes. */
  static Entry entryAt(byte[] block, int size, Unpacker unpacker, int index, Entry window) {
    int offset = offsetAt(block, index);
    if (offset < HAS_BASE) {
      window.decode(block, offset, contentsEnd(size), unpacker);
    } else {
      decodeWithBase(block, size, unpacker, index, window);
    }
    return window;
  }

  private static void decodeWithBase(
      byte[] block, int size, Unpacker unpacker, int index, Entry window) {
    ByteReader in = new ByteReader(block, offsetAt(block, index) - HAS_BASE, contentsEnd(size));
    int base = index - in.readByte();
    require(base >= 0 && offsetAt(block, base) < HAS_BASE, "an entry's base has no whole key");
    ByteReader baseKey = new ByteReader(block, offsetAt(block, base), contentsEnd(size));
    int shared = in.readVarint(baseKey.readVarint(Limits.MAX_KEY_BYTES));
    window
        .decode(block, in.position(), contentsEnd(size), unpacker)
        .prependToKey(block, baseKey.skip(shared), shared);
  }

  private static int offsetAt(byte[] block, int index) {
    return Bytes.getUnsignedShort(block, COUNT_BYTES + count(block) + OFFSET_BYTES * index);
  }

  private static int contentsEnd(int size) {
    return size - BlockType.TRAILER_BYTES;
  }

  /** Returns the newest entry for {@code key} that is not after {@code sequence}, or null. */
  static @Nullable Entry find(
      byte[] block, int size, Unpacker unpacker, byte[] key, long hash, long sequence) {
    byte wanted = fingerprint(hash);
    for (int i = 0, count = count(block); i < count; i++) {
      if (fingerprintAt(block, i) == wanted) {
        Entry entry = entryAt(block, size, unpacker, i, new Entry());
        if (entry.sequence() <= sequence && entry.compareKey(key) == 0) {
          return entry;
        }
      }
    }
    return null;
  }

  /** Returns whether the last entry has {@code key}, whose older versions may then follow. */
  static boolean endsWith(byte[] block, int size, byte[] key, long hash) {
    int last = count(block) - 1;
    return fingerprintAt(block, last) == fingerprint(hash)
        && entryAt(block, size, Unpacker.NONE, last, new Entry()).compareKey(key) == 0;
  }

  /** Returns the index of the first entry whose key is not before {@code key}, or the count. */
  static int firstAtOrAfter(byte[] block, int size, byte[] key, Entry window) {
    int low = 0;
    int high = count(block);
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (entryAt(block, size, Unpacker.NONE, middle, window).compareKey(key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
