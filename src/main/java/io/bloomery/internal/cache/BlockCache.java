package io.bloomery.internal.cache;

import io.bloomery.options.Options;
import io.bloomery.options.SharedBlockCache;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Data blocks that were read and verified, within a budget of bytes. Safe for many threads.
 *
 * <p>There is no hash table. Each table has a shelf with a place for each of its blocks, so a hit
 * is one array access, with no lock and no list to reorder. A general cache spends more than half
 * of a get on those.
 *
 * <p>Eviction is CLOCK: blocks queue in the order of their arrival, and one that has been used
 * since it last reached the front goes round again.
 *
 * <p>A full cache takes a block only when it is read for the second time in a short while. Most
 * blocks of a store that is larger than its cache are not, and keeping one would cost more than its
 * read: an array, the lock, a copy by the collector, and the eviction of a better block.
 */
public final class BlockCache {
  /** The array's header, and the block's place in the queue. */
  private static final int OVERHEAD_BYTES = 48;

  private static final int USUAL_BLOCK_BYTES = 4096;

  private static final Map<SharedBlockCache, BlockCache> SHARED = new WeakHashMap<>();

  private record Place(Shelf shelf, int block) {}

  private final long capacity;
  private final Deque<Place> queue = new ArrayDeque<>();
  private volatile long usedBytes;

  /**
   * Counts the reads that found the cache full. Written without a lock, since it need not be exact.
   */
  private int reads;

  /** Places in the queue whose shelf has been cleared. */
  private int stalePlaces;

  public BlockCache(long capacity) {
    this.capacity = capacity;
  }

  /** Returns the cache that {@code options} asks for: a shared one, or a new one. */
  public static BlockCache of(Options options) {
    if (options.blockCache().isEmpty()) {
      return new BlockCache(options.blockCacheBytes());
    }
    synchronized (SHARED) {
      return SHARED.computeIfAbsent(
          options.blockCache().get(), shared -> new BlockCache(shared.capacityBytes()));
    }
  }

  public long usedBytes() {
    return usedBytes;
  }

  public Shelf newShelf(int blockCount) {
    return new Shelf(blockCount);
  }

  private static long chargeFor(byte[] contents) {
    return (long) contents.length + OVERHEAD_BYTES;
  }

  private synchronized void admit(Shelf shelf, int block, byte[] contents) {
    if (shelf.blocks.get(block) != null) {
      return; // Another thread read it at the same time.
    }
    // Readers may mark blocks as fast as this unmarks them, so second chances are limited.
    int secondChances = queue.size();
    while (usedBytes + chargeFor(contents) > capacity) {
      Place oldest = queue.removeFirst();
      if (oldest.shelf.used[oldest.block] && secondChances-- > 0) {
        oldest.shelf.used[oldest.block] = false;
        queue.addLast(oldest);
      } else if (!drop(oldest.shelf, oldest.block)) {
        stalePlaces--;
      }
    }
    // Queued first: if that fails, no block is on a shelf without being counted.
    queue.addLast(new Place(shelf, block));
    shelf.used[block] = false;
    shelf.blocks.setRelease(block, contents);
    usedBytes += chargeFor(contents);
  }

  private synchronized boolean drop(Shelf shelf, int block) {
    byte[] contents = shelf.blocks.get(block);
    if (contents != null) {
      shelf.blocks.setRelease(block, null);
      usedBytes -= chargeFor(contents);
    }
    return contents != null;
  }

  private synchronized void dropAll(Shelf shelf) {
    for (int block = 0; block < shelf.used.length; block++) {
      stalePlaces += drop(shelf, block) ? 1 : 0;
    }
    if (stalePlaces > queue.size() / 2) {
      queue.removeIf(place -> place.shelf.blocks.get(place.block) == null);
      stalePlaces = 0;
    }
  }

  /** One table's part of the cache. */
  public final class Shelf {
    private final AtomicReferenceArray<byte @Nullable []> blocks;

    /** Written without a lock: a lost update costs at most one early eviction. */
    private final boolean[] used;

    /** For each block, the count of {@link #reads} when it was last read, or 0. */
    private final int[] readAt;

    private Shelf(int blockCount) {
      readAt = new int[blockCount];
      blocks = new AtomicReferenceArray<>(blockCount);
      used = new boolean[blockCount];
    }

    public byte @Nullable [] get(int block) {
      byte[] contents = blocks.getAcquire(block);
      if (contents != null && !used[block]) {
        used[block] = true;
      }
      return contents;
    }

    /** Notes that a block is being read, and returns whether it should be {@link #put}. */
    public boolean wants(int block, int storedBytes) {
      // A compressed block takes about a page here, however small it is in its file.
      long bytes = Math.max(storedBytes, Math.min(USUAL_BLOCK_BYTES, capacity / 2));
      if (usedBytes + bytes + OVERHEAD_BYTES <= capacity) {
        return true;
      }
      int before = readAt[block];
      readAt[block] = ++reads;
      // A short while is as many reads as would fill the cache, so any loop that fits is taken in.
      return before != 0 && Integer.toUnsignedLong(reads - before) * bytes <= capacity;
    }

    public void put(int block, byte[] contents) {
      if (chargeFor(contents) <= capacity) {
        admit(this, block, contents);
      }
    }

    /** Drops the table's blocks. No put may follow. */
    public void clear() {
      dropAll(this);
    }
  }
}
