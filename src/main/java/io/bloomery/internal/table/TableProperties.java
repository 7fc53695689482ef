package io.bloomery.internal.table;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Fields;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import java.util.function.Function;

/**
 * What a table says about its own entries. The arrays must not be changed.
 *
 * @param number the number in the file's name
 * @param keys the distinct keys
 * @param deletions the keys whose newest entry is a deletion
 * @param supersededBytes the bytes of entries that a newer one or a range deletion hides, kept for
 *     snapshots
 * @param earliestExpiry when the first entry expires, or {@link Entry#NEVER}
 * @param reclaimAt when enough has expired to repay a rewrite, or {@link Entry#NEVER}
 * @param smallestKey with {@code largestKey}, the bounds of the entries and the range deletions
 * @param entryBytes the size of the entries with whole keys and no compression; 0 in format 1
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed whole.
public record TableProperties(
    long number,
    long entries,
    long keys,
    long deletions,
    long supersededBytes,
    long lastSequence,
    long earliestExpiry,
    long reclaimAt,
    byte[] smallestKey,
    byte[] largestKey,
    long entryBytes,
    long rangeDeletions) {
  private static final int NUMBER = 1;
  private static final int ENTRIES = 2;
  private static final int KEYS = 3;
  private static final int DELETIONS = 4;
  private static final int SUPERSEDED_BYTES = 5;
  private static final int LAST_SEQUENCE = 6;
  private static final int EARLIEST_EXPIRY = 7;
  private static final int RECLAIM_AT = 8;
  private static final int SMALLEST_KEY = 9;
  private static final int LARGEST_KEY = 10;
  private static final int ENTRY_BYTES = 11;
  private static final int RANGE_DELETIONS = 12;

  void writeTo(ByteWriter out) {
    Fields.writeVarint(out, NUMBER, number);
    Fields.writeVarint(out, ENTRIES, entries);
    Fields.writeVarint(out, KEYS, keys);
    Fields.writeVarint(out, DELETIONS, deletions);
    Fields.writeVarint(out, SUPERSEDED_BYTES, supersededBytes);
    Fields.writeVarint(out, LAST_SEQUENCE, lastSequence);
    Fields.write(out, EARLIEST_EXPIRY, field -> field.writeLong(earliestExpiry));
    Fields.write(out, RECLAIM_AT, field -> field.writeLong(reclaimAt));
    Fields.write(out, SMALLEST_KEY, field -> field.writeSized(smallestKey));
    Fields.write(out, LARGEST_KEY, field -> field.writeSized(largestKey));
    Fields.writeVarint(out, ENTRY_BYTES, entryBytes);
    Fields.writeVarint(out, RANGE_DELETIONS, rangeDeletions);
    Fields.writeEnd(out);
  }

  static TableProperties readFrom(ByteReader in) {
    Fields fields = Fields.readFrom(in);
    Function<ByteReader, byte[]> bound = field -> field.readSized(Limits.MAX_BOUND_BYTES);
    return new TableProperties(
            fields.readVarint(NUMBER),
            fields.readVarint(ENTRIES),
            fields.readVarint(KEYS),
            fields.readVarint(DELETIONS),
            fields.readVarint(SUPERSEDED_BYTES),
            fields.readVarint(LAST_SEQUENCE),
            fields.read(EARLIEST_EXPIRY, ByteReader::readLong),
            fields.read(RECLAIM_AT, ByteReader::readLong),
            fields.read(SMALLEST_KEY, bound),
            fields.read(LARGEST_KEY, bound),
            fields.readVarint(ENTRY_BYTES),
            fields.readVarint(RANGE_DELETIONS))
        .checked();
  }

  TableProperties checked() {
    MalformedException.require(
        Bytes.compare(smallestKey, largestKey) <= 0, "the smallest key is after the largest");
    MalformedException.require(
        lastSequence <= Entry.MAX_SEQUENCE, "the last sequence number is too large");
    return this;
  }
}
