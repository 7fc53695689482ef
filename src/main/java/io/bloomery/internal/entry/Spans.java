package io.bloomery.internal.entry;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.bytes.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spans in key order that do not overlap, so that one binary search finds a key's. Immutable. */
public final class Spans {
  private final List<Span> spans;

  /** {@code spans} must be in order and apart. */
  public Spans(List<Span> spans) {
    this.spans = List.copyOf(spans);
  }

  /** Cuts any spans so that they no longer overlap. Each key is left to its newest span. */
  static Spans flatten(List<Span> spans) {
    int half = spans.size() / 2;
    return half == 0
        ? new Spans(spans)
        : flatten(spans.subList(0, half)).overlay(flatten(spans.subList(half, spans.size())));
  }

  /** Returns the spans of both, in one pass. Where two overlap, the older one gives way. */
  public Spans overlay(Spans other) {
    List<Span> result = new ArrayList<>();
    Iterator<Span> mine = spans.iterator();
    Iterator<Span> theirs = other.spans.iterator();
    Span a = next(mine);
    Span b = next(theirs);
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
    return new Spans(result);
  }

  /**
   * Keeps the part of {@code older} before {@code newer}, and returns what follows of its series.
   */
  private static @Nullable Span giveWay(
      Span older, Span newer, List<Span> result, Iterator<Span> rest) {
    if (Bytes.compare(older.start(), newer.start()) < 0) {
      append(result, older.until(newer.start()));
    }
    return Bytes.compare(older.end(), newer.end()) > 0 ? older.from(newer.end()) : next(rest);
  }

  /** Joins the pieces of one deletion again, which the end of a table had parted. */
  private static void append(List<Span> result, Span span) {
    Span last = result.isEmpty() ? null : result.get(result.size() - 1);
    if (last != null
        && last.sequence() == span.sequence()
        && Arrays.equals(last.end(), span.start())) {
      result.set(result.size() - 1, last.until(span.end()));
    } else {
      result.add(span);
    }
  }

  private static @Nullable Span next(Iterator<Span> spans) {
    return spans.hasNext() ? spans.next() : null;
  }

  public @Nullable Span covering(byte[] key) {
    int index = firstEndingAfter(key);
    return index < spans.size() && Bytes.compare(spans.get(index).start(), key) <= 0
        ? spans.get(index)
        : null;
  }

  private int firstEndingAfter(byte[] key) {
    int low = 0;
    int high = spans.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Bytes.compare(spans.get(middle).end(), key) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns what lies from {@code from} up to {@code until}, or to the end if that is null. */
  Spans within(byte[] from, byte @Nullable [] until) {
    List<Span> result = new ArrayList<>();
    for (Span span : spans.subList(firstEndingAfter(from), spans.size())) {
      if (until != null && Bytes.compare(span.start(), until) >= 0) {
        break;
      }
      result.add(
          new Span(
              Bytes.max(from, span.start()),
              until == null ? span.end() : Bytes.min(until, span.end()),
              span.sequence()));
    }
    return new Spans(result);
  }

  public List<Span> list() {
    return spans;
  }
}
