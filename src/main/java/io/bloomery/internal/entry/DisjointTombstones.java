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
    if (precedes(other)) {
      return followedBy(other);
    }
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

  private boolean precedes(DisjointTombstones other) {
    return tombstones.isEmpty()
        || other.tombstones.isEmpty()
        || Bytes.compare(
                tombstones.get(tombstones.size() - 1).end(), other.tombstones.get(0).start())
            <= 0;
  }

  /** A table's tombstones come in order, and this spares copying their bounds out to compare. */
  private DisjointTombstones followedBy(DisjointTombstones later) {
    List<RangeTombstone> result = new ArrayList<>(tombstones);
    later.tombstones.forEach(tombstone -> append(result, tombstone));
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

  /**
   * Returns how many of these are new objects, cut from those of {@code older}. These must be an
   * overlay of {@code older} with tombstones that are all newer than {@code lastSequence}, its
   * last.
   */
  public int piecesCutFrom(DisjointTombstones older, long lastSequence) {
    int pieces = 0;
    int source = 0;
    for (RangeTombstone piece : tombstones) {
      if (piece.sequence() <= lastSequence) {
        while (Bytes.compare(older.tombstones.get(source).end(), piece.end()) < 0) {
          source++;
        }
        pieces += older.tombstones.get(source) == piece ? 0 : 1;
      }
    }
    return pieces;
  }

  public List<RangeTombstone> list() {
    return tombstones;
  }
}
