package io.bloomery.benchmarks.lived;

import java.util.Locale;

/** The uses, in the order in which they run and are shown. */
public enum Use {
  DELETES("Deleting 95% of the rows"),
  QUEUE("A queue"),
  EXPIRY("A few short-lived rows in a settled store"),
  WEEK("Ids that are kept for a week"),
  REWRITES("One key that is rewritten often"),
  FLUSHES("A flush after every put"),
  COMPACT("Writes during a full compaction"),
  LARGE("Values of 1 kB"),
  SORTED("A sorted load with LZ4"),
  KEYS("Keys that share their start"),
  DROP("Dropping nine tenths of the rows at once"),
  RANGES("Many small range deletions");

  private final String title;

  Use(String title) {
    this.title = title;
  }

  /**
   * Returns whether this is a use by a store of many tenants. Those are saved as a section of their
   * own.
   */
  public boolean isOfTenants() {
    return this == KEYS || this == DROP || this == RANGES;
  }

  String title() {
    return title;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Script script(Scale scale) {
    return switch (this) {
      case DELETES -> new MassDelete(scale);
      case QUEUE -> new JobQueue(scale);
      case EXPIRY -> new ShortLivedRows(scale);
      case WEEK -> new WeekOfIds(scale);
      case REWRITES -> new RewrittenKey(scale);
      case FLUSHES -> new FrequentFlushes(scale);
      case COMPACT -> new WritesDuringCompaction(scale);
      case LARGE -> new LargeValues(scale);
      case SORTED -> new SortedLoad(scale);
      case KEYS -> new TenantKeys(scale);
      case DROP -> new DroppedRange(scale);
      case RANGES -> new SmallRanges(scale);
    };
  }
}
