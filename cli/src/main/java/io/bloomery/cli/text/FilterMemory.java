package io.bloomery.cli.text;

import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;

/** Parts {@code filterBytes} into its two kinds of filter, in the same way for every command. */
public final class FilterMemory {
  private FilterMemory() {}

  /** Returns the bytes of the Bloom or Ribbon filter alone. */
  public static long forGets(TableStats table) {
    return table.filterBytes() - table.rangeFilterBytes();
  }

  public static long forGets(Stats stats) {
    return stats.filterBytes() - stats.rangeFilterBytes();
  }

  /** Returns "11.2 KiB, at 22.9 bits a key" for range filters, and adds the fields to a result. */
  public static String ofRanges(Result result, long bytes, long keys) {
    return "%s, at %s bits a key"
        .formatted(
            result.size("rangeFilterBytes", bytes),
            result.decimal("rangeBitsPerKey", (double) Byte.SIZE * bytes / keys, 1));
  }
}
