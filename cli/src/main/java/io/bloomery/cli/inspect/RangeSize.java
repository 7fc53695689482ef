package io.bloomery.cli.inspect;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.options.KeyRange;

/**
 * How much a range of keys holds: its share of the tables, and its rows in the memtables. Indexes
 * place a key only to within a block, and would give many a small range no bytes at all. So the
 * live keys and values of a small range are counted.
 */
record RangeSize(long bytes, boolean isEstimate) {
  static final RangeSize NONE = new RangeSize(0, false);

  /** Two blocks, by which an estimate may be off in each run. */
  private static final int SMALL_BYTES = 8 << 10;

  static RangeSize of(Inspection store, KeyRange range) {
    long bytes = store.store().estimatedBytes(range);
    if (bytes <= SMALL_BYTES) {
      return counted(store.store(), range);
    }
    for (Memtable memtable : store.memtables()) {
      EntryCursor entries = memtable.cursor(range);
      for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
        bytes += entry.isDeletion() ? 0 : entry.keyLength() + entry.valueLength();
      }
    }
    return new RangeSize(bytes, true);
  }

  private static RangeSize counted(Store store, KeyRange range) {
    long bytes = 0;
    try (Cursor rows = store.scan(range)) {
      while (rows.next()) {
        bytes += rows.key().length + rows.value().length;
      }
    }
    return new RangeSize(bytes, false);
  }

  RangeSize plus(RangeSize other) {
    return new RangeSize(bytes + other.bytes, isEstimate || other.isEstimate);
  }

  /** Adds the fields to a result, and returns the size in words. */
  String describe(Result result) {
    result.put("bytes", bytes).put("isEstimate", isEstimate);
    return (isEstimate ? "about " : "") + Figures.bytes(bytes);
  }
}
