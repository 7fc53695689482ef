package io.bloomery.internal.filter;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.options.Options;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * Which starts of its keys a filter also holds: the one of a fixed length, or those that end in a
 * delimiter, as far as a depth. At most one of the length and the depth is above 0.
 */
public record PrefixRule(int length, byte delimiter, int depth) {
  public static final PrefixRule NONE = ofLength(0);

  public static PrefixRule ofLength(int length) {
    return new PrefixRule(length, (byte) 0, 0);
  }

  /** Returns the rule that {@code options} names, if any. */
  public static Optional<PrefixRule> of(Options options) {
    return options.prefixLength().isPresent()
        ? Optional.of(ofLength(options.prefixLength().getAsInt()))
        : options
            .prefixDelimiter()
            .map(delimiter -> new PrefixRule(0, delimiter, options.prefixDepth().orElseThrow()));
  }

  /** Hands over the hash of each prefix of a key that is longer than {@code known} bytes. */
  public void forEachHash(byte[] data, int from, int keyLength, int known, LongConsumer hashes) {
    if (known < length && length <= keyLength) {
      hashes.accept(KeyHash.ofPrefix(data, from, length));
    }
    for (int end = 1, found = 0; found < depth && end <= keyLength; end++) {
      if (data[from + end - 1] == delimiter) {
        found++;
        if (end > known) {
          hashes.accept(KeyHash.ofPrefix(data, from, end));
        }
      }
    }
  }

  /** Returns the length of the longest prefix that a key with this start has in a filter, or 0. */
  public int longestIn(byte[] start) {
    int longest = length <= start.length ? length : 0;
    for (int end = 1, found = 0; found < depth && end <= start.length; end++) {
      if (start[end - 1] == delimiter) {
        found++;
        longest = end;
      }
    }
    return longest;
  }

  public void writeTo(ByteWriter out) {
    out.writeVarint(length);
    out.writeByte(delimiter);
    out.writeVarint(depth);
  }

  public static PrefixRule readFrom(ByteReader in) {
    PrefixRule rule =
        new PrefixRule(
            in.readVarint(Integer.MAX_VALUE),
            (byte) in.readByte(),
            in.readVarint(Integer.MAX_VALUE));
    MalformedException.require(
        rule.length == 0 || rule.depth == 0, "a prefix rule has a length and a depth");
    return rule;
  }
}
