package io.bloomery.internal.table;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.base.Prefetch;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.entry.Unpacker;
import io.bloomery.options.KeyRange;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Steps through a table in either direction, holding one block at a time. It reads no block that
 * the index shows to be past the range, and gives only the outline of a large entry.
 */
final class TableCursor implements SeekableCursor {
  private static final int NONE = -1;

  private final Table table;
  private final TableIndex index;
  private final Unpacker unpacker;
  private final BlockObserver observer;
  private final @Nullable IntFunction<byte[]> ahead;
  private final int step;

  /** The far end of the range, or null if it has none. */
  private final byte @Nullable [] endKey;

  /** Where to start in the next block; null for its near end. */
  private byte @Nullable [] startKey;

  private int nextBlock;
  private int heldBlock = NONE;
  private byte[] block = Bytes.EMPTY;
  private int blockSize;

  /** Borrowed for the next block that comes from the file. */
  private byte @Nullable [] spare;

  private Entry window = new Entry();
  private int position;
  private int remaining;

  TableCursor(Table table, KeyRange range, BlockObserver observer) {
    this.table = table;
    this.index = table.requireIndex();
    this.unpacker = table.unpacker();
    this.observer = observer;
    this.ahead = observer.readsAhead() ? table.readingAhead() : null;
    this.step = range.isReversed() ? -1 : 1;
    this.endKey = range.isReversed() ? range.lowerBound() : range.upperBound();
    this.nextBlock = index.blockCount() - 1;
    byte[] nearEnd = range.isReversed() ? range.upperBound() : range.lowerBound();
    if (nearEnd != null) {
      seek(nearEnd);
    }
  }

  @Override
  public void seek(byte[] bound) {
    startKey = bound;
    remaining = 0;
    if (endKey != null && step * Bytes.compare(bound, endKey) >= 0) {
      nextBlock = NONE;
    } else {
      nextBlock = Math.min(index.blockFor(bound), index.blockCount() - (step > 0 ? 0 : 1));
    }
  }

  @Override
  public @Nullable Entry next() {
    try {
      while (remaining == 0) {
        if (!mayHaveMore()) {
          return null;
        }
        Entry large = enterNextBlock();
        if (large != null) {
          return large;
        }
      }
      remaining--;
      position += step;
      Entry entry = DataBlock.entryAt(block, blockSize, unpacker, position, window);
      return observer instanceof BlockObserver.Unobserved
              && entry.isLarge()
              && DataBlock.count(block) == 1
          ? letGoOf(entry)
          : entry;
    } catch (MalformedException e) {
      throw table.noteDamage(e, heldBlock);
    }
  }

  private boolean mayHaveMore() {
    if (nextBlock < 0 || nextBlock >= index.blockCount()) {
      return false;
    }
    if (endKey == null) {
      return true;
    }
    return step > 0
        ? (nextBlock == 0 || index.compare(nextBlock - 1, endKey) < 0)
        : index.compare(nextBlock, endKey) >= 0;
  }

  /** Returns the block's entry if that is a large one, and wanted. */
  private @Nullable Entry enterNextBlock() {
    int number = nextBlock;
    byte[] start = startKey;
    nextBlock += step;
    startKey = null;
    Entry.Outline outline = index.outline(number);
    if (outline != null) {
      boolean isWanted = step > 0 || start == null || index.compare(number, start) < 0;
      return isWanted ? outlined(number, index.separator(number), outline) : null;
    }
    if (number != heldBlock) {
      hold(number);
    }
    int count = DataBlock.count(block);
    // Going forward, the entries from the split on are wanted; going backward, those before it.
    int split =
        start != null
            ? DataBlock.firstAtOrAfter(block, blockSize, start, window)
            : step > 0 ? 0 : count;
    remaining = step > 0 ? count - split : split;
    position = step > 0 ? split - 1 : split;
    return null;
  }

  private void hold(int number) {
    if (spare == null) {
      spare = observer.lendBuffer();
    }
    block = ahead != null ? ahead.apply(number) : table.fetchRetained(number, observer, spare);
    heldBlock = number;
    if (block == spare) {
      blockSize = index.size(number);
      spare = null;
    } else {
      blockSize = block.length;
      Prefetch.all(block); // A cached block is cold, and each entry would wait for its own lines.
    }
  }

  /**
   * An index of format 1 has no outlines. A merge looks at the next entry of every run, and holding
   * a large one of each could take any amount of heap, so it is read again when its turn has come.
   */
  private Entry letGoOf(Entry large) {
    Entry outlined = outlined(heldBlock, large.key(), large.outline());
    heldBlock = NONE;
    block = Bytes.EMPTY;
    window = new Entry();
    return outlined;
  }

  private Entry outlined(int number, byte[] key, Entry.Outline outline) {
    return new LargeEntry(
            table, number, key, outline, () -> table.fetchRetained(number, observer, null))
        .outlined();
  }
}
