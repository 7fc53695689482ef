package io.bloomery;

import static io.bloomery.internal.base.Checks.given;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.List;

/**
 * Turns the keys of a view into those of what it is a view of. They get a prefix: a name and a zero
 * byte. No name has a zero byte, so no prefix is the start of another.
 */
final class Keyspace {
  private final byte[] prefix;

  private Keyspace(byte[] prefix) {
    this.prefix = prefix;
  }

  static Keyspace named(String name) {
    return new Keyspace(Bytes.EMPTY).inner(name);
  }

  /** Returns a keyspace within this one. It has the whole prefix, and so can check every limit. */
  Keyspace inner(String name) {
    if (given(name, "name").isEmpty()) {
      // It would own every key that starts with a zero byte, as most binary numbers do.
      throw new IllegalArgumentException("a keyspace's name must not be empty");
    }
    // Half of a pair would be encoded as a question mark, and so share another name's keys.
    if (name.indexOf(0) >= 0 || !UTF_8.newEncoder().canEncode(name)) {
      throw new IllegalArgumentException(
          "a keyspace's name must have no zero character, and no half of a surrogate pair");
    }
    byte[] bytes = name.getBytes(UTF_8);
    Mutation.requireAtMost(
        bytes.length, Math.max(0, Limits.MAX_KEY_BYTES - prefix.length - 1), "keyspace's name");
    return new Keyspace(Bytes.concat(prefix, Arrays.copyOf(bytes, bytes.length + 1)));
  }

  byte[] prefix() {
    return prefix;
  }

  byte[] key(byte[] key) {
    Mutation.requireAtMost(
        given(key, "key").length, Limits.MAX_KEY_BYTES - prefix.length, "key in this keyspace");
    return Bytes.concat(prefix, key);
  }

  /** Refuses keys before it copies any, if their prefixes would take more than {@code maxBytes}. */
  List<byte[]> keys(List<byte[]> keys, int maxBytes) {
    Mutation.requireAtMost(
        (long) given(keys, "keys").size() * prefix.length,
        maxBytes,
        "keyspace's name, repeated for each key,");
    return keys.stream().map(this::key).toList();
  }

  KeyRange range(KeyRange range) {
    byte[] upper = given(range, "range").upperBound();
    KeyRange outer =
        KeyRange.between(
            Bytes.concat(prefix, range.lowerBound()),
            upper == null ? end() : Bytes.concat(prefix, upper));
    return range.isReversed() ? outer.reversed() : outer;
  }

  /** Refuses a batch that the prefixes make too long before it copies any key. */
  WriteBatch batch(WriteBatch batch) {
    List<Mutation> mutations = given(batch, "batch").mutations();
    long prefixes = mutations.size() + mutations.stream().filter(Mutation::isRangeDeletion).count();
    Mutation.requireAtMost(
        batch.bytes() + prefixes * prefix.length,
        Limits.MAX_BATCH_BYTES,
        "batch, with the keyspace's name before each key,");
    WriteBatch outer = new WriteBatch();
    for (Mutation mutation : mutations) {
      if (mutation.isRangeDeletion()) {
        outer.deleteRange(range(mutation.range()));
      } else {
        outer.addOwned(mutation.withKey(key(mutation.key())));
      }
    }
    return outer;
  }

  /** Returns the first key after all that have the prefix. */
  private byte[] end() {
    byte[] end = prefix.clone();
    end[end.length - 1] = 1;
    return end;
  }
}
