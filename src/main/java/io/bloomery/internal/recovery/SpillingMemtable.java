package io.bloomery.internal.recovery;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.memtable.Memtable;
import java.util.function.Consumer;

/**
 * Sorts the entries of logs in bounded memory: it fills one memtable after another, and hands each
 * full one over. A log may have been written with far more memory than its reader has.
 */
public final class SpillingMemtable {
  private final long pieceBytes;
  private final long capacityBytes;
  private final Consumer<Memtable> full;
  private Memtable current;
  private boolean isWhole = true;

  /** Cuts at {@code pieceBytes}, and makes memtables that are sized for {@code capacityBytes}. */
  public SpillingMemtable(long pieceBytes, long capacityBytes, Consumer<Memtable> full) {
    this.pieceBytes = pieceBytes;
    this.capacityBytes = capacityBytes;
    this.full = full;
    this.current = new Memtable(capacityBytes);
  }

  public void add(Entry entry) {
    if (current.bytes() >= pieceBytes) {
      full.accept(current);
      current = new Memtable(capacityBytes);
      isWhole = false;
    }
    current.add(entry);
  }

  /** Returns the entries that have not been handed over. */
  public Memtable last() {
    return current;
  }

  /** Returns whether all entries fitted into one piece. */
  boolean isWhole() {
    return isWhole;
  }
}
