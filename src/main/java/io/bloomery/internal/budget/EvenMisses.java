package io.bloomery.internal.budget;

import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import java.util.ArrayList;
import java.util.List;

/**
 * The share of missing keys that would reach each table, if they were spread like the stored keys.
 * This is what the budget assumes until it has seen traffic. A pure function.
 */
public final class EvenMisses {
  private static final int SAMPLES = 128;

  private EvenMisses() {}

  /** Returns a rate for each table, in the order of {@link Tree#tables}. */
  public static double[] rates(Tree tree) {
    List<Table> tables = tree.tables();
    long allKeys = keysIn(tables);
    List<byte[]> samples = sampleKeys(tables, SAMPLES);
    double[] rates = new double[tables.size()];
    int next = 0;
    for (SortedRun run : tree.runs()) {
      double runKeys = keysIn(run.tables());
      double covered = samples.stream().filter(key -> run.tableFor(key) != null).count();
      // A run covers at least its own keys, even if no sample fell among them.
      double runRate = Math.max(covered / samples.size(), runKeys / allKeys);
      for (Table table : run.tables()) {
        rates[next++] = runRate * keysIn(table) / runKeys;
      }
    }
    return rates;
  }

  /** Takes separators from the indexes, at even steps through all the keys. */
  public static List<byte[]> sampleKeys(List<Table> tables, int count) {
    List<byte[]> samples = new ArrayList<>();
    double step = (double) keysIn(tables) / count;
    double position = step / 2;
    for (Table table : tables) {
      for (; position < keysIn(table); position += step) {
        int block = (int) (position / keysIn(table) * table.index().blockCount());
        samples.add(
            table.index().blockCount() == 0 ? table.smallestKey() : table.index().separator(block));
      }
      position -= keysIn(table);
    }
    return samples;
  }

  private static long keysIn(List<Table> tables) {
    return tables.stream().mapToLong(EvenMisses::keysIn).sum();
  }

  private static long keysIn(Table table) {
    return Math.max(1, table.filterBlock().hashCount());
  }
}
