package io.bloomery.internal.table;

import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;

/** The settings that shape new tables, which are stored with the store. */
public record TableSettings(FilterPolicy filter, PrefixRule prefixes, Compression compression) {
  public static final TableSettings DEFAULTS =
      new TableSettings(FilterPolicy.bloom(10), PrefixRule.NONE, Compression.LZ4);

  /** Returns these settings, changed only where {@code options} names one. */
  public TableSettings overriddenBy(Options options) {
    return new TableSettings(
        options.filter().orElse(filter),
        PrefixRule.of(options).orElse(prefixes),
        options.compression().orElse(compression));
  }
}
