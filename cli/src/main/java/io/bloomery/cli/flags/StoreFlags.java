package io.bloomery.cli.flags;

import io.bloomery.options.Durability;
import io.bloomery.options.Options;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** All the options, for a command that writes rows. */
public final class StoreFlags {
  @Mixin MergeFlags merges;

  @Option(
      names = "--memtable",
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "The size at which the memtable is flushed. Default: 16M.")
  @Nullable Long memtableBytes;

  @Option(names = "--no-compaction", description = "Leave each flush as a sorted run of its own.")
  boolean noCompaction;

  @Option(names = "--synced", description = "Sync each write to the device before the next.")
  boolean synced;

  public Options.Builder toOptions() {
    Options.Builder options = merges.toOptions();
    FilterFlags.apply("--memtable", memtableBytes, options::memtableBytes);
    return options
        .autoCompaction(!noCompaction)
        .durability(synced ? Durability.SYNCED : Durability.BUFFERED);
  }
}
