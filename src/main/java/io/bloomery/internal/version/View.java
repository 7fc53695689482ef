package io.bloomery.internal.version;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.References;
import io.bloomery.internal.table.Table;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every place where an entry can be, in the order in which a get asks: the memtable that takes
 * writes, the frozen ones that wait for their flush, and the tree.
 *
 * <p>A view keeps its tables open until its last holder releases it. A get does not hold one; a
 * cursor, which must not start again, does.
 */
public final class View {
  private final Memtable active;

  /** Newest first. */
  private final Memtable[] frozen;

  private final Tree tree;

  /** Listed early, so that a release needs no memory. */
  private final Table[] tables;

  private final References references = new References();

  /** Retains the tables, which must be open. The caller is the view's first holder. */
  public View(List<Memtable> memtables, Tree tree) {
    this.active = memtables.get(0);
    this.frozen = memtables.subList(1, memtables.size()).toArray(Memtable[]::new);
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

  public int frozenCount() {
    return frozen.length;
  }

  /** Returns a frozen memtable. The newest is number 0. */
  public Memtable frozen(int index) {
    return frozen[index];
  }

  /** Returns the memtables, newest first. */
  public List<Memtable> memtables() {
    List<Memtable> all = new ArrayList<>(1 + frozen.length);
    all.add(active);
    Collections.addAll(all, frozen);
    return all;
  }

  public long memtableHeapBytes() {
    long bytes = active.heapBytes();
    for (Memtable memtable : frozen) {
      bytes += memtable.heapBytes();
    }
    return bytes;
  }

  /** Returns the newest memtable whose filter has this hash, or null. */
  public @Nullable Memtable memtableThatMayHold(long hash) {
    if (active.mayContain(hash)) {
      return active;
    }
    for (Memtable memtable : frozen) {
      if (memtable.mayContain(hash)) {
        return memtable;
      }
    }
    return null;
  }

  /** Returns the batch with each open range ended at the largest key so far. */
  public List<Mutation> withEnds(List<Mutation> batch) {
    return Mutation.anyHasOpenEnd(batch) ? Mutation.withEnds(batch, largestKey()) : batch;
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
