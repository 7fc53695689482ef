package io.bloomery;

import static io.bloomery.internal.base.Checks.given;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.KeyspacePrefix;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.options.KeyRange;
import java.util.List;

/**
 * Turns the keys of a view into those of what it is a view of. They get a {@link KeyspacePrefix}.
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
    return new Keyspace(KeyspacePrefix.of(prefix, name));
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
