package io.bloomery;

import static io.bloomery.internal.base.Checks.given;

import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.Mutation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a caller's keys and values, and puts them into the engine's terms. */
final class Arguments {
  private Arguments() {}

  static byte[] key(byte @Nullable [] key) {
    byte[] given = given(key, "key");
    Mutation.requireAtMost(given.length, Limits.MAX_KEY_BYTES, "key");
    return given;
  }

  static byte[][] keys(@Nullable List<byte[]> keys) {
    byte[][] all = given(keys, "keys").toArray(byte[][]::new);
    for (byte[] key : all) {
      key(key);
    }
    return all;
  }

  static Mutation put(byte[] key, byte[] value) {
    return Mutation.put(given(key, "key"), given(value, "value"));
  }

  static Mutation put(byte[] key, byte[] value, Duration ttl) {
    return Mutation.put(given(key, "key"), given(value, "value"), given(ttl, "ttl"));
  }

  static Mutation put(byte[] key, byte[] value, Instant expiresAt) {
    return Mutation.put(given(key, "key"), given(value, "value"), given(expiresAt, "expiresAt"));
  }
}
