package io.bloomery.internal.metrics;

import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableProperties;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.TableStats;
import java.util.Optional;

/** One table's figures. It holds no reference to the table, whose memory it would keep alive. */
public record TableFigures(
    String fileName,
    int level,
    int run,
    TableProperties properties,
    long fileBytes,
    long blocks,
    FilterKind filterKind,
    PrefixRule prefixes,
    long filterBytes,
    long rangeFilterBytes,
    double bitsPerKey,
    double predictedFalsePositiveRate,
    long observedChecks,
    long observedFalsePositives,
    long hashes,
    long indexBytes,
    long rangeDeletionBytes,
    boolean isDamaged)
    implements TableStats {

  public static TableFigures of(Table table, int level, int run) {
    FilterBlock block = table.filterBlock();
    TableFilter filter = table.filter();
    long filterBytes = filter == null ? 0 : filter.memoryBytes();
    long rangeFilterBytes = table.rangeFilter().memoryBytes();
    return new TableFigures(
        table.path().getFileName().toString(),
        level,
        run,
        table.properties(),
        table.fileBytes(),
        table.index().blockCount(),
        block.kind(),
        block.prefixes(),
        filterBytes + rangeFilterBytes,
        rangeFilterBytes,
        8.0 * filterBytes / Math.max(1, block.hashCount()),
        filter == null ? 1 : filter.falsePositiveRate(),
        table.traffic().checks(),
        table.traffic().falsePositives(),
        block.hashCount(),
        table.index().memoryBytes(),
        table.deletions().memoryBytes(),
        table.isDamaged());
  }

  /** Returns whether {@link #of} would give these figures again. It allocates nothing. */
  @SuppressWarnings("ReferenceEquality") // Each table has properties of its own.
  boolean areTrueOf(Table table, int levelNow, int runNow) {
    return properties == table.properties()
        && level == levelNow
        && run == runNow
        && observedChecks == table.traffic().checks()
        && rangeFilterBytes == table.rangeFilter().memoryBytes()
        && filterBytes == table.filterBytes() + rangeFilterBytes
        && (blocks > 0 || table.index().blockCount() == 0) // It may have been unreadable.
        && isDamaged == table.isDamaged();
  }

  @Override
  public byte[] smallestKey() {
    return properties.smallestKey().clone();
  }

  @Override
  public byte[] largestKey() {
    return properties.largestKey().clone();
  }

  @Override
  public int prefixLength() {
    return prefixes.length();
  }

  @Override
  public Optional<Byte> prefixDelimiter() {
    return prefixes.depth() == 0 ? Optional.empty() : Optional.of(prefixes.delimiter());
  }

  @Override
  public int prefixDepth() {
    return prefixes.depth();
  }

  @Override
  public long rangeDeletions() {
    return properties.rangeDeletions();
  }

  @Override
  public long entries() {
    return properties.entries();
  }

  @Override
  public long keys() {
    return properties.keys();
  }

  @Override
  public long deletions() {
    return properties.deletions();
  }

  @Override
  public String toString() {
    return fileName + " (level " + level + ", " + keys() + " keys, filter " + filterKind + ")";
  }
}
