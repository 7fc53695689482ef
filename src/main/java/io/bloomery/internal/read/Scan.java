package io.bloomery.internal.read;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.filter.Prefix;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.View;
import io.bloomery.options.KeyRange;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.util.Arrays;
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

  void start(ReadPoint readPoint, boolean useFilters) {
    Prefix prefix = new Prefix(useFilters ? sharedPrefix(range) : Bytes.EMPTY);
    View held = ifOpen(view);
    Rows all = new Rows(range, readPoint, (dead, steps) -> passDead(held, dead, steps));
    held.memtables().forEach(all::add);
    for (SortedRun run : held.tree().runs()) {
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
  public void layUnder(Memtable newer, ReadPoint readPoint) {
    Rows both = new Rows(range, readPoint.withSequence(newer.lastSequence()), (dead, steps) -> {});
    both.add(newer);
    both.add(ifOpen(rows), 0, null);
    rows = both;
  }

  /** Has every step and seek pass through a cursor that watches them. */
  public void watchWith(UnaryOperator<SeekableCursor> watcher) {
    rows = watcher.apply(ifOpen(rows));
  }

  /** Returns the next live entry, or null at the end. */
  public @Nullable Entry next() {
    current = null;
    Entry entry = ifOpen(rows).next();
    entry = entry == null ? null : entry.loaded();
    current = entry;
    return entry;
  }

  /** Returns what the last step gave, unless a seek or a failure has followed. */
  public @Nullable Entry current() {
    return current;
  }

  /** Goes on from {@code key}, or from as near to it as the range reaches. */
  public void seek(byte[] key) {
    KeyRange rest = range.startingAt(key);
    current = null;
    ifOpen(rows).seek(range.isReversed() ? requireNonNull(rest.upperBound()) : rest.lowerBound());
  }

  private void passDead(View held, Entry entry, int steps) {
    hasPassedDead = true;
    unreportedSteps += steps;
    if (unreportedSteps >= ReadCompactionTrigger.STEPS_PER_REPORT) {
      unreportedSteps = 0;
      trigger.passedDead(held, entry.key());
    }
  }

  private boolean mustRead(Table table, Prefix prefix) {
    boolean mustRead = mayHoldPrefix(table, prefix);
    if (mustRead) {
      table.traffic().scanned();
    }
    return mustRead;
  }

  private boolean mayHoldPrefix(Table table, Prefix prefix) {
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
            + (row != null && row.isLarge() ? row.encodedLength() : 0);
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

  /**
   * Returns the start that all keys of a range must have, for the prefix filters.
   *
   * <p>Keys share what the two bounds share. If the upper bound then ends, one above the lower, it
   * is itself the first key with that byte, so they share the lower one's too. With that, or with
   * no upper bound, they also share any FF bytes that follow, since no byte is larger.
   */
  private static byte[] sharedPrefix(KeyRange range) {
    byte[] lower = range.lowerBound();
    byte[] upper = range.upperBound();
    int length = upper == null ? 0 : Bytes.sharedLength(lower, upper);
    boolean endsOneAbove =
        upper != null
            && length < lower.length
            && length == upper.length - 1
            && upper[length] == (byte) (lower[length] + 1);
    if (upper == null || endsOneAbove) {
      length += endsOneAbove ? 1 : 0;
      while (length < lower.length && lower[length] == (byte) 0xFF) {
        length++;
      }
    }
    return Arrays.copyOf(lower, length);
  }
}
