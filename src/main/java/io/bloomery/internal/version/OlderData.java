package io.bloomery.internal.version;

import io.bloomery.internal.entry.RangeTombstone;

/**
 * What lies under the output of a flush or a merge. A deletion must stay while it may hide some.
 */
public interface OlderData {
  /** For an output that is the whole store. */
  OlderData NONE = new Fixed(false);

  /** For an output of which nobody knows what it will lie over. */
  OlderData UNKNOWN = new Fixed(true);

  /** Returns false only if no older table has an entry for {@code key}. Reads no block. */
  boolean mayContain(byte[] key);

  /** Returns false only if no older table overlaps {@code tombstone}. */
  boolean overlaps(RangeTombstone tombstone);

  /** Gives one answer to every question. */
  record Fixed(boolean answer) implements OlderData {
    @Override
    public boolean mayContain(byte[] key) {
      return answer;
    }

    @Override
    public boolean overlaps(RangeTombstone tombstone) {
      return answer;
    }
  }
}
