package io.bloomery.internal.table;

import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Entry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An entry with a block of its own, which is read only when its value is asked for.
 *
 * @param fetch returns the block, or null if the table has been closed
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
record LargeEntry(
    Table table, int block, byte[] key, Entry.Outline outline, Supplier<byte @Nullable []> fetch) {

  /** Returns the entry without its value. Loading it may give {@link Table#GONE}. */
  Entry outlined() {
    return Entry.outlined(key, outline, this::load);
  }

  private Entry load() {
    byte[] own = fetch.get();
    if (own == null) {
      return Table.GONE;
    }
    try {
      Entry entry = DataBlock.entryAt(own, own.length, table.unpacker(), 0, new Entry());
      MalformedException.require(
          entry.compareKey(key) == 0 && entry.outline().equals(outline),
          "a large entry is not as the index says");
      return entry;
    } catch (MalformedException e) {
      throw table.noteDamage(e, block);
    }
  }
}
