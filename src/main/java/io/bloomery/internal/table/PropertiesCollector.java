package io.bloomery.internal.table;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import java.util.List;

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

  public TableProperties finish(long number, byte[] lastKey, List<RangeTombstone> tombstones) {
    byte[] smallest =
        entries == 0 && !tombstones.isEmpty() ? tombstones.get(0).start() : smallestKey;
    byte[] largest = lastKey;
    long newest = lastSequence;
    for (RangeTombstone tombstone : tombstones) {
      smallest = Bytes.min(smallest, tombstone.start());
      largest = Bytes.max(largest, tombstone.largestKey());
      newest = Math.max(newest, tombstone.sequence());
    }
    return new TableProperties(
        number,
        entries,
        keys,
        deletions,
        supersededBytes,
        newest,
        expiries.earliest(),
        expiries.reclaimAt(bytes),
        smallest,
        largest,
        bytes,
        tombstones.size());
  }
}
