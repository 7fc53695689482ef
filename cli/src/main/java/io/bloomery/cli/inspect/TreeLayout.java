package io.bloomery.cli.inspect;

import io.bloomery.cli.text.Figures;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.budget.EvenMisses;
import io.bloomery.internal.entry.Entry;
import io.bloomery.stats.TableStats;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Where to draw each table along the keys. Keys have no natural scale, so a sample of the stored
 * keys is set at even steps, and with it the tables' own first and last keys.
 */
public final class TreeLayout {
  private static final int SAMPLES = 512;
  private static final int FEW_BLOCKS = 32;

  private final List<byte[]> bounds;
  private final List<List<TableStats>> runs;

  public TreeLayout(Inspection store) {
    this(store, List.of());
  }

  /** Also makes a place for each of {@code otherKeys}. */
  TreeLayout(Inspection store, List<byte[]> otherKeys) {
    List<TableStats> tables = store.stats().tableStats();
    Set<byte[]> sorted = new TreeSet<>(Arrays::compareUnsigned);
    sorted.addAll(otherKeys);
    if (tables.stream().mapToLong(TableStats::blocks).sum() <= FEW_BLOCKS) {
      sorted.addAll(allKeys(store));
    }
    sorted.addAll(EvenMisses.sampleKeys(store.tree().tables(), SAMPLES));
    tables.forEach(table -> sorted.addAll(List.of(table.smallestKey(), table.largestKey())));
    bounds = List.copyOf(sorted);
    runs =
        List.copyOf(
            tables.stream()
                .collect(Collectors.groupingBy(TableStats::run, TreeMap::new, Collectors.toList()))
                .values());
  }

  /** The indexes name one key for each block, which is too few for a small store. */
  private static List<byte[]> allKeys(Inspection store) {
    try {
      return SampledBlock.from(store.tree().tables(), FEW_BLOCKS).stream()
          .flatMap(block -> block.entries().stream().map(Entry::key))
          .toList();
    } catch (CorruptionException e) {
      return List.of(); // The picture is only rougher.
    }
  }

  /** Returns the tables of each run, newest run first. */
  public List<List<TableStats>> runs() {
    return runs;
  }

  /** Returns where a table starts, from 0 to 1. */
  public double start(TableStats table) {
    return (double) rank(table.smallestKey()) / bounds.size();
  }

  public double end(TableStats table) {
    return (rank(table.largestKey()) + 1.0) / bounds.size();
  }

  static char[] blankStrip(int width) {
    return "·".repeat(width).toCharArray();
  }

  /** Shades the part of a strip from one key to another. */
  void draw(char[] strip, byte[] first, byte[] last, char shade) {
    Arrays.fill(
        strip,
        rank(first) * strip.length / bounds.size(),
        (int) Math.ceil((rank(last) + 1.0) * strip.length / bounds.size()),
        shade);
  }

  private int rank(byte[] key) {
    return Collections.binarySearch(bounds, key, Arrays::compareUnsigned);
  }

  /** Describes a run in a few words. */
  public static String summary(List<TableStats> run) {
    long ranges = run.stream().mapToLong(TableStats::rangeDeletions).sum();
    return Figures.count(run.size(), "table")
        + ", "
        + Figures.count(run.stream().mapToLong(TableStats::keys).sum(), "key")
        + ", "
        + (ranges == 0 ? "" : Figures.count(ranges, "range deletion") + ", ")
        + Figures.bytes(run.stream().mapToLong(TableStats::fileBytes).sum());
  }
}
