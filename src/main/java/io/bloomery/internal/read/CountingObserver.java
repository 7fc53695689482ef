package io.bloomery.internal.read;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableTraffic;
import io.bloomery.internal.version.SortedRun;
import org.jspecify.annotations.Nullable;

/** Adds what lookups do to the store's counters, and to those of each table. */
public final class CountingObserver implements LookupObserver {
  private final Counters counters;

  /** Whether this lookup is one of the few that tell each table of its rejection. */
  private final boolean isSample;

  CountingObserver(Counters counters, boolean isSample) {
    this.counters = counters;
    this.isSample = isSample;
  }

  @Override
  public void skipped(Memtable memtable) {}

  @Override
  public void searched(Memtable memtable, @Nullable Entry found) {}

  @Override
  public void searched(Table table, boolean filtered, @Nullable Entry found) {
    if (filtered) {
      if (found == null) {
        counters.add(Figure.FALSE_POSITIVES, 1);
      }
      counters.add(Figure.FILTER_CHECKS, 1);
      table.traffic().passed(found != null);
    } else {
      counters.add(Figure.UNFILTERED_PROBES, 1);
      if (found == null) {
        table.traffic().missedUnfiltered();
      }
    }
  }

  @Override
  public void covered(Memtable memtable) {}

  @Override
  public void covered(Table table) {}

  @Override
  public void outOfRange(SortedRun run) {}

  @Override
  public void rejected(Table table) {
    if (isSample) {
      table.traffic().rejected(TableTraffic.SAMPLE_ONE_IN);
    }
  }

  @Override
  public void fetched(Table table, int block, boolean fromCache) {
    if (fromCache) {
      counters.add(Figure.BLOCK_CACHE_HITS, 1);
    } else {
      counters.add(Figure.BLOCK_READS, 1);
      counters.add(Figure.BYTES_READ, table.index().size(block));
    }
  }

  @Override
  public void finished(int rejections) {
    counters.addGet(rejections);
  }

  void checkedRange(Table table, boolean passed) {
    counters.add(Figure.RANGE_CHECKS, 1);
    if (!passed) {
      counters.add(Figure.RANGE_REJECTIONS, 1);
      if (isSample) {
        table.traffic().rejectedRange(TableTraffic.SAMPLE_ONE_IN);
      }
    }
  }

  void passedEmptyRange() {
    counters.add(Figure.RANGE_FALSE_POSITIVES, 1);
  }

  void checkedPrefix(Table table, boolean passed) {
    counters.add(Figure.PREFIX_CHECKS, 1);
    if (!passed) {
      counters.add(Figure.PREFIX_REJECTIONS, 1);
      if (isSample) {
        table.traffic().rejectedPrefix(TableTraffic.SAMPLE_ONE_IN);
      }
    }
  }
}
