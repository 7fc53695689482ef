package io.bloomery.internal.table;

import org.jspecify.annotations.Nullable;

/**
 * Holds a block for as long as the next key of a batch needs it, so that lookups made in key order
 * fetch each block once, with or without a cache. For one thread.
 */
public final class RecentBlock {
  private @Nullable Table table;
  private int number;
  private byte @Nullable [] block;
  private byte @Nullable [] nextKey;

  /** Names the key that will be looked up after the present one, or null if none will. */
  public void expect(byte @Nullable [] key) {
    nextKey = key;
  }

  byte @Nullable [] fetch(
      Table wantedTable, int wantedNumber, BlockObserver observer, byte @Nullable [] buffer) {
    if (table == wantedTable && number == wantedNumber) {
      return block;
    }
    if (nextKey == null || wantedTable.index().compare(wantedNumber, nextKey) < 0) {
      return wantedTable.fetch(wantedNumber, observer, buffer);
    }
    block = wantedTable.fetch(wantedNumber, observer, null);
    table = wantedTable;
    number = wantedNumber;
    return block;
  }
}
