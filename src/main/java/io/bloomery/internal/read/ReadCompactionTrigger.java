package io.bloomery.internal.read;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableTraffic;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Charges the time that readers spend on dead entries to the newest memtable or table that has the
 * key, or a range deletion over it. That place is flushed or merged once the charges outweigh the
 * work. Time is counted in steps of a cursor. Safe for many threads.
 */
public final class ReadCompactionTrigger {
  /** Finding the place costs several steps, so a scan reports one dead entry in this many. */
  static final int STEPS_PER_REPORT = 64;

  /** The picker is asked after about a millisecond of wasted steps, and otherwise every second. */
  private static final int REPORTS_PER_REVIEW = 256;

  private final AtomicInteger reports = new AtomicInteger();

  /**
   * The steps that ended scans have not reported, so that many short scans add up. Written without
   * a lock: a lost update only delays a report.
   */
  private int unreportedSteps;

  /** Returns whether scans have wasted enough time to ask the picker before the next tick. */
  public boolean isReviewDue() {
    return reports.get() >= REPORTS_PER_REVIEW;
  }

  public void reviewed() {
    reports.set(0);
  }

  /**
   * A get found {@code key} deleted or expired. In a memtable or under a range deletion, that cost
   * it nothing.
   */
  void foundDead(View view, Entry entry, byte[] key, long hash) {
    if (entry != Entry.COVERED && view.memtableThatMayHold(hash) == null) {
      chargeTables(view.tree(), key, hash, TableTraffic.STEPS_PER_BLOCK);
    }
  }

  /** A scan has lost {@link #STEPS_PER_REPORT} steps to dead entries, the last with this key. */
  void passedDead(View view, byte[] key) {
    reports.incrementAndGet();
    long hash = KeyHash.of(key);
    for (Memtable memtable : view.memtables()) {
      if (memtable.mayContain(hash) || memtable.covering(key, Entry.NEWEST) != null) {
        memtable.wasted(STEPS_PER_REPORT);
        return;
      }
    }
    chargeTables(view.tree(), key, hash, STEPS_PER_REPORT);
  }

  int unreportedSteps() {
    return unreportedSteps;
  }

  /** A scan that passed dead entries has ended. */
  void scanEnded(int stepsLeft) {
    unreportedSteps = stepsLeft;
  }

  /**
   * Under a range deletion, the table with the hidden entry is charged too: to rewrite it alone may
   * be the cheaper cure. Without a filter, nothing says whether a table has the key, so the next is
   * charged as well.
   */
  private static void chargeTables(Tree tree, byte[] key, long hash, int steps) {
    for (int place = 0; place < tree.runCount(); place++) {
      SortedRun run = tree.run(place);
      boolean isCovered = run.covering(key, Entry.NEWEST) != null;
      Table table = isCovered ? run.tableFor(key) : run.tableThatMayHold(key, hash);
      if (table != null) {
        table.traffic().wasted(steps);
        if (!isCovered && table.filter() != null) {
          return;
        }
      }
    }
  }
}
