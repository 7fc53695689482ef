package io.bloomery.cli.input;

import io.bloomery.Store;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.ToolException;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A key and its value on their way into a store. Nobody changes the arrays. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Row(byte[] key, byte[] value, @Nullable Instant expiresAt) {
  /** Refuses what a store would, so that a bad row is known before anything is written. */
  public Row {
    limit(Store.MAX_KEY_BYTES, key, "key");
    limit(Store.MAX_VALUE_BYTES, value, "value");
  }

  public Row(byte[] key, byte[] value) {
    this(key, value, null);
  }

  /** Makes a row of a file. The limit is on the key that is meant, not on its spelling. */
  static Row read(
      byte[] typedKey, UnaryOperator<byte[]> decodeKey, byte[] value, @Nullable Instant expiresAt)
      throws BadRow {
    try {
      return new Row(decodeKey.apply(typedKey), value, expiresAt);
    } catch (IllegalArgumentException | ToolException e) {
      throw new BadRow(String.valueOf(e.getMessage()));
    }
  }

  private static void limit(int most, byte[] bytes, String what) {
    if (bytes.length > most) {
      throw new IllegalArgumentException(
          "the %s is over the limit of %s: it has %s"
              .formatted(what, Figures.count(most, "byte"), Figures.count(bytes.length)));
    }
  }

  static boolean hasOuterSpace(byte[] field) {
    return field.length > 0 && (field[0] == ' ' || field[field.length - 1] == ' ');
  }

  public static boolean isBlank(byte[] field) {
    for (byte b : field) {
      if (b != ' ' && b != '\t' && b != '\r' && b != '\n') {
        return false;
      }
    }
    return true;
  }

  public int bytes() {
    return key.length + value.length;
  }
}
