package io.bloomery.internal.memtable;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Prefetch;
import io.bloomery.internal.entry.Entry;
import java.util.Arrays;

/**
 * The memory of a memtable's entries: large byte arrays, so that the collector sees a few hundred
 * of those instead of an object for each entry. The arrays start small, so that a store with few
 * rows takes little memory.
 *
 * <p>An address holds an array's number in its high half and a position in its low half. One thread
 * allocates; any thread may use an address that was published to it.
 */
final class Arena {
  private static final int MIN_ARRAY_BYTES = 256;
  private static final int MAX_CHUNK_BYTES = 32 << 10;

  /** A new array adds one byte in this many to the arena, within the limits above. */
  private static final int GROWTH_ONE_IN = 32;

  private long heapBytes;

  private volatile byte[][] chunks = new byte[8][];
  private int chunkCount;
  private int openChunk;
  private int usedBytes;
  private int leftBytes;

  /** Copies in an entry that has its whole key, and returns their address. */
  long store(Entry entry) {
    int length = entry.end() - entry.start();
    int chunkBytes =
        (int) Math.max(MIN_ARRAY_BYTES, Math.min(MAX_CHUNK_BYTES, heapBytes / GROWTH_ONE_IN));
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

  /** Reads a byte from each of the first lines of an entry, and returns their sum. */
  int touch(long address) {
    byte[] chunk = chunk(address);
    int at = position(address);
    return chunk[at]
        + chunk[Math.min(chunk.length - 1, at + Prefetch.CACHE_LINE_BYTES)]
        + chunk[Math.min(chunk.length - 1, at + 2 * Prefetch.CACHE_LINE_BYTES)];
  }

  /** As {@link #touch}, for as much as most comparisons read. */
  int touchKey(long address) {
    byte[] chunk = chunk(address);
    int at = position(address);
    return chunk[at] + chunk[Math.min(chunk.length - 1, at + Prefetch.CACHE_LINE_BYTES * 2 / 3)];
  }

  /** Orders the key of the entry at {@code address} against {@code key[from, to)}. */
  int compareKey(long address, byte[] key, int from, int to) {
    byte[] chunk = chunk(address);
    ByteReader in = new ByteReader(chunk, position(address), chunk.length);
    int start = in.skip(in.readVarint());
    return Bytes.compare(chunk, start, in.position(), key, from, to);
  }

  long heapBytes() {
    return heapBytes;
  }

  private static int position(long address) {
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
