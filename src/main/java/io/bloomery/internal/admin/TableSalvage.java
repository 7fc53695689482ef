package io.bloomery.internal.admin;

import static java.util.Objects.requireNonNull;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.entry.Unpacker;
import io.bloomery.internal.table.BlockType;
import io.bloomery.internal.table.DataBlock;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.table.TableIndex;
import io.bloomery.internal.table.TableLayout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over what can still be read of a damaged table, which reports the rest as lost.
 *
 * <p>With an intact index, a damaged block costs only its own keys. Without one, blocks are found
 * from the front by their checksums, and the first damage costs all that follows. Lost range
 * deletions put every key of the table in doubt, since a deleted one may return. A damaged
 * dictionary costs the values that repeat from it, and no deletion.
 */
public final class TableSalvage implements EntryCursor {
  /** Receives the keys, bounds included, among which entries were lost. Null is "to the end". */
  public interface Losses {
    void add(byte[] smallestKey, byte @Nullable [] largestKey, StoreException cause);
  }

  private final TableFile file;
  private final Losses losses;
  private final boolean mayHaveDeletions;
  private @Nullable TableLayout layout;

  /** Null until they have been found, or are known to be none or lost. */
  private @Nullable RangeDeletions deletions;

  private @Nullable TableIndex index;
  private Unpacker unpacker = Unpacker.NONE;

  /** The values that need a damaged dictionary: their number, and their first and last key. */
  private long lostValues;

  private byte[] firstLost = Bytes.EMPTY;
  private byte[] lastLost = Bytes.EMPTY;

  private final Deque<Entry> ready = new ArrayDeque<>();
  private byte[] lastKey = Bytes.EMPTY;
  private int nextBlock;
  private long nextOffset;
  private boolean ended;

  public TableSalvage(TableFile file, boolean mayHaveDeletions, Losses losses) {
    this.file = file;
    this.mayHaveDeletions = mayHaveDeletions;
    this.losses = losses;
    try {
      layout = file.readLayout();
      deletions = readDeletions(layout);
      index = file.readIndex(layout);
      unpacker = file.readUnpacker(index.dataStart(), damage -> damage);
      ended = index.blockCount() == 0;
    } catch (CorruptionException e) {
      Diagnostics.debug("looking for a table's blocks without its index", e);
    }
  }

  private RangeDeletions readDeletions(TableLayout intact) {
    try {
      return file.readDeletions(intact);
    } catch (CorruptionException e) {
      losses.add(Bytes.EMPTY, null, e);
      return RangeDeletions.NONE;
    }
  }

  /** Returns the range deletions that could be read, once the cursor has ended. */
  public List<RangeTombstone> tombstones() {
    return deletions == null ? List.of() : deletions.tombstones();
  }

  @Override
  public @Nullable Entry next() {
    while (ready.isEmpty() && !ended) {
      if (index != null) {
        readIndexedBlock(index);
      } else {
        readFollowingBlock();
      }
      if (ended && unpacker.dictionary() == null) {
        reportLostValues();
      }
    }
    return ready.poll();
  }

  private void reportLostValues() {
    if (lostValues > 0) {
      String problem =
          String.format(
              Locale.ROOT,
              "%s, which costs %,d of the values",
              Unpacker.DAMAGED_DICTIONARY,
              lostValues);
      losses.add(firstLost, lastLost, new CorruptionException(file.path(), 0, problem));
    }
  }

  private void readIndexedBlock(TableIndex intact) {
    int block = nextBlock++;
    ended = nextBlock == intact.blockCount();
    try {
      take(intact.offset(block), intact.size(block));
    } catch (StoreException e) {
      losses.add(block == 0 ? lastKey : intact.separator(block - 1), intact.separator(block), e);
    }
  }

  private void readFollowingBlock() {
    try {
      ended = layout != null && nextOffset == layout.dataEnd();
      if (!ended) {
        int size = file.findBlockSize(nextOffset);
        if (file.hasType(BlockType.RANGE_DELETIONS, nextOffset, size)) {
          deletions = file.readDeletions(new TableLayout.Part(nextOffset, nextOffset + size));
          ended = true;
        } else if (file.hasType(BlockType.INDEX, nextOffset, size)) {
          ended = true;
        } else if (nextOffset == 0 && file.hasType(BlockType.DICTIONARY, 0, size)) {
          unpacker = file.readUnpacker(size, damage -> damage);
          nextOffset = size;
        } else {
          take(nextOffset, size);
          nextOffset += size;
        }
      }
    } catch (StoreException e) {
      ended = true;
      losses.add(deletions == null && mayHaveDeletions ? Bytes.EMPTY : lastKey, null, e);
    }
  }

  /** Takes all of a block or none, so that the entries handed out are always in order. */
  private void take(long offset, int size) {
    byte[] block = file.readDataBlock(offset, size);
    try {
      Entry previous = null;
      for (Entry entry : DataBlock.entries(block, unpacker)) {
        MalformedException.require(
            previous == null ? entry.compareKey(lastKey) >= 0 : previous.compareOrder(entry) < 0,
            "entries are out of order");
        previous = entry;
        if (hasValue(entry)) {
          ready.add(entry);
        }
      }
      lastKey = requireNonNull(previous).key();
    } catch (MalformedException e) {
      ready.clear();
      throw e.at(file.path(), offset);
    }
  }

  /** Returns false if the value is lost with the dictionary, and throws for any other damage. */
  private boolean hasValue(Entry entry) {
    try {
      entry.checkValue();
      return true;
    } catch (MalformedException e) {
      if (unpacker.dictionary() != null) {
        throw e;
      }
      lastLost = entry.key();
      firstLost = lostValues++ == 0 ? lastLost : firstLost;
      return false;
    }
  }
}
