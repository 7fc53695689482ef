package io.bloomery.internal.transaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.options.KeyRange;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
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

  static final KeyRanges NONE = new KeyRanges(Stream.of());
  static final KeyRanges ALL = new KeyRanges(Stream.of(new Range(Bytes.EMPTY, null)));

  private final NavigableMap<byte[], Range> byStart = new TreeMap<>(Bytes::compare);

  /** Joins any ranges, and leaves out the empty ones. */
  KeyRanges(Stream<Range> ranges) {
    ranges
        .filter(range -> range.endsAfter(range.from))
        .sorted(Comparator.comparing(Range::from, Bytes::compare))
        .forEachOrdered(this::append);
  }

  private void append(Range range) {
    Map.Entry<byte[], Range> last = byStart.lastEntry();
    if (last == null || !last.getValue().reaches(range.from)) {
      byStart.put(range.from, range);
    } else if (!last.getValue().reaches(range.until)) {
      byStart.put(last.getKey(), new Range(last.getKey(), range.until));
    }
  }

  Stream<Range> stream() {
    return byStart.values().stream();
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

  KeyRanges plus(KeyRanges other) {
    return new KeyRanges(Stream.concat(stream(), other.stream()));
  }

  boolean overlaps(Range range) {
    Map.Entry<byte[], Range> last =
        range.until == null ? byStart.lastEntry() : byStart.lowerEntry(range.until);
    return last != null && last.getValue().endsAfter(range.from);
  }

  boolean overlaps(KeyRanges other) {
    return other.byStart.size() > byStart.size()
        ? other.overlaps(this)
        : other.stream().anyMatch(this::overlaps);
  }

  boolean containsAll(KeyRanges other) {
    return other.stream()
        .allMatch(
            range -> {
              Map.Entry<byte[], Range> around = byStart.floorEntry(range.from);
              return around != null && around.getValue().reaches(range.until);
            });
  }
}
