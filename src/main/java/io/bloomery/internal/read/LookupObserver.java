package io.bloomery.internal.read;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import org.jspecify.annotations.Nullable;

/** Watches a get, step by step. One kind counts, and another writes down an explanation. */
public interface LookupObserver extends BlockObserver {
  /** A memtable was passed over, because it is empty or its filter rejected the key. */
  void skipped(Memtable memtable);

  void searched(Memtable memtable, @Nullable Entry found);

  /** A range deletion in this memtable hides the key. */
  void covered(Memtable memtable);

  /** A range deletion in this table hides the key. */
  void covered(Table table);

  /** No table of the run covers the key. */
  void outOfRange(SortedRun run);

  void rejected(Table table);

  /** A table was searched, after its filter said "maybe" or with no filter asked. */
  void searched(Table table, boolean filtered, @Nullable Entry found);

  /** The get has its answer, after so many tables' filters rejected the key. */
  void finished(int rejections);
}
