package io.bloomery.map;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/**
 * UTF-8 that refuses what it cannot convert. {@link String} would put a substitute in its place,
 * and so give two keys the same bytes.
 */
final class Utf8 {
  private Utf8() {}

  /** Every lookup of a string comes here, and a strict encoder would cost more than the lookup. */
  static byte[] encode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        requireWholePairs(text);
        break;
      }
    }
    return text.getBytes(UTF_8);
  }

  private static void requireWholePairs(String text) {
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new IllegalArgumentException(
          "a string with half of a surrogate pair has no UTF-8, and cannot be stored");
    }
  }

  static String decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      return UTF_8.newDecoder().decode(in).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("the text is not UTF-8 at its byte " + in.position(), e);
    }
  }
}
