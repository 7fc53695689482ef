package io.bloomery.internal.metrics;

import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.stats.TableStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The figures of all tables at one moment, and their sums. Immutable, and it keeps no table alive.
 *
 * <p>A metrics library asks again for each gauge, and little changes in between. So each picture is
 * made from the one before, and shares the figures of every table that has not changed. Looking at
 * each table takes a few loads, and spares lookups from reporting what they have touched.
 */
public final class TreeFigures {
  public static final TreeFigures EMPTY = new TreeFigures(new TableFigures[0]);

  private final TableFigures[] tables;
  private final List<String> damaged = new ArrayList<>();
  private long filterBytes;
  private long rangeFilterBytes;
  private long unfilteredTables;
  private long hashes;
  private long indexBytes;
  private long rangeDeletionBytes;

  private TreeFigures(TableFigures[] tables) {
    this.tables = tables;
    for (TableFigures table : tables) {
      filterBytes += table.filterBytes();
      rangeFilterBytes += table.rangeFilterBytes();
      unfilteredTables += table.filterBytes() == table.rangeFilterBytes() ? 1 : 0;
      hashes += table.hashes();
      indexBytes += table.indexBytes();
      rangeDeletionBytes += table.rangeDeletionBytes();
      if (table.isDamaged()) {
        damaged.add(table.fileName());
      }
    }
  }

  /** Returns the figures of {@code tree} now. It reads the indexes that are not loaded yet. */
  public TreeFigures updatedTo(Tree tree) {
    TableFigures[] next =
        tables.length == tree.tableCount() ? tables : new TableFigures[tree.tableCount()];
    int at = 0;
    for (int place = 0; place < tree.runCount(); place++) {
      SortedRun run = tree.run(place);
      for (int i = 0; i < run.tableCount(); i++, at++) {
        if (next[at] == null || !next[at].areTrueOf(run.table(i), run.level(), place)) {
          next = next == tables ? tables.clone() : next;
          next[at] = TableFigures.of(run.table(i), run.level(), place);
        }
      }
    }
    return next == tables ? this : new TreeFigures(next);
  }

  public List<TableStats> tables() {
    return Collections.unmodifiableList(Arrays.asList(tables));
  }

  /** Returns the file names of the damaged tables. */
  public List<String> damaged() {
    return Collections.unmodifiableList(damaged);
  }

  public long filterBytes() {
    return filterBytes;
  }

  public long rangeFilterBytes() {
    return rangeFilterBytes;
  }

  public long unfilteredTables() {
    return unfilteredTables;
  }

  /** Returns how many keys and prefixes the filters hold. */
  public long hashes() {
    return hashes;
  }

  public long indexBytes() {
    return indexBytes;
  }

  public long rangeDeletionBytes() {
    return rangeDeletionBytes;
  }
}
