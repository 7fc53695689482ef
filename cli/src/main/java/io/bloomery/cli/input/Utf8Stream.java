package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;

/** A reader's text as UTF-8 bytes, for which the JDK has no class. */
final class Utf8Stream extends InputStream {
  private static final int CHARS = 8192;

  private final Reader text;
  private final CharsetEncoder encoder =
      UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith(new byte[1]);
  private final CharBuffer chars = CharBuffer.allocate(CHARS);
  private final ByteBuffer bytes = ByteBuffer.allocate(3 * CHARS).flip();
  private boolean isAtEnd;

  Utf8Stream(Reader text) {
    this.text = text;
  }

  @Override
  public int read() throws IOException {
    return fill() ? bytes.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, bytes.remaining());
    bytes.get(target, offset, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!bytes.hasRemaining() && !isAtEnd) {
      isAtEnd = text.read(chars) < 0;
      encoder.encode(chars.flip(), bytes.clear(), isAtEnd);
      chars.compact();
      bytes.flip();
    }
    return bytes.hasRemaining();
  }
}
