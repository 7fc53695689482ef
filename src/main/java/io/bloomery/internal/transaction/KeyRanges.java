package io.bloomery.internal.transaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.options.KeyRange;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set of keys, as ranges in order that do not touch. Immutable. */
final class KeyRanges {
  /** The keys from one up to another, or to the end for null. Its arrays must not be changed. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  record Range(byte[] from, byte @Nullable [] until) {
    static Range of(byte[] key) {
      return new Range(key, Bytes.successor(key));
    }

    static Range of(Mutation write) {
      return write.isRangeDeletion()
          ? new Range(write.key(), write.range().upperBound())
          : of(write.key());
    }

    boolean endsAfter(byte[] key) {
      return until == null || Bytes.compare(until, key) > 0;
    }

    boolean reaches(byte @Nullable [] end) {
      return until == null || (end != null && Bytes.compare(until, end) >= 0);
    }
  }

  static final KeyRanges NONE = new KeyRanges(new Treap<>());
  static final KeyRanges ALL = NONE.plus(new Range(Bytes.EMPTY, null));

  private final Treap<Range> byStart;

  /** Joins any ranges, and leaves out the empty ones. */
  KeyRanges(Stream<Range> ranges) {
    this(ranges.reduce(NONE, KeyRanges::plus, KeyRanges::plus).byStart);
  }

  private KeyRanges(Treap<Range> byStart) {
    this.byStart = byStart;
  }

  /** Takes logarithmic time, however many ranges the new one joins. */
  KeyRanges plus(Range range) {
    Range first = touching(range.from);
    if (!range.endsAfter(range.from) || (first != null && first.reaches(range.until))) {
      return this;
    }
    Range last = range.until == null ? null : touching(range.until);
    Range joined =
        new Range(first == null ? range.from : first.from, last == null ? range.until : last.until);
    return new KeyRanges(byStart.without(joined.from, joined.until).with(joined.from, joined));
  }

  KeyRanges plus(KeyRanges other) {
    return other.stream().reduce(this, KeyRanges::plus, KeyRanges::plus);
  }

  /** Returns the range that has {@code key} or ends at it, if there is one. */
  private @Nullable Range touching(byte[] key) {
    Range range = byStart.lastBefore(Bytes.successor(key));
    return range != null && range.reaches(key) ? range : null;
  }

  /** Returns the range that has {@code key}, if there is one. */
  @Nullable Range around(byte[] key) {
    Range range = touching(key);
    return range != null && range.endsAfter(key) ? range : null;
  }

  /** Returns the range that has the keys just before {@code bound}, or the last keys for null. */
  @Nullable Range justBefore(byte @Nullable [] bound) {
    Range range = byStart.lastBefore(bound);
    return range != null && range.reaches(bound) ? range : null;
  }

  Stream<Range> stream() {
    return byStart.values();
  }

  List<KeyRange> toList() {
    return stream()
        .map(
            range ->
                range.until == null
                    ? KeyRange.from(range.from)
                    : KeyRange.between(range.from, range.until))
        .toList();
  }

  boolean overlaps(Range range) {
    Range last = byStart.lastBefore(range.until);
    return last != null && last.endsAfter(range.from);
  }

  /** The two sets take turns to jump back past each other, so the smaller one bounds the work. */
  boolean overlaps(KeyRanges other) {
    Range mine = byStart.lastBefore(null);
    while (mine != null) {
      Range theirs = other.byStart.lastBefore(mine.until);
      if (theirs == null) {
        return false;
      }
      if (overlaps(theirs)) {
        return true;
      }
      mine = byStart.lastBefore(theirs.from);
    }
    return false;
  }

  boolean containsAll(KeyRanges other) {
    return other.stream()
        .allMatch(
            range -> {
              Range around = around(range.from);
              return around != null && around.reaches(range.until);
            });
  }
}
