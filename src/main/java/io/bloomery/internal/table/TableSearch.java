package io.bloomery.internal.table;

import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Entry;
import org.jspecify.annotations.Nullable;

/** The search for one key in one table: it asks the index, and searches the block that is named. */
final class TableSearch {
  /** Where a lookup puts a block that nobody will keep. */
  private static final ThreadLocal<byte[]> BUFFER =
      ThreadLocal.withInitial(() -> new byte[2 * TableOutput.PAGE_BYTES]);

  private TableSearch() {}

  /** Does the work of {@link Table#find}. A block is taken from {@code recent} if it is there. */
  static @Nullable Entry find(
      Table table,
      IndexAndFilter read,
      byte[] key,
      long hash,
      long sequence,
      BlockObserver observer,
      @Nullable RecentBlock recent) {
    TableIndex index = read.index();
    byte[] buffer = BUFFER.get();
    // The versions of a key may go on in the next block.
    for (int number = index.blockFor(key); number < index.blockCount(); number++) {
      Entry.Outline outline = index.outline(number);
      if (outline != null) {
        if (index.compare(number, key) != 0) {
          return null;
        }
        Entry large = outlined(table, number, outline, observer, recent);
        if (large.sequence() <= sequence) {
          return large;
        }
        continue;
      }
      byte[] block = fetch(table, number, observer, recent, buffer);
      if (block == null) {
        return Table.GONE;
      }
      try {
        int size = block == buffer ? index.size(number) : block.length;
        Entry entry = DataBlock.find(block, size, read.unpacker(), key, hash, sequence);
        if (entry != null) {
          return block == buffer ? entry.detached() : entry;
        }
        if (!DataBlock.endsWith(block, size, key, hash)) {
          return null;
        }
      } catch (MalformedException e) {
        throw table.noteDamage(e, number);
      }
    }
    return null;
  }

  private static Entry outlined(
      Table table,
      int number,
      Entry.Outline outline,
      BlockObserver observer,
      @Nullable RecentBlock recent) {
    byte[] key = table.index().separator(number);
    return new LargeEntry(
            table, number, key, outline, () -> fetch(table, number, observer, recent, null))
        .outlined();
  }

  private static byte @Nullable [] fetch(
      Table table,
      int number,
      BlockObserver observer,
      @Nullable RecentBlock recent,
      byte @Nullable [] buffer) {
    return recent == null
        ? table.fetch(number, observer, buffer)
        : recent.fetch(table, number, observer, buffer);
  }
}
