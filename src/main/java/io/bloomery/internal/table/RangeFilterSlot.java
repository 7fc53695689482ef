package io.bloomery.internal.table;

import io.bloomery.internal.range.RangeFilter;
import org.jspecify.annotations.Nullable;

/**
 * A table's range filter, and the account that says when to build one, to ask it and to drop it.
 *
 * <p>Building costs about as much as rewriting the table, so no table starts with one. It earns one
 * when scans have fetched so many of its blocks in vain that the build would have been cheaper.
 *
 * <p>Safe for many threads. The counts are written without a lock: a lost update only moves one of
 * those decisions by one scan, and no answer depends on them.
 */
public final class RangeFilterSlot {
  /**
   * A block from a device takes as long as building for about 100 keys, and one from the operating
   * system's cache as long as for 3. This lies between.
   */
  private static final int KEYS_PER_FETCH = 32;

  /** A build reads its blocks in order, and several at a time. */
  private static final int BLOCKS_PER_FETCH = 8;

  private static final int MIN_PRICE = 64;

  /** After a filter has proved useless or too large, the next costs this many times as much. */
  private static final int PRICE_RISE = 8;

  private static final int MAX_PRICE_RISE = 64;

  /** An empty range has the filter asked by so many more scans that find rows, up to a limit. */
  private static final int ASKS_PER_EMPTY_RANGE = 16;

  private static final int MAX_ASKS = 128;

  /**
   * A filter goes if it lets so many empty ranges pass while it rejects under a quarter as many.
   */
  private static final int PASSES_PER_REVIEW = 1024;

  private volatile @Nullable RangeFilter filter;

  /** In fetches, as is {@link #earned}. */
  private long price;

  private final long firstPrice;

  private long earned;

  /** The empty ranges that scans have brought to this very table, counted up to the price. */
  private long emptyRanges;

  private int asksLeft;
  private int passes;
  private int rejections;

  RangeFilterSlot(TableProperties table, long fileBytes) {
    long blocks = Math.min(table.entries(), fileBytes / TableOutput.PAGE_BYTES);
    firstPrice = MIN_PRICE + table.keys() / KEYS_PER_FETCH + blocks / BLOCKS_PER_FETCH;
    price = firstPrice;
  }

  public @Nullable RangeFilter filter() {
    return filter;
  }

  /** Returns null while nearly all scans find rows here, since asking would only slow them. */
  public @Nullable RangeFilter filterWorthAsking() {
    return asksLeft > 0 ? filter : null;
  }

  public long memoryBytes() {
    RangeFilter held = filter;
    return held == null ? 0 : held.memoryBytes();
  }

  /** A scan has found an entry of its range. */
  public void foundEntry() {
    if (asksLeft > 0) {
      asksLeft--;
    }
  }

  public void rejected() {
    metEmptyRange();
    if (rejections < PASSES_PER_REVIEW) {
      rejections++;
    }
  }

  /** The filter has let an empty range pass. */
  public void passedInVain() {
    metEmptyRange();
    if (++passes >= PASSES_PER_REVIEW) {
      if (4 * rejections < passes) {
        giveUp();
      }
      passes = 0;
      rejections = 0;
    }
  }

  /** A scan has fetched a block for an empty range, with no filter asked. */
  public void fetchedInVain() {
    metEmptyRange();
    earned++;
  }

  /** Counts stop at their limits, so that threads which scan one table soon only read them. */
  private void metEmptyRange() {
    if (asksLeft < MAX_ASKS) {
      asksLeft += ASKS_PER_EMPTY_RANGE;
    }
    if (emptyRanges < price) {
      emptyRanges++;
    }
  }

  public boolean hasEarnedFilter() {
    return filter == null && earned >= price;
  }

  /** Returns how much of the price this table's own empty ranges have come to, from 0 to 1. */
  public double need() {
    return Math.min(1, (double) emptyRanges / price);
  }

  /**
   * Takes over the need of a table that this one replaces. It leaves one fetch to be earned, so
   * nothing is built if the empty scans have ended or go elsewhere.
   */
  public void inherit(double need) {
    earned = (long) (need * (price - 1));
  }

  public void use(RangeFilter built) {
    filter = built;
  }

  /**
   * Returns what puts the filter and the account back as they are now, for the tool's trial scans.
   * No other thread may scan in between.
   */
  public Runnable restorer() {
    RangeFilter held = filter;
    long[] account = {price, earned, emptyRanges};
    int[] counts = {asksLeft, passes, rejections};
    return () -> {
      filter = held;
      price = account[0];
      earned = account[1];
      emptyRanges = account[2];
      asksLeft = counts[0];
      passes = counts[1];
      rejections = counts[2];
    };
  }

  /** Drops the filter, or the plan for one. A scan that is asking it is not disturbed. */
  public void giveUp() {
    earned = 0;
    price = Math.min(MAX_PRICE_RISE * firstPrice, PRICE_RISE * price);
    filter = null;
  }

  /** A filter that had no room under the last policy may have it under a new one. */
  public void forgetFailures() {
    price = firstPrice;
  }
}
