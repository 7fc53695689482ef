package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Unpacks gzip, and names the other kinds of packed file. */
final class Packing {
  private static final String GZIP = "\\x1f\\x8b";

  /** How each kind starts. */
  private static final Map<String, String> REFUSED =
      Map.of(
          "zip",
          "PK\\x03\\x04",
          "xz",
          "\\xfd7zXZ",
          "bzip2",
          "BZh[1-9]1AY&SY",
          "zstd",
          "\\x28\\xb5\\x2f\\xfd",
          "7z",
          "7z\\xbc\\xaf");

  private static final int START_BYTES = 10;

  private Packing() {}

  static InputStream unpacked(BufferedInputStream bytes) throws IOException {
    bytes.mark(START_BYTES);
    String start = new String(bytes.readNBytes(START_BYTES), ISO_8859_1);
    bytes.reset();
    for (Map.Entry<String, String> kind : REFUSED.entrySet()) {
      if (Pattern.compile(kind.getValue()).matcher(start).lookingAt()) {
        throw new IOException(
            "it is a " + kind.getKey() + " file; unpack it first, as only gzip is read directly");
      }
    }
    return Pattern.compile(GZIP).matcher(start).lookingAt() ? new GzipParts(bytes) : bytes;
  }

  /** Reads one part after another. Like gzip itself, it lets a file be padded with zeros. */
  private static final class GzipParts extends InputStream {
    private final BufferedInputStream packed;
    private InputStream part = InputStream.nullInputStream();

    GzipParts(BufferedInputStream packed) {
      this.packed = packed;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      try {
        int count;
        while ((count = part.read(target, offset, length)) < 0 && hasNextPart()) {
          part = new GzipCompressorInputStream(packed);
        }
        return count;
      } catch (IOException e) {
        throw new IOException("the gzipped data is cut short or damaged", e);
      }
    }

    private boolean hasNextPart() throws IOException {
      int next;
      do {
        packed.mark(1);
        next = packed.read();
      } while (next == 0);
      packed.reset();
      return next > 0;
    }
  }
}
