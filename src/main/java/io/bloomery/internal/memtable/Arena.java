package io.bloomery.internal.memtable;

import io.bloomery.internal.entry.Entry;
import java.util.Arrays;

/**
 * The memory of one skip list: entries in large byte arrays, and nodes in large long arrays. The
 * collector sees a few hundred arrays instead of an object for each entry and node.
 *
 * <p>An address holds an array's number in its high half and a position in its low half. One thread
 * allocates; any thread may use an address that was published to it.
 */
final class Arena {
  private static final int CHUNK_BYTES = 32 << 10;
  private static final int PAGE_WORDS = 1 << 10;

  private volatile byte[][] chunks = new byte[8][];
  private int chunkCount;
  private int openChunk;
  private int usedBytes = CHUNK_BYTES;

  private volatile long[][] pages = new long[8][];
  private int pageCount;

  /** The next free address for cold words, and for hot ones. */
  private final long[] free = {PAGE_WORDS, PAGE_WORDS};

  /** Copies in an entry that has its whole key, and returns their address. */
  long store(Entry entry) {
    int length = entry.end() - entry.start();
    long address;
    if (length > CHUNK_BYTES / 8) {
      // An array of its own, so that the rest of the open chunk is not wasted.
      address = address(addChunk(length), 0);
    } else {
      if (length > CHUNK_BYTES - usedBytes) {
        openChunk = addChunk(CHUNK_BYTES);
        usedBytes = 0;
      }
      address = address(openChunk, usedBytes);
      usedBytes += length;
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
    if (count > PAGE_WORDS - position(free[kind])) {
      long[][] all = pageCount < pages.length ? pages : Arrays.copyOf(pages, pageCount * 2);
      all[pageCount] = new long[PAGE_WORDS];
      pages = all;
      free[kind] = address(pageCount++, 0);
    }
    free[kind] += count;
    return free[kind] - count;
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
    return chunkCount++;
  }

  private static long address(int array, int position) {
    return ((long) array << 32) | position;
  }
}
