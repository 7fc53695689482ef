package io.bloomery.internal.sstable;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.bytes.MalformedException;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over what can still be read of a damaged table, which reports the rest as lost.
 *
 * <p>With an intact index, a damaged block costs only its own keys. Without one, blocks are found
 * from the front by their checksums, and the first damage costs all that follows. Lost range
 * deletions put every key of the table in doubt, since a deleted one may return.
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
  public List<Span> spans() {
    return deletions == null ? List.of() : deletions.spans();
  }

  /** Returns a table's identity, or nothing if its end is damaged or missing. */
  public static OptionalLong identityOf(TableFile file) {
    try {
      return OptionalLong.of(file.readLayout().identity());
    } catch (CorruptionException unknown) {
      return OptionalLong.empty();
    }
  }

  /** Returns what a table says about itself, or null if that part is damaged or missing. */
  public static @Nullable TableProperties propertiesOf(TableFile file) {
    try {
      return file.readProperties(file.readLayout());
    } catch (CorruptionException unknown) {
      return null;
    }
  }

  /** Returns whether a file is table {@code number}, or has lost its end and starts as a table. */
  public static boolean isTable(TableFile file, long number) {
    TableProperties properties = propertiesOf(file);
    if (properties != null) {
      return properties.number() == number;
    }
    try {
      int size = file.findBlockSize(0);
      return file.hasType(BlockType.RANGE_DELETIONS, 0, size)
          ? !file.readDeletions(new TableLayout.Part(0, size)).isEmpty()
          : DataBlock.count(file.readDataBlock(0, size)) > 0;
    } catch (CorruptionException noBlock) {
      return false;
    }
  }

  /** Returns whether these bytes start as a table's first block does, of entries or of spans. */
  public static boolean startsAsBlock(byte[] start) {
    return startsAsDataBlock(start) || DeletionBlock.startsAsOne(start);
  }

  /** Looks for a count, and a first offset that agrees with it. */
  private static boolean startsAsDataBlock(byte[] start) {
    int count = start.length < DataBlock.COUNT_BYTES ? 0 : DataBlock.count(start);
    int offsetsAt = DataBlock.COUNT_BYTES + count;
    return count > 0
        && offsetsAt + DataBlock.OFFSET_BYTES <= start.length
        && Bytes.getUnsignedShort(start, offsetsAt) == offsetsAt + count * DataBlock.OFFSET_BYTES;
  }

  @Override
  public @Nullable Entry next() {
    while (ready.isEmpty() && !ended) {
      if (index != null) {
        readIndexedBlock(index);
      } else {
        readFollowingBlock();
      }
    }
    return ready.poll();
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
      for (int i = 0; i < DataBlock.count(block); i++) {
        Entry entry = DataBlock.entryAt(block, i, new Entry());
        MalformedException.require(
            i == 0 ? entry.compareKey(lastKey) >= 0 : ready.getLast().compareOrder(entry) < 0,
            "entries are out of order");
        ready.add(entry);
      }
      lastKey = ready.getLast().key();
    } catch (MalformedException e) {
      ready.clear();
      throw e.at(file.path(), offset);
    }
  }
}
