package io.bloomery.internal.tree;

import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.sstable.References;
import io.bloomery.internal.sstable.Table;
import io.bloomery.options.KeyRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every place where an entry can be, in the order in which a get asks: the memtable that takes
 * writes, the frozen one that is being flushed, and the tree.
 *
 * <p>A view keeps its tables open until its last holder releases it. A get does not hold one; a
 * cursor, which must not start again, does.
 */
public final class View {
  private final Memtable active;
  private final @Nullable Memtable frozen;
  private final Tree tree;

  /** Listed early, so that a release needs no memory. */
  private final Table[] tables;

  private final References references = new References();

  /** Retains the tables, which must be open. The caller is the view's first holder. */
  public View(Memtable active, @Nullable Memtable frozen, Tree tree) {
    this.active = active;
    this.frozen = frozen;
    this.tree = tree;
    this.tables = tree.tables().toArray(Table[]::new);
    for (Table table : tables) {
      if (!table.tryRetain()) {
        throw new AssertionError(table.path() + " is closed");
      }
    }
  }

  public Memtable active() {
    return active;
  }

  public @Nullable Memtable frozen() {
    return frozen;
  }

  /** Returns the memtables, newest first. */
  public List<Memtable> memtables() {
    return frozen == null ? List.of(active) : List.of(active, frozen);
  }

  public long memtableBytes() {
    return active.bytes() + (frozen == null ? 0 : frozen.bytes());
  }

  /** Returns a key that no entry comes after. */
  public byte[] largestKey() {
    byte[] largest = Bytes.EMPTY;
    for (Memtable memtable : memtables()) {
      Entry last = memtable.cursor(KeyRange.all().reversed()).next();
      largest = last == null ? largest : Bytes.max(largest, last.key());
    }
    for (SortedRun run : tree.runs()) {
      largest = Bytes.max(largest, run.table(run.tables().size() - 1).largestKey());
    }
    return largest;
  }

  public Tree tree() {
    return tree;
  }

  public boolean tryRetain() {
    return references.tryRetain();
  }

  public void release() {
    if (references.release()) {
      for (Table table : tables) {
        table.release();
      }
    }
  }
}
