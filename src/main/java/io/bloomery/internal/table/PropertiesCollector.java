package io.bloomery.internal.table;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeDeletions;

/** Works out a table's properties from its entries, as they pass in order. */
public final class PropertiesCollector {
  private final Expiries expiries = new Expiries();
  private byte[] smallestKey = Bytes.EMPTY;
  private long entries;
  private long keys;
  private long deletions;
  private long bytes;
  private long supersededBytes;

  private long lastSequence;

  /** An entry is covered if one of the table's own range deletions hides it. */
  public void add(Entry entry, boolean isNewKey, boolean isCovered) {
    if (entries++ == 0) {
      smallestKey = entry.key();
    }
    bytes += entry.encodedLength();
    lastSequence = Math.max(lastSequence, entry.sequence());
    if (isNewKey) {
      keys++;
      deletions += entry.isDeletion() ? 1 : 0;
    }
    if (!isNewKey || isCovered) {
      supersededBytes += entry.encodedLength();
    }
    if (entry.expires()) {
      expiries.add(entry);
    }
  }

  boolean isEmpty() {
    return entries == 0;
  }

  public TableProperties finish(long number, byte[] lastKey, RangeDeletions ranges) {
    byte[] smallest = smallestKey;
    if (!ranges.isEmpty()) {
      smallest = isEmpty() ? ranges.smallestKey() : Bytes.min(smallestKey, ranges.smallestKey());
    }
    return new TableProperties(
        number,
        entries,
        keys,
        deletions,
        supersededBytes,
        Math.max(lastSequence, ranges.lastSequence()),
        expiries.earliest(),
        expiries.reclaimAt(bytes),
        smallest,
        Bytes.max(lastKey, ranges.largestKey()),
        bytes,
        ranges.tombstones().size());
  }
}
