package io.bloomery.cli.flags;

import io.bloomery.options.Compression;
import io.bloomery.options.Options;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that shape tables: their filters and their compression. */
public final class TableFlags {
  @Mixin FilterFlags filters;

  @Option(
      names = "--compression",
      paramLabel = "KIND",
      description = "The compression of new tables: none or lz4. A new store has lz4.")
  @Nullable Compression compression;

  public Options.Builder toOptions() {
    Options.Builder options = filters.toOptions();
    FilterFlags.apply("--compression", compression, options::compression);
    return options;
  }
}
