package io.bloomery.cli.flags;

import io.bloomery.options.Options;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that may merge tables. */
public final class MergeFlags {
  @Mixin TableFlags tables;

  @Option(
      names = "--table",
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "The size of the tables that compaction writes. Default: 16M.")
  @Nullable Long tableBytes;

  public Options.Builder toOptions() {
    Options.Builder options = tables.toOptions();
    FilterFlags.apply("--table", tableBytes, options::tableBytes);
    return options;
  }
}
