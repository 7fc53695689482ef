package io.bloomery.internal.transaction;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.transaction.KeyRanges.Range;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction's writes up to one moment lay over the store: the rows that it has put, and
 * the keys at which it has deleted whatever is stored. A cursor keeps the overlay of its opening,
 * and so shows no later write.
 *
 * <p>Unlike a memtable, it has no entry for a deletion or an old version. A deletion takes the
 * transaction's own rows out, so that no cursor has to pass over them.
 */
final class Overlay {
  /** Marks an entry as the transaction's own. No write to the store gets this far. */
  private static final long OWN_SEQUENCE = Entry.MAX_SEQUENCE;

  /** Encoded entries. One shows even if its key is among the deleted, since it came later. */
  private final Treap<byte[]> rows;

  private final KeyRanges deleted;

  /**
   * Where cursors have found that no stored row shows. That holds for every later overlay too: the
   * snapshot does not change, and no write brings a stored row back.
   */
  private KeyRanges gaps;

  Overlay() {
    this(new Treap<>(), KeyRanges.NONE, KeyRanges.NONE);
  }

  private Overlay(Treap<byte[]> rows, KeyRanges deleted, KeyRanges gaps) {
    this.rows = rows;
    this.deleted = deleted;
    this.gaps = gaps;
  }

  static boolean isOwn(Entry entry) {
    return entry.sequence() == OWN_SEQUENCE;
  }

  Overlay withRow(Mutation put) {
    ByteWriter out = new ByteWriter(put.size() + Limits.MAX_ENTRY_OVERHEAD);
    put.encode(out, OWN_SEQUENCE);
    return new Overlay(rows.with(put.key(), out.array()), deleted, gaps);
  }

  Overlay without(Range keys) {
    return new Overlay(rows.without(keys.from(), keys.until()), deleted.plus(keys), gaps);
  }

  /** Returns the own row of {@code key}, a deletion, or null if the store has the answer. */
  @Nullable Entry find(byte[] key) {
    Entry row = decode(rows.get(key));
    return row == null && deleted.around(key) != null ? Entry.COVERED : row;
  }

  /** Returns the first own row from {@code bound} on, or the last before it if reversed. */
  @Nullable Entry rowPast(byte @Nullable [] bound, boolean reversed) {
    return decode(reversed ? rows.lastBefore(bound) : rows.firstFrom(bound));
  }

  private static @Nullable Entry decode(byte @Nullable [] row) {
    return row == null ? null : new Entry().decode(row, 0, row.length);
  }

  KeyRanges deleted() {
    return deleted;
  }

  KeyRanges gaps() {
    return gaps;
  }

  void addGap(Range gap) {
    gaps = gaps.plus(gap);
  }
}
