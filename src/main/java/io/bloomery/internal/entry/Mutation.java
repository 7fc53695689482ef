package io.bloomery.internal.entry;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One put, delete or range deletion that a caller asked for, before it has a sequence number. The
 * factories refuse what is past the {@link Limits}. Arrays are not copied.
 */
public final class Mutation {
  /** No range that holds a key ends at the empty one. */
  private static final byte[] OPEN_END = Bytes.EMPTY;

  private final byte[] key;
  private final byte @Nullable [] value;
  private final @Nullable Duration ttl;
  private final long expiresAt;

  /** For a range deletion, where it ends: {@link #OPEN_END} if nowhere. Null for all others. */
  private final byte @Nullable [] end;

  private Mutation(byte[] key, byte @Nullable [] value, @Nullable Duration ttl, long expiresAt) {
    this(key, value, ttl, expiresAt, null);
  }

  private Mutation(
      byte[] key,
      byte @Nullable [] value,
      @Nullable Duration ttl,
      long expiresAt,
      byte @Nullable [] end) {
    requireAtMost(key.length, Limits.MAX_KEY_BYTES, "key");
    requireAtMost(value == null ? 0 : value.length, Limits.MAX_VALUE_BYTES, "value");
    this.key = key;
    this.value = value;
    this.ttl = ttl;
    this.expiresAt = expiresAt;
    this.end = end;
  }

  public static Mutation put(byte[] key, byte[] value) {
    return new Mutation(key, value, null, Entry.NEVER);
  }

  public static Mutation put(byte[] key, byte[] value, Duration ttl) {
    if (ttl.isZero() || ttl.isNegative()) {
      throw new IllegalArgumentException("ttl must be positive, but is " + ttl);
    }
    return new Mutation(key, value, ttl, Entry.NEVER);
  }

  public static Mutation put(byte[] key, byte[] value, Instant expiresAt) {
    return new Mutation(key, value, null, Times.expiry(expiresAt));
  }

  public static Mutation delete(byte[] key) {
    return new Mutation(key, null, null, Entry.NEVER);
  }

  /** Returns the deletion of a range, or null if the range holds no key. */
  public static @Nullable Mutation deleteRange(KeyRange range) {
    byte[] start = range.lowerBound();
    byte[] end = range.upperBound();
    requireAtMost(start.length, Limits.MAX_KEY_BYTES, "range's lower bound");
    requireAtMost(end == null ? 0 : end.length, Limits.MAX_BOUND_BYTES, "range's upper bound");
    return Arrays.equals(start, end)
        ? null
        : new Mutation(start, null, null, Entry.NEVER, end == null ? OPEN_END : end);
  }

  public boolean isRangeDeletion() {
    return end != null;
  }

  /** Returns what a range deletion covers. */
  public KeyRange range() {
    return end == null || hasOpenEnd() ? KeyRange.from(key) : KeyRange.between(key, end);
  }

  public boolean hasOpenEnd() {
    return end != null && end.length == 0;
  }

  public static boolean anyHasOpenEnd(List<Mutation> batch) {
    for (int i = 0; i < batch.size(); i++) {
      if (batch.get(i).hasOpenEnd()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the batch with an end for each range that has none. A range deletion hides only what is
   * older. So it can stop at the largest key so far, and no other code needs a bound that means
   * "for ever".
   */
  public static List<Mutation> withEnds(List<Mutation> batch, byte[] largestStoredKey) {
    byte[] largest = largestKey(batch, largestStoredKey);
    requireRoomForEnds(
        batch.stream().mapToLong(Mutation::size).sum(),
        batch.stream().filter(Mutation::hasOpenEnd).count(),
        largest,
        "batch");
    byte[] end =
        Bytes.successor(Arrays.copyOf(largest, Math.min(largest.length, Limits.MAX_KEY_BYTES)));
    return batch.stream()
        .map(
            each -> each.hasOpenEnd() ? new Mutation(each.key, null, null, Entry.NEVER, end) : each)
        .toList();
  }

  /** Returns the largest of the batch's keys and {@code other}. */
  public static byte[] largestKey(List<Mutation> batch, byte[] other) {
    return batch.stream().map(Mutation::key).reduce(other, Bytes::max);
  }

  /** Refuses a batch that is too long once each of its open ranges ends at {@code largestKey}. */
  public static void requireRoomForEnds(long bytes, long openEnds, byte[] largestKey, String what) {
    requireAtMost(
        bytes + openEnds * largestKey.length,
        Limits.MAX_BATCH_BYTES,
        what + ", with the ends of its open ranges,");
  }

  /** Refuses a key, a value or a batch that is too long. */
  public static void requireAtMost(long length, int limit, String what) {
    if (length > limit) {
      throw new IllegalArgumentException(
          "the " + what + " has " + length + " bytes, and the limit is " + limit);
    }
  }

  /** Refuses a batch that would have so many writes, and bytes of keys and values. */
  public static void requireBatchOf(int writes, int bytes, String what) {
    requireAtMost(bytes, Limits.MAX_BATCH_BYTES, what);
    if (writes > Limits.MAX_BATCH_WRITES) {
      throw new IllegalArgumentException(
          "a " + what + " holds at most " + Limits.MAX_BATCH_WRITES + " puts and deletes");
    }
  }

  /** Returns the same mutation with arrays of its own. */
  public Mutation copy() {
    return new Mutation(key.clone(), value == null ? null : value.clone(), ttl, expiresAt, end);
  }

  /** Returns the same put or delete, of another key. */
  public Mutation withKey(byte[] other) {
    return new Mutation(other, value, ttl, expiresAt);
  }

  /**
   * Returns the batch with each ttl turned into an expiry, and throws if one is too late. The clock
   * is asked once if anything expires, and may throw.
   */
  public static List<Mutation> startingAt(List<Mutation> batch, LongSupplier clock) {
    for (int i = 0; i < batch.size(); i++) {
      if (batch.get(i).ttl != null || batch.get(i).expiresAt != Entry.NEVER) {
        long now = clock.getAsLong();
        return batch.stream().map(each -> each.startingAt(now)).toList();
      }
    }
    return batch;
  }

  private Mutation startingAt(long now) {
    return ttl == null ? this : new Mutation(key, value, null, Times.expiry(now, ttl));
  }

  public byte[] key() {
    return key;
  }

  /** Returns {@link Entry#NEVER} for no expiry. A ttl must have been turned into an expiry. */
  public long expiresAt() {
    return expiresAt;
  }

  /** Returns the bytes of the key and the value together. */
  public int size() {
    return key.length + (value == null ? 0 : value.length) + (end == null ? 0 : end.length);
  }

  public boolean isDelete() {
    return value == null;
  }

  /**
   * Appends this as an entry. A range must have an end, and a ttl must have been turned into an
   * expiry.
   */
  public void encode(ByteWriter out, long sequence) {
    if (end != null) {
      Entry.encode(out, new RangeTombstone(key, end, sequence));
    } else {
      Entry.encode(out, key, sequence, value, expiresAt);
    }
  }
}
