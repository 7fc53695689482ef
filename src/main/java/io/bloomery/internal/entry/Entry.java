package io.bloomery.internal.entry;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.compression.Lz4Decoder;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A window onto one encoded entry. The bytes behind it never change; but a cursor moves its window,
 * so whoever keeps an entry across a step {@link #moveTo moves} a window of their own onto it. For
 * one thread at a time.
 *
 * <pre>
 * key length | key | tag = sequence * 4 + kind | expiry, if kind 2 | value length and value, unless kind 0
 * </pre>
 *
 * <p>What follows the key is the body. In a log, kind 3 is a range deletion, whose key is the
 * range's start and whose value is its end. In a table, it is a packed value:
 *
 * <pre>
 * key length | key | tag | value length * 2 + 1 if it expires | expiry | packed length and bytes
 * </pre>
 *
 * <p>That is unpacked only when the value is asked for. Tags and lengths here are those of the
 * plain entry, unless a method says "stored".
 */
public final class Entry {
  /** The expiry of an entry that has none. Times are nanoseconds since 1970. */
  public static final long NEVER = Long.MAX_VALUE;

  /** Above every real sequence number: a read at this number sees every entry. */
  public static final long NEWEST = Long.MAX_VALUE;

  private static final int LARGE_BODY_BYTES = 16 << 10;

  private static final int DELETION = 0;
  private static final int VALUE = 1;
  private static final int EXPIRING_VALUE = 2;
  private static final int RANGE_DELETION = 3;
  private static final int PACKED_VALUE = 3;
  private static final int KIND_BITS = 2;
  private static final int KIND_MASK = 3;

  /** The largest sequence number that fits in a tag. */
  public static final long MAX_SEQUENCE = Long.MAX_VALUE >>> KIND_BITS;

  /** What a search returns for a key that a range deletion hides. It is a deletion. */
  public static final Entry COVERED = new Entry();

  /** The same array as {@link #data}, unless the key had to be put together. */
  private byte[] keyData = Bytes.EMPTY;

  private int keyStart;
  private int keyEnd;
  private byte[] data = Bytes.EMPTY;
  private int start;
  private int bodyStart;
  private int valueStart;
  private int end;
  private long tag;
  private long expiresAt;
  private int valueLength;

  /** Null unless the value is packed. */
  private @Nullable Unpacker unpacker;

  /** Reads the whole entry, if this is only its outline. */
  private @Nullable Supplier<Entry> loader;

  /** All that an entry says, less its key and its value. */
  public record Outline(long tag, long expiresAt, int bodyLength) {
    public void writeTo(ByteWriter out) {
      out.writeVarint(tag);
      out.writeLong(expiresAt);
      out.writeVarint(bodyLength);
    }

    public static Outline readFrom(ByteReader in) {
      return new Outline(
          in.readVarint(),
          in.readLong(),
          in.readVarint(Limits.MAX_VALUE_BYTES + Limits.MAX_ENTRY_OVERHEAD));
    }
  }

  /** Returns an entry whose value stays on the disk until it is {@link #loaded}. */
  public static Entry outlined(byte[] key, Outline outline, Supplier<Entry> loader) {
    Entry entry = new Entry();
    entry.keyData = key;
    entry.keyEnd = key.length;
    entry.tag = outline.tag;
    entry.expiresAt = outline.expiresAt;
    entry.end = outline.bodyLength;
    entry.loader = loader;
    return entry;
  }

  /** Appends a range deletion to a log record. */
  public static void encode(ByteWriter out, RangeTombstone tombstone) {
    out.writeSized(tombstone.start());
    out.writeVarint((tombstone.sequence() << KIND_BITS) | RANGE_DELETION);
    out.writeSized(tombstone.end());
  }

  /** Appends an entry to {@code out}. A null value is a deletion. */
  public static void encode(
      ByteWriter out, byte[] key, long sequence, byte @Nullable [] value, long expiresAt) {
    int kind = value == null ? DELETION : expiresAt == NEVER ? VALUE : EXPIRING_VALUE;
    out.writeSized(key);
    out.writeVarint((sequence << KIND_BITS) | kind);
    if (kind == EXPIRING_VALUE) {
      out.writeLong(expiresAt);
    }
    if (value != null) {
      out.writeSized(value);
    }
  }

  /**
   * Moves this window to the entry at {@code offset}, which must end by {@code limit}.
   *
   * @throws MalformedException if no such entry is there
   */
  public Entry decode(byte[] source, int offset, int limit) {
    return decode(source, offset, limit, null);
  }

  /** As above, for an entry of the table that {@code table} unpacks, or of a log for null. */
  public Entry decode(byte[] source, int offset, int limit, @Nullable Unpacker table) {
    ByteReader in = new ByteReader(source, offset, limit);
    data = source;
    keyData = source;
    loader = null;
    start = offset;
    keyStart = in.skip(in.readVarint(Limits.MAX_KEY_BYTES));
    keyEnd = in.position();
    bodyStart = keyEnd;
    tag = in.readVarint();
    int kind = (int) tag & KIND_MASK;
    unpacker = kind == PACKED_VALUE ? table : null;
    if (unpacker != null) {
      decodePacked(in);
    } else {
      expiresAt = kind == EXPIRING_VALUE ? in.readLong() : NEVER;
      valueLength = kind == DELETION ? 0 : in.readVarint(Limits.MAX_VALUE_BYTES);
      valueStart = in.skip(valueLength);
    }
    end = in.position();
    return this;
  }

  private void decodePacked(ByteReader in) {
    int lengthAndFlag = in.readVarint(2 * Limits.MAX_VALUE_BYTES + 1);
    boolean expires = (lengthAndFlag & 1) == 1;
    tag += (expires ? EXPIRING_VALUE : VALUE) - PACKED_VALUE;
    valueLength = lengthAndFlag >> 1;
    expiresAt = expires ? in.readLong() : NEVER;
    valueStart = in.skip(in.readVarint());
    Lz4Decoder.checkLength(valueLength, in.position() - valueStart);
  }

  /** Appends what stands between this entry's key and its value, if that is packed. */
  public void writePackedHead(ByteWriter out, int packedLength) {
    out.writeVarint(tag | PACKED_VALUE);
    out.writeVarint(2L * valueLength + (expires() ? 1 : 0));
    if (expires()) {
      out.writeLong(expiresAt);
    }
    out.writeVarint(packedLength);
  }

  /** Returns this entry with a packed body. The result can be written, but not unpacked. */
  public Entry withPackedBody(byte[] body, int from, int to) {
    Entry packed = new Entry();
    packed.moveTo(this);
    packed.unpacker = Unpacker.NONE;
    packed.data = body;
    packed.bodyStart = from;
    packed.end = to;
    return packed;
  }

  /** Completes a key that was stored without its first {@code length} bytes. */
  public void prependToKey(byte[] source, int from, int length) {
    MalformedException.require(length + keyLength() <= Limits.MAX_KEY_BYTES, "a key is too long");
    byte[] key = new byte[length + keyLength()];
    System.arraycopy(source, from, key, 0, length);
    System.arraycopy(keyData, keyStart, key, length, keyLength());
    keyData = key;
    keyStart = 0;
    keyEnd = key.length;
  }

  /**
   * Copies the bytes of this entry out of an array that will be used again, and returns this
   * window.
   */
  public Entry detached() {
    byte[] own = Arrays.copyOfRange(data, start, end);
    if (keyData == data) {
      keyData = own;
      keyStart -= start;
      keyEnd -= start;
    }
    data = own;
    bodyStart -= start;
    valueStart -= start;
    end -= start;
    start = 0;
    return this;
  }

  public boolean isLoaded() {
    return loader == null;
  }

  /** Returns this entry with its value, which may take a read. */
  public Entry loaded() {
    return loader == null ? this : loader.get();
  }

  public Outline outline() {
    return new Outline(tag, expiresAt, bodyLength());
  }

  /** Moves this window onto the same entry as {@code other}. */
  public void moveTo(Entry other) {
    data = other.data;
    keyData = other.keyData;
    bodyStart = other.bodyStart;
    loader = other.loader;
    unpacker = other.unpacker;
    valueLength = other.valueLength;
    start = other.start;
    keyStart = other.keyStart;
    keyEnd = other.keyEnd;
    valueStart = other.valueStart;
    end = other.end;
    tag = other.tag;
    expiresAt = other.expiresAt;
  }

  /**
   * As {@link #moveTo}, for a window that needs only the key, and so should keep no large value
   * alive.
   */
  public void moveToKeyOf(Entry other) {
    moveTo(other.isLarge() ? other.asDeletion() : other);
  }

  /** Returns whether this entry is too large to be read, copied or kept without need. */
  public boolean isLarge() {
    return bodyLength() > LARGE_BODY_BYTES;
  }

  /** Returns a deletion with this entry's key and sequence number. */
  public Entry asDeletion() {
    return withValue(null);
  }

  /** Returns a plain copy of this entry with another value, or a deletion for null. */
  public Entry withValue(byte @Nullable [] value) {
    ByteWriter out =
        new ByteWriter(
            keyLength() + (value == null ? 0 : value.length) + Limits.MAX_ENTRY_OVERHEAD);
    encode(out, key(), sequence(), value, expiresAt);
    return new Entry().decode(out.array(), 0, out.size());
  }

  /** Returns this loaded entry with a plain value. */
  public Entry unpacked() {
    return unpacker == null ? this : withValue(value());
  }

  /** Throws if the value is packed, and cannot be unpacked. */
  public void checkValue() {
    if (unpacker != null) {
      byte[] unused = value();
    }
  }

  /** Returns whether the value is packed, and a table with {@code dictionary} can copy it. */
  public boolean isPackedFor(Dictionary dictionary) {
    return unpacker != null && unpacker.fits(this, dictionary);
  }

  public long sequence() {
    return tag >>> KIND_BITS;
  }

  public boolean isDeletion() {
    return (tag & KIND_MASK) == DELETION;
  }

  public boolean isRangeDeletion() {
    return (tag & KIND_MASK) == RANGE_DELETION;
  }

  /** Returns what a range deletion covers. */
  public RangeTombstone tombstone() {
    MalformedException.require(
        end - valueStart <= Limits.MAX_BOUND_BYTES, "a range's end is too long");
    RangeTombstone tombstone = new RangeTombstone(key(), value(), sequence());
    MalformedException.require(
        Bytes.compare(tombstone.start(), tombstone.end()) < 0, "a deleted range is empty");
    return tombstone;
  }

  public long expiresAt() {
    return expiresAt;
  }

  public boolean expires() {
    return expiresAt != NEVER;
  }

  /** Returns the expiry as users see it: null if there is none. */
  public @Nullable Instant expiry() {
    return expires() ? Times.toInstant(expiresAt) : null;
  }

  /** Returns whether this is a value that has not expired at {@code time}. */
  public boolean isLiveAt(long time) {
    return !isDeletion() && time < expiresAt;
  }

  /** Returns a copy of the key. */
  public byte[] key() {
    return keyFrom(0);
  }

  /** Returns a copy of the key without its first bytes. */
  public byte[] keyFrom(int offset) {
    return Arrays.copyOfRange(keyData, keyStart + offset, keyEnd);
  }

  /** Returns a copy of the value. */
  public byte[] value() {
    if (unpacker != null) {
      return unpacker.unpack(this, new Lz4Decoder(data, valueStart, end));
    }
    return loader != null ? loader.get().value() : Arrays.copyOfRange(data, valueStart, end);
  }

  /** The entry must be loaded. */
  public int valueLength() {
    return valueLength;
  }

  /** Returns the {@link Bytes#head} of what follows a prefix of the key. */
  long headAfter(int prefixLength) {
    return Bytes.head(keyData, keyStart + prefixLength, keyEnd);
  }

  public int compareKey(byte[] key) {
    return Bytes.compare(keyData, keyStart, keyEnd, key, 0, key.length);
  }

  public int compareKey(Entry other) {
    return Bytes.compare(keyData, keyStart, keyEnd, other.keyData, other.keyStart, other.keyEnd);
  }

  /** Returns how many bytes the two keys have in common at their start. */
  public int sharedKeyLength(Entry other) {
    int mismatch =
        Arrays.mismatch(keyData, keyStart, keyEnd, other.keyData, other.keyStart, other.keyEnd);
    return mismatch < 0 ? keyLength() : mismatch;
  }

  /** The order of entries: by key, and then newest first. */
  public int compareOrder(Entry other) {
    int byKey = compareKey(other);
    return byKey != 0 ? byKey : Long.compare(other.tag, tag);
  }

  /** Returns the array that holds the entry as it is stored, which the caller must not change. */
  public byte[] array() {
    return data;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** Returns the size of the entry with its whole key. */
  public int encodedLength() {
    return ByteWriter.varintBytes(keyLength()) + keyLength() + bodyLength();
  }

  /** As above, with the body as it is stored. The entry must be loaded. */
  public int storedLength() {
    return ByteWriter.varintBytes(keyLength()) + keyLength() + end - bodyStart;
  }

  public int bodyStart() {
    return bodyStart;
  }

  public int bodyLength() {
    if (unpacker == null) {
      return end - bodyStart;
    }
    int head = ByteWriter.varintBytes(tag) + (expires() ? Long.BYTES : 0);
    return head + ByteWriter.varintBytes(valueLength) + valueLength;
  }

  /** Returns the array that holds the key, which the caller must not change. */
  public byte[] keyArray() {
    return keyData;
  }

  public int keyStart() {
    return keyStart;
  }

  public int keyLength() {
    return keyEnd - keyStart;
  }
}
