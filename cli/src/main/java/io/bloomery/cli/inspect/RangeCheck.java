package io.bloomery.cli.inspect;

import io.bloomery.cli.text.FilterMemory;
import io.bloomery.cli.text.Result;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.budget.FilterBudget;
import io.bloomery.internal.budget.RangeFilterBuilder;
import io.bloomery.internal.range.RangeFilter;
import io.bloomery.internal.table.Table;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.stats.TableStats;
import org.jspecify.annotations.Nullable;

/** What one table's range filter says about a range, or why it has no filter to ask. */
public record RangeCheck(Source source, @Nullable RangeFilter filter, boolean rejects) {
  public enum Source {
    EARNED("Empty scans have earned it."),
    RESTING("Scans pass it over for now, since nearly all of late found rows here."),
    BUILT_TO_EXPLAIN("It was built for this explanation."),
    NO_KEYS("the table has no keys"),
    NO_UPPER_BOUND("a range with no end never asks one"),
    INSIDE_RANGE("the whole table lies in the range, so none could reject it"),
    FILTERS_OFF("the store's filter policy is none"),
    NO_ROOM("it does not fit in the memory that it may take"),
    UNREADABLE("the table cannot be read through");

    public final String words;

    Source(String words) {
      this.words = words;
    }
  }

  String verdict() {
    return rejects ? "rejected" : "let through";
  }

  void describe(Result result, long keys) {
    result.put("outcome", filter == null ? "NONE" : rejects ? "REJECTED" : "PASSED");
    result.put("reason", source.name());
    String memory = FilterMemory.ofRanges(result, filter == null ? 0 : filter.memoryBytes(), keys);
    if (filter == null) {
      result.say("  Range filter: none, since %s.", source.words);
    } else {
      result.say("  Range filter: %s. It takes %s.", verdict(), memory);
      result.say("  %s", source.words);
    }
  }

  /**
   * Builds the filters that tables lack, and keeps them from the store. One that the store took
   * would stay, and would take its memory from the Ribbon filters.
   */
  static final class Maker {
    private final byte[] start;
    private final byte @Nullable [] end;
    private final FilterPolicy policy;
    private long bytesLeft;

    Maker(Inspection store, KeyRange range) {
      start = range.lowerBound();
      end = range.upperBound();
      policy = store.filterPolicy();
      bytesLeft =
          FilterBudget.bytesForRanges(policy, store.tree()) - store.stats().rangeFilterBytes();
    }

    RangeCheck check(Table table, TableStats figures) {
      RangeFilter earned = table.rangeFilter().filter();
      if (figures.keys() == 0) {
        return none(Source.NO_KEYS);
      }
      if (end == null) {
        return none(Source.NO_UPPER_BOUND);
      }
      if (earned != null) {
        boolean isAsked = table.rangeFilter().filterWorthAsking() != null;
        return new RangeCheck(
            isAsked ? Source.EARNED : Source.RESTING, earned, !earned.mayHoldKey(start, end));
      }
      if (policy.kind() == FilterPolicy.Kind.NONE) {
        return none(Source.FILTERS_OFF);
      }
      // This leaves at most two tables of a run to be read through, however wide the range is.
      if (Bytes.compare(start, figures.smallestKey()) <= 0
          && Bytes.compare(figures.largestKey(), end) < 0) {
        return none(Source.INSIDE_RANGE);
      }
      try {
        RangeFilter built = RangeFilterBuilder.filterOf(table, bytesLeft, () -> {});
        if (built == null) {
          return none(Source.NO_ROOM);
        }
        bytesLeft -= built.memoryBytes();
        return new RangeCheck(Source.BUILT_TO_EXPLAIN, built, !built.mayHoldKey(start, end));
      } catch (StoreException damage) {
        return none(Source.UNREADABLE);
      }
    }

    private static RangeCheck none(Source why) {
      return new RangeCheck(why, null, false);
    }
  }
}
