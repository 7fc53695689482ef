package io.bloomery.internal.read;

import io.bloomery.internal.budget.RangeFilterBuilder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.filter.Prefix;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.range.RangeFilter;
import io.bloomery.internal.table.RangeFilterSlot;
import io.bloomery.internal.table.Table;
import io.bloomery.options.KeyRange;
import org.jspecify.annotations.Nullable;

/**
 * Asks a table's prefix filter and range filter whether one scan must read it, and tells the table
 * whether the read was in vain. For one thread at a time.
 */
final class ScanFilters {
  private final KeyRange range;
  private final byte @Nullable [] farEnd;
  private final CountingObserver counting;
  private final RangeFilterBuilder builder;

  /** Worked out for the first table that has a prefix rule. */
  private @Nullable Prefix prefix;

  /** Whether a range filter has said "maybe" for the table that was asked last. */
  private boolean hasPassed;

  ScanFilters(KeyRange range, CountingObserver counting, RangeFilterBuilder builder) {
    this.range = range;
    this.farEnd = range.isReversed() ? range.lowerBound() : range.upperBound();
    this.counting = counting;
    this.builder = builder;
  }

  /**
   * Returns false only if the table has no entry in the range. It may have range deletions there.
   */
  boolean mayHoldEntry(Table table) {
    return passesPrefixFilter(table) && passesRangeFilter(table);
  }

  private boolean passesPrefixFilter(Table table) {
    if (prefix == null && !table.filterBlock().prefixes().equals(PrefixRule.NONE)) {
      prefix = new Prefix(Prefix.sharedBy(range.lowerBound(), range.upperBound()));
    }
    if (prefix == null || !table.filtersPrefix(prefix)) {
      return true;
    }
    boolean passed = table.mayContainPrefix(prefix);
    counting.checkedPrefix(table, passed);
    return passed;
  }

  private boolean passesRangeFilter(Table table) {
    RangeFilter filter = table.rangeFilter().filterWorthAsking();
    // With no upper bound, a table's largest key says all that a range filter could.
    byte[] upper = filter == null ? null : range.upperBound();
    hasPassed = false;
    if (filter == null || upper == null) {
      return true;
    }
    hasPassed = filter.mayHoldKey(range.lowerBound(), upper);
    counting.checkedRange(table, hasPassed);
    if (!hasPassed) {
      table.rangeFilter().rejected();
    }
    return hasPassed;
  }

  /**
   * Hears of the first entry that the table which was asked last gave, after it fetched a block.
   */
  void began(Table table, @Nullable Entry first) {
    RangeFilterSlot slot = table.rangeFilter();
    if (first != null && (farEnd == null || (first.compareKey(farEnd) < 0) != range.isReversed())) {
      slot.foundEntry();
    } else if (hasPassed) {
      counting.passedEmptyRange();
      slot.passedInVain();
    } else if (range.upperBound() != null) {
      slot.fetchedInVain();
      if (slot.hasEarnedFilter()) {
        builder.request();
      }
    }
  }
}
