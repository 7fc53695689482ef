package io.bloomery.internal.read;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Moment;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.CountingObserver;
import io.bloomery.internal.sstable.BlockObserver;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.tree.SortedRun;
import io.bloomery.internal.tree.View;
import io.bloomery.options.KeyRange;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One scan, which holds its view until it is closed. One thread steps; any may close. */
public final class Scan implements BlockObserver {
  private final Scans owner;
  private final View view;
  private final KeyRange range;
  private final CountingObserver counting;
  private final Complaints complaints;
  private final SpareBuffers buffers = new SpareBuffers();
  private @Nullable SeekableCursor rows;
  private long blocksLeftToCache;
  private int unreportedSteps;
  private boolean hasPassedDead;
  private volatile boolean closed;
  private volatile @Nullable Reference<Object> handle;

  Scan(
      Scans owner,
      View view,
      KeyRange range,
      CountingObserver counting,
      Complaints complaints,
      long blocksToCache) {
    this.owner = owner;
    this.view = view;
    this.range = range;
    this.counting = counting;
    this.complaints = complaints;
    this.blocksLeftToCache = blocksToCache;
    this.unreportedSteps = complaints.unreportedSteps();
  }

  void start(Moment moment, boolean useFilters) {
    byte[] prefix = useFilters ? SharedPrefix.of(range) : Bytes.EMPTY;
    Rows all = new Rows(range, moment, this::passDead);
    view.memtables().forEach(all::add);
    for (SortedRun run : view.tree().runs()) {
      all.add(
          run.cursor(range, this, table -> mustRead(table, prefix)),
          run.lastSequence(),
          run.hasRangeDeletions() ? run : null);
    }
    rows = all;
  }

  /**
   * Lays the writes that {@code newer} has now over the rows, and judges their expiry at {@code
   * moment}.
   */
  public void layUnder(Memtable newer, Moment moment) {
    Rows both = new Rows(range, moment.withSequence(newer.lastSequence()), dead -> {});
    both.add(newer);
    both.add(requireNonNull(rows), 0, null);
    rows = both;
  }

  /** Has every step and seek pass through a cursor that watches them. */
  public void watchWith(UnaryOperator<SeekableCursor> watcher) {
    rows = watcher.apply(requireNonNull(rows));
  }

  /** Returns the next live entry, or null at the end. */
  public @Nullable Entry next() {
    Entry entry = requireNonNull(rows).next();
    return entry == null ? null : entry.loaded();
  }

  /** Goes on from {@code key}, or from as near to it as the range reaches. */
  public void seek(byte[] key) {
    KeyRange rest = range.startingAt(key);
    requireNonNull(rows)
        .seek(range.isReversed() ? requireNonNull(rest.upperBound()) : rest.lowerBound());
  }

  private void passDead(Entry entry) {
    hasPassedDead = true;
    if (++unreportedSteps >= Complaints.STEPS_PER_REPORT) {
      unreportedSteps = 0;
      complaints.passedDead(view, entry.key());
    }
  }

  private boolean mustRead(Table table, byte[] prefix) {
    boolean mustRead = mayHoldPrefix(table, prefix);
    if (mustRead) {
      table.traffic().scanned();
    }
    return mustRead;
  }

  private boolean mayHoldPrefix(Table table, byte[] prefix) {
    if (!table.filtersPrefix(prefix)) {
      return true;
    }
    boolean passed = table.mayContainPrefix(prefix);
    counting.checkedPrefix(table, passed);
    return passed;
  }

  @Override
  public void fetched(Table table, int block, boolean fromCache) {
    counting.fetched(table, block, fromCache);
  }

  @Override
  public boolean wantsCached() {
    return blocksLeftToCache-- > 0;
  }

  @Override
  public byte @Nullable [] lendBuffer() {
    return buffers.lend();
  }

  View view() {
    return view;
  }

  /** Ties this scan to the object that its user holds. */
  public void heldBy(Object cursor) {
    handle = new PhantomReference<>(cursor, null);
  }

  boolean isUnreachable() {
    Reference<Object> cursor = handle;
    return cursor != null && cursor.refersTo(null);
  }

  public boolean isClosed() {
    return closed;
  }

  public void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the cursor or its store is closed");
    }
  }

  /** As {@link #close}, for the user, who thereby says that no entry is in use. */
  public void finish() {
    close();
    buffers.giveBack();
  }

  public void close() {
    closed = true;
    if (owner.forget(this)) {
      view.release();
      if (hasPassedDead) {
        complaints.scanEnded(unreportedSteps);
      }
    }
  }
}
