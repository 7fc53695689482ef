package io.bloomery.internal.budget;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.range.RangeFilter;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.RangeFilterSlot;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.options.KeyRange;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the range filters that tables have earned, one at a time. Safe for many threads. */
public final class RangeFilterBuilder {
  private final VersionSet versions;
  private final FilterLoader filters;
  private final Health health;
  private volatile boolean isDue;

  public RangeFilterBuilder(VersionSet versions, FilterLoader filters, Health health) {
    this.versions = versions;
    this.filters = filters;
    this.health = health;
  }

  /** Has the tables that a merge wrote take over the need of those that they replace. */
  public static void passOnNeed(Tree before, Tree after) {
    if (before.tables().stream().anyMatch(table -> table.rangeFilter().need() > 0)) {
      double need = onlyIn(before, after).mapToDouble(RangeFilterSlot::need).max().orElse(0);
      onlyIn(after, before).forEach(heir -> heir.inherit(need));
    }
  }

  private static Stream<RangeFilterSlot> onlyIn(Tree tree, Tree other) {
    return tree.tablesNotIn(other).stream().map(Table::rangeFilter);
  }

  /** Hears that a table has earned a filter. */
  public void request() {
    isDue = true;
  }

  public boolean isDue() {
    return isDue;
  }

  /**
   * Builds for one table that has earned it. This stays due until no such table is left. A request
   * that is lost in between is made again by the next scan that fetches in vain.
   */
  public void buildNext() {
    versions.view().tree().tables().stream()
        .filter(table -> table.rangeFilter().hasEarnedFilter())
        .findFirst()
        .ifPresentOrElse(this::build, () -> isDue = false);
  }

  /** Gives a table its filter, unless that does not fit the budget or the table cannot be read. */
  public void build(Table table) {
    if (table.rangeFilter().filter() != null || !table.tryRetain()) {
      return;
    }
    try {
      RangeFilter filter = filterOf(table, filters.roomForRangeFilter(), health::checkOpen);
      if (filter != null) {
        filters.admit(table, filter);
      }
    } catch (StoreException e) {
      Diagnostics.debug("a table could not be read, and gets no range filter", e);
    } finally {
      if (table.rangeFilter().filter() == null) {
        table.rangeFilter().giveUp();
      }
      table.release();
    }
  }

  /**
   * Reads a retained table through, and returns its filter, or null if that needs more room. It has
   * deleted and expired keys too, since a scan must meet those to hide older ones.
   *
   * @param beforeEachKey may throw, to abandon the work
   */
  public static @Nullable RangeFilter filterOf(
      Table table, long roomBytes, Runnable beforeEachKey) {
    EntryCursor entries = table.cursor(KeyRange.all(), BlockObserver.MERGE);
    Stream<byte[]> keys =
        Stream.generate(
                () -> {
                  beforeEachKey.run();
                  return entries.next();
                })
            .takeWhile(Objects::nonNull)
            .map(Entry::key);
    long count = table.properties().keys();
    return RangeFilter.build(
        keys.iterator(), count, Math.min(RangeFilter.maxBytes(count), roomBytes));
  }
}
