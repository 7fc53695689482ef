package io.bloomery.internal.table;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.Unpacker;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.PrefixRule;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What leads a lookup to a table's values: its index and its filter, and with them its dictionary
 * and its shelf in the cache.
 */
record IndexAndFilter(
    TableIndex index, FilterBlock filterBlock, Unpacker unpacker, BlockCache.Shelf shelf) {
  /** Stands in for those that cannot be read, in figures and plans. No lookup may use it. */
  static final IndexAndFilter UNKNOWN =
      new IndexAndFilter(
          TableIndex.readFrom(new ByteReader(Bytes.EMPTY, 0, 0), 0, 0),
          new FilterBlock(PrefixRule.NONE, 0, null),
          Unpacker.NONE,
          new BlockCache(0).newShelf(0));

  static long fileBytes(TableLayout layout) {
    return layout.part(TableLayout.INDEX).size() + layout.part(TableLayout.FILTER).size();
  }

  static IndexAndFilter read(
      TableFile file,
      TableLayout layout,
      BlockCache cache,
      Function<MalformedException, RuntimeException> onDamage) {
    TableIndex index = file.readIndex(layout);
    return new IndexAndFilter(
        index,
        file.readFilter(layout),
        file.readUnpacker(index.dataStart(), onDamage),
        cache.newShelf(index.blockCount()));
  }

  /**
   * A key outside a table's bounds is taken for absent, so they must agree with its other parts.
   */
  void checkBounds(
      TableProperties properties, RangeDeletions deletions, Path file, TableLayout layout) {
    int blocks = index.blockCount();
    byte[] largest =
        Bytes.max(blocks == 0 ? Bytes.EMPTY : index.separator(blocks - 1), deletions.largestKey());
    if (!Arrays.equals(largest, properties.largestKey())
        || deletions.tombstones().size() != properties.rangeDeletions()
        || (!deletions.isEmpty()
            && Bytes.compare(deletions.smallestKey(), properties.smallestKey()) < 0)) {
      throw new CorruptionException(
          file, layout.dataEnd(), "the index and the range deletions do not fit the properties");
    }
  }

  /**
   * Returns the share of the blocks from one key up to another, or to the end for null. With no
   * block known, that is all.
   */
  double shareOf(byte[] from, byte @Nullable [] until) {
    long all = index.dataBytes();
    long end = index.offset(until == null ? index.blockCount() : index.blockFor(until));
    return all == 0 ? 1 : (double) (end - index.offset(index.blockFor(from))) / all;
  }
}
