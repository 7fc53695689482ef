package io.bloomery.internal.version;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableSettings;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The durable state of a store, less the entries.
 *
 * @param nextFileNumber a number above that of every file made so far
 * @param flushedSequence the last write that is in the tables; the logs go on from the next
 * @param logs oldest first
 * @param runs newest first
 */
public record Manifest(
    Lineage lineage,
    TableSettings settings,
    long nextFileNumber,
    long flushedSequence,
    List<LogFile> logs,
    List<Run> runs) {

  /** A log, and how much of it is known to be durable. It may be longer. */
  public record LogFile(long number, long durableBytes) {}

  /** A sorted run, with its tables in key order. */
  public record Run(int level, List<Listing> tables) {}

  /** A table, with enough to notice another file in its place and to say what its loss costs. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed whole.
  public record Listing(
      long number,
      long identity,
      long fileBytes,
      byte[] smallestKey,
      byte[] largestKey,
      long rangeDeletions) {
    public static Listing of(Table table) {
      return new Listing(
          table.properties().number(),
          table.identity(),
          table.fileBytes(),
          table.smallestKey(),
          table.largestKey(),
          table.properties().rangeDeletions());
    }

    /** Opens the table, and checks that it is the one listed. The caller must release it. */
    public Table open(StoreFolder folder, BlockCache cache, long maxEagerBytes) {
      Table table = Table.open(folder, number, cache, maxEagerBytes);
      if (table.properties().number() != number
          || table.identity() != identity
          || table.fileBytes() != fileBytes
          || !Arrays.equals(table.smallestKey(), smallestKey)
          || !Arrays.equals(table.largestKey(), largestKey)) {
        table.release();
        throw new CorruptionException(
            table.path(), 0, "it is not the table that the manifest lists");
      }
      return table;
    }
  }

  /** Returns the manifest of a store that has no file yet. */
  public static Manifest empty(Lineage lineage, TableSettings settings) {
    return new Manifest(lineage, settings, 1, 0, List.of(), List.of());
  }

  public static List<Run> runsOf(Tree tree) {
    return tree.runs().stream()
        .map(run -> new Run(run.level(), run.tables().stream().map(Listing::of).toList()))
        .toList();
  }

  public List<Listing> tables() {
    return runs.stream().flatMap(run -> run.tables().stream()).toList();
  }

  /** Returns the logs and tables that the store in {@code folder} needs. */
  public Set<Path> files(StoreFolder folder) {
    Set<Path> files = new HashSet<>();
    logs.forEach(log -> files.add(folder.log(log.number())));
    tables().forEach(table -> files.add(folder.table(table.number())));
    return files;
  }
}
