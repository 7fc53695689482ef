package io.bloomery.internal.memtable;

import io.bloomery.internal.entry.Entry;
import java.util.Arrays;

/**
 * The memory of one skip list: entries in large byte arrays, and nodes in large long arrays. The
 * collector sees a few hundred arrays instead of an object for each entry and node. The arrays
 * start small, so that a store with few rows takes little memory.
 *
 * <p>An address holds an array's number in its high half and a position in its low half. One thread
 * allocates; any thread may use an address that was published to it.
 */
final class Arena {
  private static final int MIN_ARRAY_BYTES = 256;
  private static final int MAX_CHUNK_BYTES = 32 << 10;
  private static final int MAX_PAGE_BYTES = 8 << 10;

  /** A new array adds one byte in this many to the arena, within the limits above. */
  private static final int GROWTH_ONE_IN = 32;

  private long heapBytes;

  private volatile byte[][] chunks = new byte[8][];
  private int chunkCount;
  private int openChunk;
  private int usedBytes;
  private int leftBytes;

  private volatile long[][] pages = new long[8][];
  private int pageCount;

  /** The next free address for cold words, and for hot ones. */
  private final long[] free = new long[2];

  private final int[] leftWords = new int[2];

  /** Copies in an entry that has its whole key, and returns their address. */
  long store(Entry entry) {
    int length = entry.end() - entry.start();
    int chunkBytes = nextArrayBytes(MAX_CHUNK_BYTES);
    long address;
    if (length > chunkBytes / 8) {
      // An array of its own, so that the rest of the open chunk is not wasted.
      address = address(addChunk(length), 0);
    } else {
      if (length > leftBytes) {
        openChunk = addChunk(chunkBytes);
        usedBytes = 0;
        leftBytes = chunkBytes;
      }
      address = address(openChunk, usedBytes);
      usedBytes += length;
      leftBytes -= length;
    }
    System.arraycopy(entry.array(), entry.start(), chunk(address), position(address), length);
    return address;
  }

  /** Moves {@code window} onto the entry stored at {@code address}. */
  Entry load(long address, Entry window) {
    byte[] chunk = chunk(address);
    return window.decode(chunk, position(address), chunk.length);
  }

  /**
   * Returns the address of {@code count} zeroed words, in a page of hot or of cold ones. The first
   * address given out is 0.
   */
  long allocateWords(int count, boolean isHot) {
    int kind = isHot ? 1 : 0;
    if (count > leftWords[kind]) {
      int words = nextArrayBytes(MAX_PAGE_BYTES) / Long.BYTES;
      long[][] all = pageCount < pages.length ? pages : Arrays.copyOf(pages, pageCount * 2);
      all[pageCount] = new long[words];
      pages = all;
      heapBytes += (long) words * Long.BYTES;
      leftWords[kind] = words;
      free[kind] = address(pageCount++, 0);
    }
    leftWords[kind] -= count;
    free[kind] += count;
    return free[kind] - count;
  }

  private int nextArrayBytes(int max) {
    return (int) Math.max(MIN_ARRAY_BYTES, Math.min(max, heapBytes / GROWTH_ONE_IN));
  }

  long heapBytes() {
    return heapBytes;
  }

  long[] page(long address) {
    return pages[(int) (address >>> 32)];
  }

  static int position(long address) {
    return (int) address;
  }

  private byte[] chunk(long address) {
    return chunks[(int) (address >>> 32)];
  }

  private int addChunk(int length) {
    byte[][] all = chunkCount < chunks.length ? chunks : Arrays.copyOf(chunks, chunkCount * 2);
    all[chunkCount] = new byte[length];
    chunks = all;
    heapBytes += length;
    return chunkCount++;
  }

  private static long address(int array, int position) {
    return ((long) array << 32) | position;
  }
}
