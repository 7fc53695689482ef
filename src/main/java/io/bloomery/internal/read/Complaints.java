package io.bloomery.internal.read;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.sstable.TableTraffic;
import io.bloomery.internal.tree.Tree;
import io.bloomery.internal.tree.View;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Charges the time that readers spend on dead entries to the newest memtable or table that has the
 * key. The planner flushes or merges that place once the charges outweigh the work. Time is counted
 * in steps of a cursor. Safe for many threads.
 */
public final class Complaints {
  /** Finding the place costs several steps, so a scan reports one dead entry in this many. */
  static final int STEPS_PER_REPORT = 64;

  /** The planner is asked after about a millisecond of wasted steps, and otherwise every second. */
  private static final int REPORTS_PER_REVIEW = 256;

  private final Runnable review;
  private final AtomicInteger reports = new AtomicInteger();

  /**
   * The steps that ended scans have not reported, so that many short scans add up. Written without
   * a lock: a lost update only delays a report.
   */
  private int unreportedSteps;

  /** {@code review} must have the planner look at the store, and never wait for it. */
  public Complaints(Runnable review) {
    this.review = review;
  }

  /**
   * A get found {@code key} deleted or expired. In a memtable or under a range deletion, that cost
   * it nothing.
   */
  void foundDead(View view, Entry entry, byte[] key, long hash) {
    if (entry != Entry.COVERED && memtableWith(view, hash) == null) {
      chargeTables(view.tree(), key, hash, TableTraffic.STEPS_PER_BLOCK);
    }
  }

  /** A scan has passed {@link #STEPS_PER_REPORT} dead entries, the last of them with this key. */
  void passedDead(View view, byte[] key) {
    long hash = KeyHash.of(key);
    Memtable memtable = memtableWith(view, hash);
    if (memtable != null) {
      memtable.wasted(STEPS_PER_REPORT);
    } else {
      chargeTables(view.tree(), key, hash, STEPS_PER_REPORT);
    }
    reports.incrementAndGet();
  }

  int unreportedSteps() {
    return unreportedSteps;
  }

  /** A scan that passed dead entries has ended. */
  void scanEnded(int stepsLeft) {
    unreportedSteps = stepsLeft;
    if (reports.get() >= REPORTS_PER_REVIEW && reports.getAndSet(0) >= REPORTS_PER_REVIEW) {
      review.run();
    }
  }

  private static @Nullable Memtable memtableWith(View view, long hash) {
    if (view.active().mayContain(hash)) {
      return view.active();
    }
    Memtable frozen = view.frozen();
    return frozen != null && frozen.mayContain(hash) ? frozen : null;
  }

  /** Without a filter, nothing says whether a table has the key, so the next is charged too. */
  private static void chargeTables(Tree tree, byte[] key, long hash, int steps) {
    for (int run = 0; run < tree.runCount(); run++) {
      Table table = tree.run(run).tableFor(key);
      TableFilter filter = table == null ? null : table.filter();
      if (table != null && (filter == null || filter.mayContain(hash))) {
        table.traffic().wasted(steps);
        if (filter != null) {
          return;
        }
      }
    }
  }
}
