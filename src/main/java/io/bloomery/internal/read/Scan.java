package io.bloomery.internal.read;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.budget.RangeFilterBuilder;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.View;
import io.bloomery.options.KeyRange;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One scan, which holds its view until it is closed. One thread steps; any may close. */
public final class Scan implements BlockObserver {
  private final Scans owner;

  private final KeyRange range;
  private final CountingObserver counting;
  private final ReadCompactionTrigger trigger;
  private final SpareBuffers buffers = new SpareBuffers();

  // A close sets these to null, so that a closed cursor which is still referenced keeps nothing.
  private volatile @Nullable View view;
  private @Nullable SeekableCursor rows;
  private @Nullable Entry current;

  private @Nullable ScanFilters filters;

  /** Whether a block has been fetched since the last table was opened. */
  private boolean hasFetched;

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
      ReadCompactionTrigger trigger,
      long blocksToCache) {
    this.owner = owner;
    this.view = view;
    this.range = range;
    this.counting = counting;
    this.trigger = trigger;
    this.blocksLeftToCache = blocksToCache;
    this.unreportedSteps = trigger.unreportedSteps();
  }

  void start(ReadPoint readPoint, boolean useFilters, RangeFilterBuilder rangeFilters) {
    filters = useFilters ? new ScanFilters(range, counting, rangeFilters) : null;
    View held = ifOpen(view);
    Rows all = new Rows(range, readPoint, (dead, steps) -> passDead(held, dead, steps));
    held.memtables().forEach(all::add);
    for (SortedRun run : held.tree().runs()) {
      all.add(
          run.cursor(range, this, this::mustRead),
          run.lastSequence(),
          run.hasRangeDeletions() ? run : null);
    }
    rows = all;
  }

  /** Has every step and seek pass through a transaction's cursor, which adds its own writes. */
  public void watchWith(UnaryOperator<SeekableCursor> watcher) {
    rows = watcher.apply(ifOpen(rows));
  }

  /** Returns the next live entry, or null at the end. */
  public @Nullable Entry next() {
    current = null;
    Entry entry = ifOpen(rows).next();
    current = entry;
    return entry;
  }

  /** Reads the value of the current entry, if that is large and still unread. */
  public void loadValue() {
    Entry entry = current;
    current = entry == null ? null : entry.loaded();
  }

  /** Returns what the last step gave, unless a seek or a failure has followed. */
  public @Nullable Entry current() {
    return current;
  }

  /** Goes on from {@code key}, or from as near to it as the range reaches. */
  public void seek(byte[] key) {
    KeyRange rest = range.startingAt(key);
    ifOpen(rows).seek(range.isReversed() ? requireNonNull(rest.upperBound()) : rest.lowerBound());
    current = null;
  }

  private void passDead(View held, Entry entry, int steps) {
    hasPassedDead = true;
    unreportedSteps += steps;
    if (unreportedSteps >= ReadCompactionTrigger.STEPS_PER_REPORT) {
      unreportedSteps = 0;
      trigger.passedDead(held, entry.key());
    }
  }

  private boolean mustRead(Table table) {
    hasFetched = false;
    boolean mustRead = filters == null || filters.mayHoldEntry(table);
    if (mustRead) {
      table.traffic().scanned();
    }
    return mustRead;
  }

  @Override
  public void fetched(Table table, int block, boolean fromCache) {
    hasFetched = true;
    counting.fetched(table, block, fromCache);
  }

  @Override
  public void began(Table table, @Nullable Entry first) {
    if (filters != null && hasFetched) {
      filters.began(table, first);
    }
  }

  @Override
  public boolean wantsCached() {
    return blocksLeftToCache-- > 0;
  }

  @Override
  public byte @Nullable [] lendBuffer() {
    return buffers.lend();
  }

  /** Returns null after the close. */
  @Nullable View view() {
    return view;
  }

  /** Returns about the bytes of the blocks that this holds. Any thread may ask. */
  long blockBytes() {
    View held = view;
    Entry row = current;
    return held == null
        ? 0
        : (long) held.tree().runCount() * SpareBuffers.BYTES
            + (row != null && row.isLarge() && row.isLoaded() ? row.encodedLength() : 0);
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
      throw closedException();
    }
  }

  private static <T> T ifOpen(@Nullable T part) {
    if (part == null) {
      throw closedException();
    }
    return part;
  }

  private static IllegalStateException closedException() {
    return new IllegalStateException("the cursor or its store is closed");
  }

  /** As {@link #close}, for the user, who thereby says that no entry is in use. */
  public void finish() {
    close();
    buffers.giveBack();
  }

  public void close() {
    closed = true;
    if (owner.forget(this)) {
      View held = requireNonNull(view);
      view = null;
      rows = null;
      current = null;
      held.release();
      if (hasPassedDead) {
        trigger.scanEnded(unreportedSteps);
      }
    }
  }
}
