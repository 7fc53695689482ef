package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableProperties;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds space when the disk has no room for a merge. A merge keeps all its inputs until its last
 * output is written. Shrinking rewrites a table alone, without the entries that newer runs hide,
 * and so needs room only for what stays of that table.
 *
 * <p>Each table is read first, to learn what would stay. The oldest go first: once their values are
 * gone, the deletions in newer tables hide nothing, and go too. One thread at a time may pick, and
 * any may ask {@link #mayHaveWork}.
 */
public final class Shrinker {
  /** How much of a table must go for it to be rewritten. */
  public enum Gain {
    /** One byte in 64. */
    WORTHWHILE(1.0 / 64),
    /** One byte in 512. */
    SMALL(1.0 / 512),
    /** Anything. Otherwise deletions that are spread thinly over many tables would never pay. */
    ANY(Double.MIN_VALUE);

    private final double share;

    Gain(double share) {
      this.share = share;
    }
  }

  /** How often a table is read again only because more of it may have expired. */
  private static final long EXPIRY_RECHECK_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** The share of a table that would go and the bytes that would stay, as of a write and a time. */
  private record Estimate(long sequence, long time, double gain, long bytes) {
    boolean isWorth(Gain least, long roomBytes) {
      return gain >= least.share && bytes <= roomBytes;
    }
  }

  private final Map<Table, Estimate> estimates = Collections.synchronizedMap(new WeakHashMap<>());
  private final Health health;

  public Shrinker(Health health) {
    this.health = health;
  }

  /**
   * Returns the plans of the next job: the oldest tables that fit in {@code roomBytes}, of those
   * with the highest gain down to {@code least}. No other merge may remove a table of {@code tree}
   * meanwhile.
   */
  public List<Compaction> pick(Tree tree, Retention retention, long roomBytes, Gain least) {
    return EnumSet.range(Gain.WORTHWHILE, least).stream()
        .map(gain -> pickGaining(gain, tree, retention, roomBytes))
        .filter(job -> !job.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private List<Compaction> pickGaining(Gain gain, Tree tree, Retention retention, long roomBytes) {
    List<Table> tables = tree.tables();
    long sequence = lastSeenByAll(tree, retention);
    List<Compaction> job = new ArrayList<>();
    long room = Math.max(0, roomBytes);
    long toRead = CompactionPicker.jobBytes(tables.size());
    for (int run = tree.runCount() - 1; run >= 0 && job.isEmpty(); run--) {
      for (Table table : tree.run(run).tables()) {
        if (toRead > 0 && mayShrink(table, tree)) {
          Estimate estimate = estimate(table, tree, retention, sequence);
          if (estimate.isWorth(gain, room)) {
            job.add(Compaction.inPlace(Compaction.Reason.NO_ROOM, table, tree));
            // Further tables get only half of what is left, since these sizes are estimates.
            room = (room - estimate.bytes) / (job.size() == 1 ? 2 : 1);
            toRead -= table.fileBytes();
          }
        }
      }
    }
    return job;
  }

  /** Returns false if {@link #pick} would find nothing worthwhile. It reads no table. */
  public boolean mayHaveWork(Tree tree, Retention retention, long roomBytes) {
    long sequence = lastSeenByAll(tree, retention);
    return tree.tables().stream()
        .filter(table -> mayShrink(table, tree))
        .map(table -> knownEstimate(table, retention, sequence))
        .anyMatch(known -> known == null || known.isWorth(Gain.WORTHWHILE, Math.max(0, roomBytes)));
  }

  private static long lastSeenByAll(Tree tree, Retention retention) {
    return tree.tables().stream()
        .mapToLong(table -> table.properties().lastSequence())
        .filter(retention::isSeenByAll)
        .max()
        .orElse(0);
  }

  /** Hears that values have gone, so that the deletions over them may now go too. */
  public void shrunk() {
    estimates
        .keySet()
        .removeIf(table -> table.properties().deletions() > 0 || !table.deletions().isEmpty());
  }

  /** Hears that what stays of a table was more than {@code roomBytes}, whatever the estimate. */
  public void didNotFit(Table table, long roomBytes) {
    estimates.computeIfPresent(
        table,
        (same, old) -> new Estimate(old.sequence, old.time, old.gain, Math.max(0, roomBytes) + 1));
  }

  /** Spares the reading of a table that has no dead entry, and lies under no newer one. */
  private static boolean mayShrink(Table table, Tree tree) {
    TableProperties properties = table.properties();
    byte[] end = Bytes.successor(table.largestKey());
    return !table.isDamaged()
        && (properties.deletions() > 0
            || properties.rangeDeletions() > 0
            || properties.supersededBytes() > 0
            || properties.reclaimAt() != Entry.NEVER
            || tree.runs().stream()
                .takeWhile(run -> run.tableFor(table.smallestKey()) != table)
                .anyMatch(run -> !run.overlapping(table.smallestKey(), end).isEmpty()));
  }

  private Estimate estimate(Table table, Tree tree, Retention retention, long sequence) {
    long time = retention.expiryHorizon();
    Estimate estimate = knownEstimate(table, retention, sequence);
    if (estimate == null) {
      MergeInput.Survivors staying =
          Compaction.inPlace(Compaction.Reason.NO_ROOM, table, tree)
              .read(tree, KeyRange.all(), retention, health::checkOpen)
              .prune();
      double share =
          (double) bytesOf(staying.entries(), staying.deletions())
              / bytesOf(table.cursor(KeyRange.all(), BlockObserver.MERGE), table.deletions());
      estimate = new Estimate(sequence, time, 1 - share, (long) (share * table.fileBytes()));
      estimates.put(table, estimate);
    }
    return estimate;
  }

  /** Returns null if the table has not been read yet, or may have changed its worth since. */
  private @Nullable Estimate knownEstimate(Table table, Retention retention, long sequence) {
    Estimate known = estimates.get(table);
    return known == null
            || known.sequence < sequence
            || mayHaveExpiredOtherwise(table, known.time, retention.expiryHorizon())
        ? null
        : known;
  }

  /** Returns whether a different part of a table may have expired {@code now} than {@code then}. */
  private static boolean mayHaveExpiredOtherwise(Table table, long then, long now) {
    long reclaimAt = table.properties().reclaimAt();
    return (reclaimAt <= then && now < then)
        || (reclaimAt <= now && (then < reclaimAt || now - then > EXPIRY_RECHECK_NANOS));
  }

  private long bytesOf(EntryCursor entries, RangeDeletions deletions) {
    long bytes =
        deletions.tombstones().stream()
            .mapToLong(each -> each.start().length + each.end().length)
            .sum();
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      health.checkOpen();
      bytes += entry.encodedLength();
    }
    return bytes;
  }
}
