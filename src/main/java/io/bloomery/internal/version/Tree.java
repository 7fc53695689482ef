package io.bloomery.internal.version;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Deletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The sorted runs of a store, newest first. A flush adds a run, and a merge puts its result into
 * the oldest of the runs that it reads. Immutable.
 */
public final class Tree implements Deletions, OlderData {
  /** The level of the oldest run, once a merge has reached it. A flush makes a run of level 0. */
  public static final int LAST_LEVEL = 6;

  public static final Tree EMPTY = new Tree(List.of());

  private final SortedRun[] runs;
  private final long lastSequence;
  private final long fileBytes;
  private final long largestTableBytes;
  private final int tableCount;

  public Tree(List<SortedRun> runs) {
    this.runs = runs.toArray(SortedRun[]::new);
    this.lastSequence = runs.stream().mapToLong(SortedRun::lastSequence).max().orElse(0);
    this.fileBytes = runs.stream().mapToLong(SortedRun::fileBytes).sum();
    List<Table> tables = tables();
    this.tableCount = tables.size();
    this.largestTableBytes = tables.stream().mapToLong(Table::fileBytes).max().orElse(0);
  }

  public static long fileBytes(List<Table> tables) {
    long bytes = 0;
    for (Table table : tables) {
      bytes += table.fileBytes();
    }
    return bytes;
  }

  public long fileBytes() {
    return fileBytes;
  }

  public long largestTableBytes() {
    return largestTableBytes;
  }

  /** Returns the newest write that any table has. */
  public long lastSequence() {
    return lastSequence;
  }

  public int runCount() {
    return runs.length;
  }

  public int tableCount() {
    return tableCount;
  }

  public SortedRun run(int index) {
    return runs[index];
  }

  public List<SortedRun> runs() {
    return List.of(runs);
  }

  public List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    for (SortedRun run : runs) {
      tables.addAll(run.tables());
    }
    return tables;
  }

  public boolean contains(Table table) {
    // The oldest runs have the most tables.
    for (int run = runs.length - 1; run >= 0; run--) {
      if (runs[run].tableFor(table.smallestKey()) == table) {
        return true;
      }
    }
    return false;
  }

  /** Returns the tables that {@code other} lacks. It passes over the runs that the two share. */
  public List<Table> tablesNotIn(Tree other) {
    List<SortedRun> shared = other.runs();
    return Arrays.stream(runs)
        .filter(run -> !shared.contains(run))
        .flatMap(run -> run.tables().stream())
        .filter(table -> !other.contains(table))
        .toList();
  }

  /** Returns the place of the run that has {@code table}. */
  public int runOf(Table table) {
    int run = 0;
    while (runs[run].tableFor(table.smallestKey()) != table) {
      run++;
    }
    return run;
  }

  public Tree olderThan(int run) {
    return new Tree(runs().subList(run + 1, runs.length));
  }

  /** Returns the tree that has only the {@code wanted} tables. */
  public Tree only(Predicate<Table> wanted) {
    List<SortedRun> next = new ArrayList<>();
    for (SortedRun run : runs) {
      List<Table> kept = run.tables().stream().filter(wanted).toList();
      if (!kept.isEmpty()) {
        next.add(kept.size() == run.tables().size() ? run : new SortedRun(run.level(), kept));
      }
    }
    return new Tree(next);
  }

  @Override
  public boolean mayContain(byte[] key) {
    long hash = KeyHash.of(key);
    for (SortedRun run : runs) {
      if (run.tableThatMayHold(key, hash) != null) {
        return true;
      }
    }
    return false;
  }

  @Override
  public @Nullable RangeTombstone covering(byte[] key, long sequence) {
    RangeTombstone tombstone = null;
    for (int run = 0; tombstone == null && run < runs.length; run++) {
      tombstone = runs[run].covering(key, sequence);
    }
    return tombstone;
  }

  @Override
  public boolean hasRangeDeletions() {
    return Arrays.stream(runs).anyMatch(SortedRun::hasRangeDeletions);
  }

  @Override
  public boolean overlaps(RangeTombstone tombstone) {
    return Arrays.stream(runs)
        .anyMatch(run -> !run.overlapping(tombstone.start(), tombstone.end()).isEmpty());
  }

  /** Adds up a figure of each table, for the share of it between two keys. Reads no block. */
  public double estimate(byte[] from, byte @Nullable [] until, ToLongFunction<Table> figure) {
    return Arrays.stream(runs)
        .flatMap(run -> run.overlapping(from, until).stream())
        .mapToDouble(table -> table.shareOf(from, until) * figure.applyAsLong(table))
        .sum();
  }

  /** Returns this tree with a flush's tables, if it wrote any, as the newest run. */
  public Tree withFlushed(List<Table> flushed) {
    List<SortedRun> next = new ArrayList<>(runs());
    if (!flushed.isEmpty()) {
      next.add(0, new SortedRun(0, flushed));
    }
    return new Tree(next);
  }

  /**
   * Returns this tree without the {@code removed} tables, and with others added.
   *
   * @param added the new tables of some of this tree's runs
   */
  public Tree withCompacted(Set<Table> removed, Map<SortedRun, List<Table>> added) {
    if (!runs().containsAll(added.keySet())) {
      throw new AssertionError("the run for a merge's output has left the tree");
    }
    List<SortedRun> next = new ArrayList<>();
    for (SortedRun run : runs) {
      List<Table> tables = new ArrayList<>(run.tables());
      List<Table> joining = added.getOrDefault(run, List.of());
      if (!tables.removeIf(removed::contains) && joining.isEmpty()) {
        next.add(run);
      } else if (tables.addAll(joining) || !tables.isEmpty()) {
        tables.sort(Comparator.comparing(Table::smallestKey, Bytes::compare));
        next.add(new SortedRun(run == runs[runs.length - 1] ? LAST_LEVEL : run.level(), tables));
      }
    }
    return new Tree(next);
  }
}
