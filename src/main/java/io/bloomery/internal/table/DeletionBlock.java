package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.KeyChain;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeDeletionsBuilder;
import io.bloomery.internal.entry.RangeTombstone;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * A table's range deletions, as they are stored: layer after layer, each a count and its
 * tombstones.
 */
public final class DeletionBlock {
  private DeletionBlock() {}

  static void write(RangeDeletions deletions, ByteWriter out) {
    KeyChain keys = new KeyChain(Limits.MAX_BOUND_BYTES);
    for (int layer = 0; layer < deletions.layerCount(); layer++) {
      List<RangeTombstone> tombstones = deletions.layer(layer);
      out.writeVarint(tombstones.size());
      for (RangeTombstone tombstone : tombstones) {
        keys.write(out, tombstone.start());
        keys.write(out, tombstone.end());
        out.writeVarint(tombstone.sequence());
      }
    }
  }

  static RangeDeletions read(ByteReader in) {
    KeyChain keys = new KeyChain(Limits.MAX_BOUND_BYTES);
    RangeDeletionsBuilder builder = new RangeDeletionsBuilder();
    long oldestSoFar = Entry.NEWEST;
    while (in.remaining() > 0) {
      // A search takes the earliest layer that answers, so that one must be the newest.
      LongSummaryStatistics sequences = readLayer(in, keys, builder);
      require(sequences.getMax() < oldestSoFar, "the layers of range deletions are out of order");
      oldestSoFar = sequences.getMin();
    }
    return builder.build();
  }

  /** Adds a layer to {@code builder}, and returns the range of its sequence numbers. */
  private static LongSummaryStatistics readLayer(
      ByteReader in, KeyChain keys, RangeDeletionsBuilder builder) {
    LongSummaryStatistics sequences = new LongSummaryStatistics();
    byte[] previousEnd = Bytes.EMPTY;
    for (int left = in.readCount(); left > 0; left--) {
      RangeTombstone tombstone = readSpan(in, keys);
      require(
          Bytes.compare(previousEnd, tombstone.start()) <= 0, "range deletions are out of order");
      builder.add(tombstone);
      sequences.accept(tombstone.sequence());
      previousEnd = tombstone.end();
    }
    require(sequences.getCount() > 0, "a layer of range deletions is empty");
    builder.endLayer();
    return sequences;
  }

  private static RangeTombstone readSpan(ByteReader in, KeyChain keys) {
    RangeTombstone tombstone = new RangeTombstone(keys.read(in), keys.read(in), in.readVarint());
    require(Bytes.compare(tombstone.start(), tombstone.end()) < 0, "a deleted range is empty");
    require(tombstone.sequence() <= Entry.MAX_SEQUENCE, "a sequence number is too large");
    return tombstone;
  }

  /**
   * Returns whether these bytes, which may be cut short, start with a count and a whole tombstone.
   */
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
