package io.bloomery.cli.input;

import io.bloomery.Store;
import io.bloomery.cli.text.Figures;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A key and its value on their way into a store. Nobody changes the arrays. */
public final class Row {
  private final byte[] key;
  private final byte[] value;
  private final @Nullable Instant expiresAt;

  /** Makes a row of a file. */
  static Row read(byte[] key, byte[] value, @Nullable Instant expiresAt) throws BadRow {
    try {
      return new Row(key, value, expiresAt);
    } catch (IllegalArgumentException e) {
      throw new BadRow(String.valueOf(e.getMessage()));
    }
  }

  public Row(byte[] key, byte[] value) {
    this(key, value, null);
  }

  /** Refuses what a store would, so that a bad row is known before anything is written. */
  private Row(byte[] key, byte[] value, @Nullable Instant expiresAt) {
    this.key = limited(Store.MAX_KEY_BYTES, key, "key");
    this.value = limited(Store.MAX_VALUE_BYTES, value, "value");
    this.expiresAt = expiresAt;
  }

  private static byte[] limited(int limit, byte[] bytes, String what) {
    if (bytes.length > limit) {
      throw new IllegalArgumentException(
          "the %s has %s, and the limit is %s"
              .formatted(what, Figures.count(bytes.length, "byte"), Figures.count(limit)));
    }
    return bytes;
  }

  public static boolean isBlank(byte[] field) {
    for (byte b : field) {
      if (b != ' ' && b != '\t') {
        return false;
      }
    }
    return true;
  }

  public byte[] key() {
    return key;
  }

  public byte[] value() {
    return value;
  }

  public @Nullable Instant expiresAt() {
    return expiresAt;
  }

  public int bytes() {
    return key.length + value.length;
  }
}
