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

  /**
   * Decodes the bytes again to see whether a substitute crept in. Each lookup of a string key pays
   * for this check, and a strict encoder or a loop over the characters can cost more than a miss.
   */
  static byte[] encode(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (!new String(bytes, UTF_8).equals(text)) {
      throw new IllegalArgumentException(
          "a string with half of a surrogate pair has no UTF-8, and cannot be stored");
    }
    return bytes;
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
