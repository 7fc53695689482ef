package io.bloomery.internal.sstable;

import static io.bloomery.internal.bytes.MalformedException.require;

import io.bloomery.internal.bytes.ByteReader;
import io.bloomery.internal.bytes.ByteWriter;
import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.bytes.KeyChain;
import io.bloomery.internal.bytes.MalformedException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.Span;
import io.bloomery.internal.entry.Spans;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;

/** A table's range deletions, as they are stored: layer after layer, each a count and its spans. */
final class DeletionBlock {
  private DeletionBlock() {}

  static void write(RangeDeletions deletions, ByteWriter out) {
    KeyChain keys = new KeyChain(Limits.MAX_BOUND_BYTES);
    for (Spans layer : deletions.layers()) {
      out.writeVarint(layer.list().size());
      for (Span span : layer.list()) {
        keys.write(out, span.start());
        keys.write(out, span.end());
        out.writeVarint(span.sequence());
      }
    }
  }

  static RangeDeletions read(ByteReader in) {
    KeyChain keys = new KeyChain(Limits.MAX_BOUND_BYTES);
    List<Spans> layers = new ArrayList<>();
    long oldestSoFar = Entry.NEWEST;
    while (in.remaining() > 0) {
      List<Span> spans = readLayer(in, keys);
      // A search stops at the first layer that answers, so that one must be the newest.
      LongSummaryStatistics sequences =
          spans.stream().mapToLong(Span::sequence).summaryStatistics();
      require(sequences.getMax() < oldestSoFar, "the layers of range deletions are out of order");
      oldestSoFar = sequences.getMin();
      layers.add(new Spans(spans));
    }
    return new RangeDeletions(layers);
  }

  private static List<Span> readLayer(ByteReader in, KeyChain keys) {
    List<Span> spans = new ArrayList<>();
    byte[] previousEnd = Bytes.EMPTY;
    for (int left = in.readCount(); left > 0; left--) {
      Span span = readSpan(in, keys);
      require(Bytes.compare(previousEnd, span.start()) <= 0, "range deletions are out of order");
      spans.add(span);
      previousEnd = span.end();
    }
    require(!spans.isEmpty(), "a layer of range deletions is empty");
    return spans;
  }

  private static Span readSpan(ByteReader in, KeyChain keys) {
    Span span = new Span(keys.read(in), keys.read(in), in.readVarint());
    require(Bytes.compare(span.start(), span.end()) < 0, "a deleted range is empty");
    require(span.sequence() <= Entry.MAX_SEQUENCE, "a sequence number is too large");
    return span;
  }

  /** Returns whether these bytes, which may be cut short, start with a count and a whole span. */
  static boolean startsAsOne(byte[] start) {
    ByteReader in = new ByteReader(start, 0, start.length);
    try {
      return in.readVarint() > 0
          && readSpan(in, new KeyChain(Limits.MAX_BOUND_BYTES)).sequence() > 0;
    } catch (MalformedException somethingElse) {
      return false;
    }
  }
}
