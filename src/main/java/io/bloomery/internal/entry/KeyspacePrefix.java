package io.bloomery.internal.entry;

import static io.bloomery.internal.base.Checks.given;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.internal.base.Bytes;
import java.util.Arrays;

/**
 * What the stored keys of a keyspace start with: its name and a zero byte. No name has a zero byte,
 * so no prefix is the start of another.
 */
public final class KeyspacePrefix {
  private KeyspacePrefix() {}

  /** Returns the prefix of a keyspace within the one that has the prefix {@code outer}. */
  public static byte[] of(byte[] outer, String name) {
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
        bytes.length, Math.max(0, Limits.MAX_KEY_BYTES - outer.length - 1), "keyspace's name");
    return Bytes.concat(outer, Arrays.copyOf(bytes, bytes.length + 1));
  }
}
