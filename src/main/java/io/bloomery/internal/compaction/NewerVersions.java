package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.RecentBlock;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.SortedRun;
import java.util.List;
import java.util.stream.Stream;

/**
 * Looks up the keys of an older table, in their order, in the runs over it. A table that is damaged
 * or has been closed hides nothing, which only keeps more. For one thread.
 */
final class NewerVersions {
  /** What {@link #find} returns if there is none. Writes are numbered from 1. */
  static final long NONE = 0;

  private final List<SortedRun> runs;
  private final List<RecentBlock> blocks;
  private boolean hasMetClosedTable;

  /** The runs come newest first. */
  NewerVersions(List<SortedRun> runs) {
    this.runs = runs;
    this.blocks = Stream.generate(RecentBlock::new).limit(runs.size()).toList();
    blocks.forEach(block -> block.expect(Bytes.EMPTY)); // Any block may be needed again.
  }

  /**
   * Returns {@code entries}, less those that these runs hide from every reader that could see them.
   */
  EntryCursor notIn(EntryCursor entries, Retention retention) {
    return () -> {
      for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
        byte[] key = entry.key();
        if (find(key, KeyHash.of(key), retention.firstReaderOf(entry.sequence())) == NONE) {
          return entry;
        }
      }
      return null;
    };
  }

  /**
   * Returns the sequence number of an entry or range deletion for {@code key} that a reader at
   * {@code sequence} sees, from the oldest run that has one.
   */
  long find(byte[] key, long hash, long sequence) {
    for (int run = runs.size() - 1; run >= 0; run--) {
      RangeTombstone tombstone = runs.get(run).covering(key, sequence);
      if (tombstone != null) {
        return tombstone.sequence();
      }
      Table table = runs.get(run).tableThatMayHold(key, hash);
      Entry entry =
          table == null || table.isDamaged()
              ? null
              : table.find(key, hash, sequence, BlockObserver.NONE, blocks.get(run));
      hasMetClosedTable |= entry == Table.GONE;
      if (entry != null && entry != Table.GONE) {
        return entry.sequence();
      }
    }
    return NONE;
  }

  /** Returns whether a merge has replaced one of the runs, so that some answer may be lacking. */
  boolean hasMetClosedTable() {
    return hasMetClosedTable;
  }
}
