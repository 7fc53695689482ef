package io.bloomery.internal.table;

import java.util.concurrent.atomic.LongAdder;

/** What lookups have met at one table since it was opened. Safe for many threads. */
public final class TableTraffic {
  /**
   * Reading a block takes about as long as this many steps of a cursor. Asking a filter takes one.
   */
  public static final int STEPS_PER_BLOCK = 64;

  /** A scan sets up a cursor for each run, even if the filter then rules its prefix out. */
  private static final int STEPS_PER_MISSING_PREFIX = 8;

  private static final int STEPS_PER_EMPTY_RANGE = 16;

  /** One lookup in this many tells the tables of its rejections. */
  public static final int SAMPLE_ONE_IN = 64;

  private final LongAdder rejections = new LongAdder();
  private final LongAdder falsePositives = new LongAdder();
  private final LongAdder truePositives = new LongAdder();
  private final LongAdder unfilteredMisses = new LongAdder();
  private final LongAdder missingPrefixes = new LongAdder();
  private final LongAdder emptyRanges = new LongAdder();
  private final LongAdder wastedSteps = new LongAdder();
  private final LongAdder scans = new LongAdder();

  /** Counts a sampled rejection as the {@code weight} lookups that it stands for. */
  public void rejected(int weight) {
    rejections.add(weight);
  }

  public void passed(boolean found) {
    (found ? truePositives : falsePositives).increment();
  }

  public long checks() {
    return rejections.sum() + falsePositives.sum() + truePositives.sum();
  }

  public long falsePositives() {
    return falsePositives.sum();
  }

  /** Counts a get that had no filter to ask, and found nothing. */
  public void missedUnfiltered() {
    unfilteredMisses.increment();
  }

  /** As {@link #rejected}, for the prefix of a scan. */
  public void rejectedPrefix(int weight) {
    missingPrefixes.add(weight);
  }

  /** As {@link #rejected}, for a range filter. */
  public void rejectedRange(int weight) {
    emptyRanges.add(weight);
  }

  /** Counts time that a reader spent on dead entries, in steps of a cursor. */
  public void wasted(int steps) {
    wastedSteps.add(steps);
  }

  public long wastedSteps() {
    return wastedSteps.sum();
  }

  /** Counts a scan that must read here. */
  public void scanned() {
    scans.increment();
  }

  /**
   * Returns the steps that readers would have saved if this table had been part of an older run.
   */
  public long detourSteps() {
    return rejections.sum()
        + STEPS_PER_MISSING_PREFIX * missingPrefixes.sum()
        + STEPS_PER_EMPTY_RANGE * emptyRanges.sum()
        + STEPS_PER_BLOCK * (falsePositives.sum() + unfilteredMisses.sum() + scans.sum());
  }

  /** Returns about how many lookups have come for something that the table does not have. */
  public long misses() {
    return rejections.sum() + falsePositives.sum() + unfilteredMisses.sum() + missingPrefixes.sum();
  }
}
