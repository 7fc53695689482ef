package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.KeyChain;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.DisjointTombstones;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeTombstone;
import java.util.ArrayList;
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
    for (DisjointTombstones layer : deletions.layers()) {
      out.writeVarint(layer.list().size());
      for (RangeTombstone tombstone : layer.list()) {
        keys.write(out, tombstone.start());
        keys.write(out, tombstone.end());
        out.writeVarint(tombstone.sequence());
      }
    }
  }

  static RangeDeletions read(ByteReader in) {
    KeyChain keys = new KeyChain(Limits.MAX_BOUND_BYTES);
    List<DisjointTombstones> layers = new ArrayList<>();
    long oldestSoFar = Entry.NEWEST;
    while (in.remaining() > 0) {
      List<RangeTombstone> tombstones = readLayer(in, keys);
      // A search stops at the first layer that answers, so that one must be the newest.
      LongSummaryStatistics sequences =
          tombstones.stream().mapToLong(RangeTombstone::sequence).summaryStatistics();
      require(sequences.getMax() < oldestSoFar, "the layers of range deletions are out of order");
      oldestSoFar = sequences.getMin();
      layers.add(new DisjointTombstones(tombstones));
    }
    return new RangeDeletions(layers);
  }

  private static List<RangeTombstone> readLayer(ByteReader in, KeyChain keys) {
    List<RangeTombstone> tombstones = new ArrayList<>();
    byte[] previousEnd = Bytes.EMPTY;
    for (int left = in.readCount(); left > 0; left--) {
      RangeTombstone tombstone = readSpan(in, keys);
      require(
          Bytes.compare(previousEnd, tombstone.start()) <= 0, "range deletions are out of order");
      tombstones.add(tombstone);
      previousEnd = tombstone.end();
    }
    require(!tombstones.isEmpty(), "a layer of range deletions is empty");
    return tombstones;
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
