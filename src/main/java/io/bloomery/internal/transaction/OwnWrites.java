package io.bloomery.internal.transaction;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.version.VersionSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one transaction: a batch for its commit, and a memtable of the same for its reads.
 * The memtable is filled only when a read follows a write, which in most transactions is never.
 */
final class OwnWrites {
  /** Far above any sequence number of the store, so that these writes hide its entries. */
  private static final long BASE_SEQUENCE = Entry.MAX_SEQUENCE / 2;

  private static final int USUAL_BYTES = 16 << 10;

  private final VersionSet versions;
  private List<Mutation> batch = new ArrayList<>();
  private int bytes;
  private @Nullable Memtable sorted;
  private int sortedCount;
  private byte[] largestKey = Bytes.EMPTY;

  OwnWrites(VersionSet versions) {
    this.versions = versions;
  }

  static boolean isOwn(Entry entry) {
    return entry.sequence() >= BASE_SEQUENCE;
  }

  void addAll(List<Mutation> mutations) {
    int total = bytes;
    for (Mutation mutation : mutations) {
      total += mutation.size();
    }
    Mutation.requireBatchOf(batch.size() + mutations.size(), total, "transaction");
    batch.addAll(mutations);
    bytes = total;
  }

  /** Lets go of everything. Nothing may be added afterwards. */
  void clear() {
    batch = List.of();
    sorted = null;
    largestKey = Bytes.EMPTY;
  }

  List<Mutation> batch() {
    return batch;
  }

  /** Returns the last write of {@code key}, which may be a deletion, or null if there is none. */
  @Nullable Entry find(byte[] key) {
    Memtable memtable = sorted();
    if (memtable == null) {
      return null;
    }
    Entry entry = memtable.find(key, Entry.NEWEST);
    RangeTombstone tombstone = memtable.covering(key, Entry.NEWEST);
    return tombstone != null && tombstone.hides(entry) ? Entry.COVERED : entry;
  }

  /** Returns all the writes so far, or null if there is none. */
  @Nullable Memtable sorted() {
    for (; sortedCount < batch.size(); sortedCount++) {
      if (sorted == null) {
        sorted = new Memtable(USUAL_BYTES);
      }
      sorted.add(entryOf(batch.get(sortedCount), BASE_SEQUENCE + sortedCount));
    }
    return sorted;
  }

  private Entry entryOf(Mutation mutation, long sequence) {
    largestKey = Bytes.max(largestKey, mutation.key());
    Mutation closed =
        mutation.hasOpenEnd()
            ? mutation.through(Bytes.max(largestKey, versions.view().largestKey()))
            : mutation;
    ByteWriter out = new ByteWriter(closed.size() + Limits.MAX_ENTRY_OVERHEAD);
    closed.encode(out, sequence);
    return new Entry().decode(out.array(), 0, out.size());
  }
}
