package io.bloomery.internal.version;

import io.bloomery.internal.base.SortedKeys;
import io.bloomery.internal.entry.Deletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tables in key order, whose ranges do not overlap. Immutable, and never empty. */
public final class SortedRun implements Deletions {
  /** The position of no table. */
  public static final int NONE = -1;

  private static final int SLICES_PER_TABLE = 128;
  private static final int MAX_SLICES = 4096;

  private final int level;
  private final Table[] tables;

  /** The smallest and the largest key of each table, in turn. */
  private final SortedKeys bounds;

  private final long fileBytes;
  private final boolean hasRangeDeletions;
  private final long lastSequence;

  public SortedRun(int level, List<Table> tables) {
    this.level = level;
    this.tables = tables.toArray(Table[]::new);
    this.fileBytes = Tree.fileBytes(tables);
    this.hasRangeDeletions = tables.stream().anyMatch(table -> !table.deletions().isEmpty());
    this.lastSequence =
        tables.stream().mapToLong(table -> table.properties().lastSequence()).max().orElse(0);
    List<byte[]> keys = new ArrayList<>();
    for (Table table : tables) {
      keys.add(table.smallestKey());
      keys.add(table.largestKey());
    }
    this.bounds = new SortedKeys(keys, Math.min(MAX_SLICES, SLICES_PER_TABLE * tables.size()));
  }

  /** Returns the one table whose key range covers {@code key}, or null. */
  public @Nullable Table tableFor(byte[] key) {
    int position = positionFor(key);
    return position == NONE ? null : tables[position];
  }

  /** Returns the table that covers {@code key}, or null if none does or its filter says no. */
  public @Nullable Table tableThatMayHold(byte[] key, long hash) {
    Table table = tableFor(key);
    TableFilter filter = table == null ? null : table.filter();
    return filter == null || filter.mayContain(hash) ? table : null;
  }

  /** Returns the position of the table that covers {@code key}, or {@link #NONE}. */
  public int positionFor(byte[] key) {
    if (tables.length == 1) {
      return bounds.surrounds(key) ? 0 : NONE;
    }
    int bound = bounds.firstAtOrAfter(key);
    boolean isLargestKey = (bound & 1) == 1;
    return isLargestKey || (bound < bounds.size() && bounds.compare(bound, key) == 0)
        ? bound >> 1
        : NONE;
  }

  public int tableCount() {
    return tables.length;
  }

  public Table table(int position) {
    return tables[position];
  }

  /** Returns the first table that does not end before {@code key}, or else the last table. */
  public Table tableNear(byte[] key) {
    return tables[Math.min(tables.length - 1, firstReaching(key))];
  }

  /** Returns the position of the first table that does not end before {@code key}, or the count. */
  int firstReaching(byte[] key) {
    return bounds.firstAtOrAfter(key) >> 1;
  }

  /**
   * Returns the position of the last table that starts before {@code key}, or of the last for null.
   */
  int lastStartingBefore(byte @Nullable [] key) {
    return key == null ? tables.length - 1 : (bounds.firstAtOrAfter(key) - 1) >> 1;
  }

  /**
   * Returns the tables that overlap the keys from {@code from} up to {@code until}, or to the end
   * for null.
   */
  public List<Table> overlapping(byte[] from, byte @Nullable [] until) {
    int first = firstReaching(from);
    return tables().subList(first, Math.max(first, lastStartingBefore(until) + 1));
  }

  /**
   * Returns a cursor from the near end of {@code range}, over the tables that are worth reading.
   */
  public SeekableCursor cursor(
      KeyRange range, BlockObserver observer, Predicate<Table> worthReading) {
    return new RunCursor(this, range, observer, worthReading);
  }

  @Override
  public @Nullable RangeTombstone covering(byte[] key, long sequence) {
    Table table = hasRangeDeletions ? tableFor(key) : null;
    return table == null ? null : table.deletions().covering(key, sequence);
  }

  @Override
  public boolean hasRangeDeletions() {
    return hasRangeDeletions;
  }

  public long lastSequence() {
    return lastSequence;
  }

  public int level() {
    return level;
  }

  public List<Table> tables() {
    return Collections.unmodifiableList(Arrays.asList(tables));
  }

  public long fileBytes() {
    return fileBytes;
  }
}
