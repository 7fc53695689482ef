package io.bloomery.kafka.internal.keys;

import static java.util.Objects.requireNonNull;

import io.bloomery.options.KeyRange;
import java.util.Arrays;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One span of time in a store, and the stored form of the keys whose times lie in it.
 *
 * <p>That form has two jobs. Kafka's caches merge their rows with ours, and expect them by segment
 * and then by the bytes of a {@link TimedKey}. And a prefix filter needs a delimiter where the key
 * ends and its time begins. A delimiter that is simply put there would change the order where one
 * key is the start of another.
 *
 * <p>So the delimiter stands for a byte that is already there. A time begins with a zero byte, and
 * each zero is written in one of three ways, as the eight bytes from there on are below this
 * segment's times, among them, or above them. That keeps the order, and the first zero of the
 * middle kind is nearly always the start of the real time. Where a key only looks like a time, the
 * filter holds a shorter prefix, and is still right.
 */
public final class Segment {
  public static final byte DELIMITER = 1;

  private static final byte LOW_ZERO = 0;

  /** Starts a pair for a high zero, a one or a two, in that order. */
  private static final byte ESCAPE = 2;

  private static final int DIGIT_BITS = 7;

  private final byte[] prefix;
  private final long firstTime;
  private final long lastTime;

  /** Returns the segment of this number, among those of {@code interval} milliseconds. */
  public Segment(long number, long interval) {
    this.firstTime = number * interval;
    this.lastTime = firstTime + Math.min(interval - 1, Long.MAX_VALUE - firstTime);
    // Each digit has its top bit set, so that none is the delimiter.
    int digits = (Long.SIZE - Long.numberOfLeadingZeros(number) + DIGIT_BITS - 1) / DIGIT_BITS;
    this.prefix = new byte[Keys.TAG_BYTES + digits];
    prefix[0] = (byte) (Keys.SEGMENT + digits);
    for (int digit = 0; digit < digits; digit++) {
      prefix[digits - digit] = (byte) (0x80 | (number >>> (DIGIT_BITS * digit)));
    }
  }

  /** Returns the range of the keys of all segments. */
  public static KeyRange all() {
    return KeyRange.between(new byte[] {Keys.SEGMENT}, requireNonNull(Keys.data().upperBound()));
  }

  /** Returns the number of the segment that holds a stored key. */
  public static long numberOf(byte[] stored) {
    long number = 0;
    for (int at = Keys.TAG_BYTES; at < prefixLength(stored); at++) {
      number = (number << DIGIT_BITS) | (stored[at] & 0x7F);
    }
    return number;
  }

  private static int prefixLength(byte[] stored) {
    return Keys.TAG_BYTES + stored[0] - Keys.SEGMENT;
  }

  public long firstTime() {
    return firstTime;
  }

  public long lastTime() {
    return lastTime;
  }

  /** Returns the first stored key after this segment's. */
  public byte[] end() {
    return requireNonNull(KeyRange.prefix(prefix).upperBound());
  }

  /** Returns the range of the keys of all earlier segments. */
  public KeyRange allBefore() {
    return KeyRange.between(new byte[] {Keys.SEGMENT}, prefix);
  }

  /**
   * Returns a range that has every row of the keys from {@code from} to {@code to}, where null is
   * no bound. It may have others too.
   */
  public KeyRange ofKeys(@Nullable Bytes from, @Nullable Bytes to, int tailBytes) {
    return KeyRange.between(
        from == null ? prefix : encode(from.get()),
        to == null ? end() : Keys.after(encode(lastRowUpTo(to, tailBytes))));
  }

  /**
   * A start of {@code key} is a smaller key, and yet its rows may come later, through their time.
   */
  private byte[] lastRowUpTo(Bytes key, int tailBytes) {
    byte[] row = TimedKey.of(key, lastTime, -1, tailBytes).bytes();
    int length = key.get().length;
    for (int cut = 0; cut < length; cut++) {
      if (Arrays.compareUnsigned(row, cut, row.length, row, length, row.length) < 0) {
        return TimedKey.of(Bytes.wrap(Arrays.copyOf(row, cut)), lastTime, -1, tailBytes).bytes();
      }
    }
    return row;
  }

  /**
   * Returns a range that has every row of one key between two times, of which this segment has
   * some. Its bounds share the key's prefix, so a scan asks the filters.
   */
  public KeyRange ofKey(Bytes key, long from, long to, int tailBytes) {
    return KeyRange.between(
        encode(TimedKey.of(key, Math.max(from, firstTime), 0, tailBytes)),
        Keys.after(encode(TimedKey.of(key, Math.min(to, lastTime), -1, tailBytes))));
  }

  public byte[] encode(TimedKey key) {
    return encode(key.bytes());
  }

  private byte[] encode(byte[] key) {
    byte[] stored = Arrays.copyOf(prefix, prefix.length + 2 * key.length);
    int length = prefix.length;
    for (int at = 0; at < key.length; at++) {
      byte next = key[at];
      if (next == 0 && timeAt(key, at) <= lastTime) {
        if (timeAt(key, at) >= firstTime) {
          stored[length] = DELIMITER;
          System.arraycopy(key, at + 1, stored, length + 1, key.length - at - 1);
          return Arrays.copyOf(stored, length + key.length - at);
        }
        stored[length++] = LOW_ZERO;
      } else if (next >= 0 && next <= ESCAPE) {
        stored[length++] = ESCAPE;
        stored[length++] = (byte) (ESCAPE + next);
      } else {
        stored[length++] = next;
      }
    }
    return Arrays.copyOf(stored, length);
  }

  /** Reads eight bytes as a time, with zeros for those past the end. */
  private static long timeAt(byte[] key, int start) {
    long time = 0;
    for (int at = start; at < start + Long.BYTES; at++) {
      time = (time << Byte.SIZE) | (at < key.length ? key[at] & 0xFF : 0);
    }
    return time;
  }

  public static TimedKey decode(byte[] stored, int tailBytes) {
    byte[] key = new byte[stored.length];
    int length = 0;
    int at = prefixLength(stored);
    while (at < stored.length && stored[at] != DELIMITER) {
      byte next = stored[at++];
      key[length++] = next == ESCAPE ? (byte) (stored[at++] - ESCAPE) : next;
    }
    if (at < stored.length) {
      System.arraycopy(stored, at + 1, key, length + 1, stored.length - at - 1);
    }
    return new TimedKey(Arrays.copyOf(key, length + stored.length - at), tailBytes);
  }
}
