package io.bloomery.internal.compaction;

import io.bloomery.internal.compaction.Compaction.Reason;
import io.bloomery.internal.compaction.Shape.Run;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rule that keeps the files few: small tables that lie side by side in a level are joined.
 *
 * <p>The joined table must be half as large again as the largest of its parts. A row is then
 * rewritten only a few times on its way into a table of a good size. Of the small tables that are
 * left, each has at least twice the bytes of all those smaller beside it, so they are few.
 */
final class SmallTables {
  private static final int SMALL_IS_ONE_IN = 8;
  private static final double MIN_GROWTH = 1.5;

  private final long tableBytes;

  SmallTables(long tableBytes) {
    this.tableBytes = tableBytes;
  }

  /** Judged before compression, since a table that compresses well holds no fewer rows. */
  boolean isSmall(long rawBytes) {
    return rawBytes < tableBytes / SMALL_IS_ONE_IN;
  }

  @Nullable Compaction next(Shape tree) {
    for (Run run : tree.runs()) {
      List<TableFacts> tables = run.level() == 0 ? List.of() : worthJoiningIn(run.tables());
      if (!tables.isEmpty()) {
        return Compaction.inPlace(Reason.SMALL_TABLES, new Run(run.level(), tables));
      }
    }
    return null;
  }

  /** Looks at each row of small tables, up to the size of one full table. */
  private List<TableFacts> worthJoiningIn(List<TableFacts> tables) {
    for (int from = 0; from < tables.size(); ) {
      int to = from;
      for (long bytes = 0;
          to < tables.size() && canJoin(tables.get(to)) && bytes < tableBytes;
          to++) {
        bytes += tables.get(to).rawBytes();
      }
      List<TableFacts> found = withoutOversized(tables.subList(from, to));
      if (!found.isEmpty()) {
        return found;
      }
      from = to + 1;
    }
    return List.of();
  }

  private boolean canJoin(TableFacts table) {
    return table.isFree() && isSmall(table.rawBytes());
  }

  /** If one table outweighs the others, it stays, and those on either side of it are tried. */
  private static List<TableFacts> withoutOversized(List<TableFacts> row) {
    if (row.size() < 2) {
      return List.of();
    }
    TableFacts largest = Collections.max(row, Comparator.comparingLong(TableFacts::rawBytes));
    if (TableFacts.sum(row, TableFacts::rawBytes) >= MIN_GROWTH * largest.rawBytes()) {
      return row;
    }
    int at = row.indexOf(largest);
    List<TableFacts> before = withoutOversized(row.subList(0, at));
    return before.isEmpty() ? withoutOversized(row.subList(at + 1, row.size())) : before;
  }
}
