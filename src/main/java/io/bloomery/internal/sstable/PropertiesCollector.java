package io.bloomery.internal.sstable;

import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Span;
import java.util.List;

/** Works out a table's properties from its entries, as they pass in order. */
final class PropertiesCollector {
  private final Expiries expiries = new Expiries();
  private byte[] smallestKey = Bytes.EMPTY;
  private long entries;
  private long keys;
  private long deletions;
  private long bytes;
  private long supersededBytes;

  private long lastSequence;

  /** An entry is covered if one of the table's own range deletions hides it. */
  void add(Entry entry, boolean isNewKey, boolean isCovered) {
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

  TableProperties finish(long number, byte[] lastKey, List<Span> spans) {
    byte[] smallest = entries == 0 && !spans.isEmpty() ? spans.get(0).start() : smallestKey;
    byte[] largest = lastKey;
    long newest = lastSequence;
    for (Span span : spans) {
      smallest = Bytes.min(smallest, span.start());
      largest = Bytes.max(largest, span.largestKey());
      newest = Math.max(newest, span.sequence());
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
        spans.size());
  }
}
