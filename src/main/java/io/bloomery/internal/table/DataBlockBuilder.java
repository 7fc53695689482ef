package io.bloomery.internal.table;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;

/**
 * Collects the entries of one {@link DataBlock}, and chooses their bases.
 *
 * <p>As keys move away from their base, they share less with it than with their neighbour. Once
 * those lost bytes add up to what a whole key would cost, the next entry becomes the base.
 */
final class DataBlockBuilder {
  /** Sharing less would not repay its two bytes and the work of putting the key together. */
  private static final int MIN_SHARED_BYTES = 5;

  private static final int MAX_BASE_DISTANCE = 255;

  /** Offsets have 15 bits. */
  private static final int MAX_BLOCK_BYTES = DataBlock.HAS_BASE;

  /**
   * Long keys get a block of this many times their length, or the index would be as large as the
   * data.
   */
  private static final int KEYS_PER_BLOCK = 4;

  private static final int LONG_KEY_BYTES = TableOutput.PAGE_BYTES / KEYS_PER_BLOCK;

  private final ByteWriter entries = new ByteWriter(TableOutput.PAGE_BYTES);
  private final ByteWriter fingerprints = new ByteWriter(256);
  private final ByteWriter starts = new ByteWriter(512);
  private int count;
  private int firstKeyLength;

  /** What packing has taken off the values. */
  private int savedBytes;

  private int base;
  private int sharedWithBase;
  private int lostBytes;

  boolean isEmpty() {
    return count == 0;
  }

  /**
   * Returns whether the block, with its trailer, stays within {@code room}. One entry always fits.
   */
  boolean hasRoomFor(Entry entry, int sharedWithLast, int room) {
    int shared = bytesToShare(sharedWithLast);
    int added =
        DataBlock.BYTES_PER_SLOT
            + entry.storedLength()
            + (shared == 0 ? 0 : 1 + ByteWriter.varintBytes(shared) - shared);
    int limit =
        firstKeyLength > LONG_KEY_BYTES
            ? Math.min(MAX_BLOCK_BYTES, KEYS_PER_BLOCK * firstKeyLength)
            : room;
    return count == 0 || (size() + added + BlockType.TRAILER_BYTES <= limit && !isHalf(limit));
  }

  /**
   * A hit copies and checks its whole block. So packed entries that would fill a page on their own
   * take only half of one, and leave the rest to the next block.
   */
  private boolean isHalf(int room) {
    return size() + savedBytes >= TableOutput.PAGE_BYTES
        && size() >= TableOutput.PAGE_BYTES / 2
        && room - size() >= TableOutput.PAGE_BYTES / 4
        && firstKeyLength <= LONG_KEY_BYTES;
  }

  /**
   * Keys are sorted, so one shares with the base the least that any two neighbours between them do.
   */
  private int bytesToShare(int sharedWithLast) {
    int shared = Math.min(sharedWithBase, sharedWithLast);
    boolean isWorthIt = shared >= MIN_SHARED_BYTES && lostBytes + sharedWithLast - shared < shared;
    return count > 0 && count - base <= MAX_BASE_DISTANCE && isWorthIt ? shared : 0;
  }

  /** Adds all of an entry but its body, which must follow the block's other bytes. */
  void addKey(Entry entry, int sharedWithLast, long hash) {
    int shared = bytesToShare(sharedWithLast);
    fingerprints.writeByte(DataBlock.fingerprint(hash));
    int slot = starts.skip(DataBlock.OFFSET_BYTES);
    Bytes.setShort(starts.array(), slot, entries.size() + (shared == 0 ? 0 : DataBlock.HAS_BASE));
    if (shared == 0) {
      base = count;
      sharedWithBase = entry.keyLength();
      lostBytes = 0;
    } else {
      sharedWithBase = shared;
      lostBytes += sharedWithLast - shared;
      entries.writeByte(count - base);
      entries.writeVarint(shared);
    }
    entries.writeVarint(entry.keyLength() - shared);
    entries.write(
        entry.keyArray(), entry.keyStart() + shared, entry.keyStart() + entry.keyLength());
    if (count++ == 0) {
      firstKeyLength = entry.keyLength();
    }
  }

  void add(Entry entry, int sharedWithLast, long hash) {
    addKey(entry, sharedWithLast, hash);
    entries.write(entry.array(), entry.bodyStart(), entry.end());
    savedBytes += entry.encodedLength() - entry.storedLength();
  }

  int size() {
    return headerBytes() + entries.size();
  }

  private int headerBytes() {
    return DataBlock.COUNT_BYTES + count * DataBlock.BYTES_PER_SLOT;
  }

  /** Appends the block's contents to {@code out}, and starts an empty block. */
  void drainTo(ByteWriter out) {
    out.reserve(size());
    Bytes.setShort(out.array(), out.skip(DataBlock.COUNT_BYTES), count);
    out.write(fingerprints.array(), 0, count);
    for (int slot = 0; slot < starts.size(); slot += DataBlock.OFFSET_BYTES) {
      Bytes.setShort(
          out.array(),
          out.skip(DataBlock.OFFSET_BYTES),
          headerBytes() + Bytes.getUnsignedShort(starts.array(), slot));
    }
    out.write(entries.array(), 0, entries.size());
    entries.truncate(0);
    fingerprints.truncate(0);
    starts.truncate(0);
    count = 0;
    savedBytes = 0;
  }
}
