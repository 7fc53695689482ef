package io.bloomery.internal.memtable;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.SeekableCursor;
import org.jspecify.annotations.Nullable;

/**
 * A scan's cursor over a memtable. A key that is rewritten often has thousands of versions there,
 * of which a reader wants one. So when a few in a row have the same key, it seeks past the rest.
 */
final class SeekingCursor implements SeekableCursor {
  /** A seek costs several steps. */
  private static final int REPEATS_BEFORE_SEEK = 4;

  /** Before every real sequence number, and so after every version of a key. */
  private static final long OLDEST = 0;

  private final BPlusTree tree;
  private final boolean reversed;
  private final long sequence;
  private final Entry previous = new Entry();
  private EntryCursor entries;

  /** The entries in a row that have had the previous entry's key. */
  private int repeats;

  SeekingCursor(BPlusTree tree, EntryCursor entries, boolean reversed, long sequence) {
    this.tree = tree;
    this.entries = entries;
    this.reversed = reversed;
    this.sequence = sequence;
  }

  @Override
  public void seek(byte[] bound) {
    entries = reversed ? tree.backwardFrom(bound) : tree.forwardFrom(bound, Entry.NEWEST);
    repeats = 0;
  }

  @Override
  public @Nullable Entry next() {
    Entry entry = entries.next();
    if (entry == null || repeats == 0 || entry.compareKey(previous) != 0) {
      repeats = 0;
    } else if (repeats == REPEATS_BEFORE_SEEK) {
      entry = reversed ? seekBackward(entry) : seekForward(entry.key());
      repeats = 0;
    }
    if (entry != null) {
      previous.moveTo(entry);
      repeats++;
    }
    return entry;
  }

  /** Versions come newest first: if the reader has seen one, it wants no more of them. */
  private @Nullable Entry seekForward(byte[] key) {
    entries = tree.forwardFrom(key, previous.sequence() <= sequence ? OLDEST : sequence);
    return entries.next();
  }

  /** Versions come oldest first: the one that the reader wants is still ahead, or has passed. */
  private @Nullable Entry seekBackward(Entry entry) {
    byte[] key = entry.key();
    entries = tree.backwardFrom(key);
    return entry.sequence() <= sequence ? tree.find(key, sequence) : entries.next();
  }
}
