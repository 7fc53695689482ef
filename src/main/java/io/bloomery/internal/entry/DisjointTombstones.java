package io.bloomery.internal.entry;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.base.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Range tombstones in key order that do not overlap, so that one binary search finds a key's.
 * Immutable.
 */
public final class DisjointTombstones {
  private final List<RangeTombstone> tombstones;

  /** {@code tombstones} must be in order and apart. */
  public DisjointTombstones(List<RangeTombstone> tombstones) {
    this.tombstones = List.copyOf(tombstones);
  }

  /**
   * Cuts any tombstones so that they no longer overlap. Each key is left to its newest tombstone.
   */
  static DisjointTombstones flatten(List<RangeTombstone> tombstones) {
    int half = tombstones.size() / 2;
    return half == 0
        ? new DisjointTombstones(tombstones)
        : flatten(tombstones.subList(0, half))
            .overlay(flatten(tombstones.subList(half, tombstones.size())));
  }

  /** Returns the tombstones of both, in one pass. Where two overlap, the older one gives way. */
  public DisjointTombstones overlay(DisjointTombstones other) {
    List<RangeTombstone> result = new ArrayList<>();
    Iterator<RangeTombstone> mine = tombstones.iterator();
    Iterator<RangeTombstone> theirs = other.tombstones.iterator();
    RangeTombstone a = next(mine);
    RangeTombstone b = next(theirs);
    while (a != null || b != null) {
      if (a != null && (b == null || Bytes.compare(a.end(), b.start()) <= 0)) {
        append(result, a);
        a = next(mine);
      } else if (a == null || Bytes.compare(requireNonNull(b).end(), a.start()) <= 0) {
        append(result, requireNonNull(b));
        b = next(theirs);
      } else if (a.sequence() < b.sequence()) {
        a = giveWay(a, b, result, mine);
      } else {
        b = giveWay(b, a, result, theirs);
      }
    }
    return new DisjointTombstones(result);
  }

  /**
   * Keeps the part of {@code older} before {@code newer}, and returns what follows of its series.
   */
  private static @Nullable RangeTombstone giveWay(
      RangeTombstone older,
      RangeTombstone newer,
      List<RangeTombstone> result,
      Iterator<RangeTombstone> rest) {
    if (Bytes.compare(older.start(), newer.start()) < 0) {
      append(result, older.until(newer.start()));
    }
    return Bytes.compare(older.end(), newer.end()) > 0 ? older.from(newer.end()) : next(rest);
  }

  /** Joins the pieces of one deletion again, which the end of a table had parted. */
  private static void append(List<RangeTombstone> result, RangeTombstone tombstone) {
    RangeTombstone last = result.isEmpty() ? null : result.get(result.size() - 1);
    if (last != null
        && last.sequence() == tombstone.sequence()
        && Arrays.equals(last.end(), tombstone.start())) {
      result.set(result.size() - 1, last.until(tombstone.end()));
    } else {
      result.add(tombstone);
    }
  }

  private static @Nullable RangeTombstone next(Iterator<RangeTombstone> tombstones) {
    return tombstones.hasNext() ? tombstones.next() : null;
  }

  public @Nullable RangeTombstone covering(byte[] key) {
    int index = firstEndingAfter(key);
    return index < tombstones.size() && Bytes.compare(tombstones.get(index).start(), key) <= 0
        ? tombstones.get(index)
        : null;
  }

  private int firstEndingAfter(byte[] key) {
    int low = 0;
    int high = tombstones.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Bytes.compare(tombstones.get(middle).end(), key) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns what lies from {@code from} up to {@code until}, or to the end if that is null. */
  DisjointTombstones within(byte[] from, byte @Nullable [] until) {
    List<RangeTombstone> result = new ArrayList<>();
    for (RangeTombstone tombstone : tombstones.subList(firstEndingAfter(from), tombstones.size())) {
      if (until != null && Bytes.compare(tombstone.start(), until) >= 0) {
        break;
      }
      result.add(
          new RangeTombstone(
              Bytes.max(from, tombstone.start()),
              until == null ? tombstone.end() : Bytes.min(until, tombstone.end()),
              tombstone.sequence()));
    }
    return new DisjointTombstones(result);
  }

  public List<RangeTombstone> list() {
    return tombstones;
  }
}
