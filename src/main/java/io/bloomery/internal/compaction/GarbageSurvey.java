package io.bloomery.internal.compaction;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.compaction.TableSample.Drawn;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates how much of each table newer writes hide. A deletion or an overwrite does not know the
 * size of what it replaces, so the survey asks from the other side: it looks up a sample of the
 * table's keys in each run that arrives over it.
 *
 * <p>A table is first read when something overlaps it. Safe for many threads, and none waits for
 * another: two may do the same work.
 */
public final class GarbageSurvey {
  private static final int MIN_SAMPLE = 8;
  private static final int MAX_SAMPLE = 64;

  /** With many tables or long keys the samples are smaller, to keep to about this much heap. */
  private static final int HEAP_BYTES = 1 << 20;

  private static final int HEAP_BYTES_PER_ENTRY = 56;

  /**
   * What is known of one table.
   *
   * @param sample null until something overlaps the table
   * @param hiders for each entry of the sample, the number of a newer write that hides it, if any
   * @param checkedUpTo the last write whose run has been asked
   * @param failedAt the last write of a tree that could not be read; the next flush brings a new
   *     try
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, printed or changed.
  private record Findings(
      @Nullable List<Drawn> sample, long[] hiders, long checkedUpTo, long failedAt) {
    static final Findings NONE = new Findings(null, new long[0], 0, 0);

    boolean isHidden(int index, Retention retention) {
      return sample != null
          && hiders[index] != NewerVersions.NONE
          && hiders[index] <= retention.firstReaderOf(sample.get(index).sequence());
    }
  }

  /** A table, and the runs over it that have not been asked about its sample. */
  private record Unchecked(Table table, List<SortedRun> newer) {}

  private final Map<Table, Findings> findings = Collections.synchronizedMap(new WeakHashMap<>());

  /** Returns whether {@link #shapeOf} would have to read nothing. */
  public boolean isUpToDate(Tree tree) {
    return unchecked(tree).findAny().isEmpty();
  }

  /** Describes {@code tree}, with what its runs hide of each other. */
  public Shape shapeOf(Tree tree, Retention retention) {
    unchecked(tree).forEach(each -> check(each.table, each.newer, tree));
    return Shape.of(tree, table -> hiddenShare(findingsOf(table), retention, null));
  }

  /** Describes the memtable. What it hides counts only in tables that it makes worth rewriting. */
  public MemtableFacts factsOf(Memtable memtable, Tree tree, MergeRule rule) {
    long entries = 0;
    double hiddenBytes = 0;
    for (Table table : tree.tables()) {
      entries += table.properties().entries();
      if (overlaps(memtable, table)) {
        Findings known =
            findingsOf(table).sample == null ? check(table, List.of(), tree) : findingsOf(table);
        double share = hiddenShare(known, rule.retention(), memtable);
        if (rule.isWorthRewriting(share)) {
          hiddenBytes += (share - hiddenShare(known, rule.retention(), null)) * table.rawBytes();
        }
      }
    }
    return MemtableFacts.of(memtable, entries, (long) hiddenBytes, rule.retention());
  }

  public void clear() {
    findings.clear();
  }

  private static boolean overlaps(Memtable memtable, Table table) {
    Entry first = memtable.cursor(KeyRange.from(table.smallestKey())).next();
    return memtable.hasRangeDeletions()
        || (first != null && first.compareKey(table.largestKey()) <= 0);
  }

  private Findings findingsOf(Table table) {
    return findings.getOrDefault(table, Findings.NONE);
  }

  private Stream<Unchecked> unchecked(Tree tree) {
    return IntStream.range(1, tree.runCount())
        .boxed()
        .flatMap(
            run ->
                tree.run(run).tables().stream()
                    .map(table -> new Unchecked(table, runsToAsk(table, run, tree))))
        .filter(each -> !each.newer.isEmpty());
  }

  private List<SortedRun> runsToAsk(Table table, int place, Tree tree) {
    Findings known = findingsOf(table);
    long checkedUpTo = tree.lastSequence() == known.failedAt ? known.failedAt : known.checkedUpTo;
    byte[] end = Bytes.successor(table.largestKey());
    return tree.runs().subList(0, place).stream()
        .filter(run -> run.lastSequence() > checkedUpTo)
        .filter(run -> !run.overlapping(table.smallestKey(), end).isEmpty())
        .toList();
  }

  /**
   * What cannot be read counts as live. A reader or a merge that needs it will report the cause.
   */
  private Findings check(Table table, List<SortedRun> newer, Tree tree) {
    Findings old = findingsOf(table);
    Findings next = new Findings(old.sample, old.hiders, old.checkedUpTo, tree.lastSequence());
    if (!table.isDamaged() && table.tryRetain()) {
      try {
        List<Drawn> sample =
            old.sample != null ? old.sample : TableSample.of(table, sampleSize(table, tree));
        NewerVersions versions = new NewerVersions(newer);
        long[] hiders = hidersOf(sample, old.hiders, versions);
        boolean isWhole = !newer.isEmpty() && !versions.hasMetClosedTable();
        next = new Findings(sample, hiders, isWhole ? tree.lastSequence() : old.checkedUpTo, 0);
      } catch (StoreException e) {
        Diagnostics.debug("could not look for dead entries in a table", e);
      } finally {
        table.release();
      }
    }
    findings.put(table, next);
    return next;
  }

  private static int sampleSize(Table table, Tree tree) {
    long entryBytes = (long) HEAP_BYTES_PER_ENTRY + table.smallestKey().length;
    long affordable = HEAP_BYTES / (entryBytes * tree.tableCount());
    return (int) Math.max(MIN_SAMPLE, Math.min(MAX_SAMPLE, affordable));
  }

  private static long[] hidersOf(List<Drawn> sample, long[] known, NewerVersions versions) {
    long[] hiders = Arrays.copyOf(known, sample.size());
    for (int i = 0; i < hiders.length; i++) {
      byte[] key = sample.get(i).key();
      if (hiders[i] == NewerVersions.NONE) {
        hiders[i] = versions.find(key, KeyHash.of(key), Entry.NEWEST);
      }
    }
    return hiders;
  }

  private static double hiddenShare(
      Findings known, Retention retention, @Nullable Memtable memtable) {
    List<Drawn> sample = known.sample == null ? List.of() : known.sample;
    int hidden = 0;
    for (int i = 0; i < sample.size(); i++) {
      if (known.isHidden(i, retention)
          || (memtable != null && hides(memtable, sample.get(i), retention))) {
        hidden++;
      }
    }
    return (double) hidden / Math.max(1, sample.size());
  }

  private static boolean hides(Memtable memtable, Drawn entry, Retention retention) {
    long reader = retention.firstReaderOf(entry.sequence());
    return memtable.covering(entry.key(), reader) != null
        || (memtable.mayContain(KeyHash.of(entry.key()))
            && memtable.find(entry.key(), reader) != null);
  }
}
