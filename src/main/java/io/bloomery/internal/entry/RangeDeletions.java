package io.bloomery.internal.entry;

import io.bloomery.internal.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The range deletions of a table. Where two overlap, only the newer one matters, unless a snapshot
 * lies between them. So there is one layer of spans, and a further one for each such snapshot.
 * Immutable.
 */
public final class RangeDeletions implements Deletions {
  public static final RangeDeletions NONE = new RangeDeletions(List.of());

  /** Newest first, and none is empty. */
  private final List<Spans> layers;

  public RangeDeletions(List<Spans> layers) {
    this.layers = layers.stream().filter(layer -> !layer.list().isEmpty()).toList();
  }

  /** Sorts any spans into layers. {@code layerOf} must not fall as the sequence number rises. */
  public static RangeDeletions of(List<Span> spans, ToIntFunction<Span> layerOf) {
    NavigableMap<Integer, List<Span>> grouped = new TreeMap<>();
    spans.forEach(
        span ->
            grouped
                .computeIfAbsent(layerOf.applyAsInt(span), layer -> new ArrayList<>())
                .add(span));
    return new RangeDeletions(
        grouped.descendingMap().values().stream().map(Spans::flatten).toList());
  }

  @Override
  public @Nullable Span covering(byte[] key, long sequence) {
    for (int i = 0; i < layers.size(); i++) {
      Span span = layers.get(i).covering(key);
      if (span != null && span.sequence() <= sequence) {
        return span;
      }
    }
    return null;
  }

  /** Returns whether a reader at {@code sequence} sees no gap between two keys, both included. */
  public boolean coversAll(byte[] smallest, byte[] largest, long sequence) {
    Span span = covering(smallest, sequence);
    while (span != null && Bytes.compare(span.end(), largest) <= 0) {
      span = covering(span.end(), sequence);
    }
    return span != null;
  }

  /** Returns what lies from {@code from} up to {@code until}, or to the end if that is null. */
  public RangeDeletions within(byte[] from, byte @Nullable [] until) {
    return isEmpty()
        ? this
        : new RangeDeletions(layers.stream().map(layer -> layer.within(from, until)).toList());
  }

  public RangeDeletions only(Predicate<Span> wanted) {
    return new RangeDeletions(
        layers.stream()
            .map(layer -> new Spans(layer.list().stream().filter(wanted).toList()))
            .toList());
  }

  public boolean isEmpty() {
    return layers.isEmpty();
  }

  public List<Spans> layers() {
    return layers;
  }

  /** Returns the spans of all layers. */
  public List<Span> spans() {
    return layers.stream().flatMap(layer -> layer.list().stream()).toList();
  }
}
