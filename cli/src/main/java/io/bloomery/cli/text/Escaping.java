package io.bloomery.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HexFormat;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Makes any bytes safe to show: text stays as it is, and the rest is spelled out in hex. */
public final class Escaping {
  public static final int BRIEF_CHARACTERS = 80;

  private static final HexFormat HEX = HexFormat.of();

  /** What the tool's bars and strips are made of, and the stand-in for each. */
  private static final String DRAWING = "█▒░▏▎▍▌▋▊▉·…–";

  private static final String PLAIN_DRAWING = "#=-|||||||.~-";

  private Escaping() {}

  /** Returns the text as one line with no control codes. */
  public static String line(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    append(shown, text, "");
    return shown.toString();
  }

  /** Returns the bytes as text whose only control codes are tabs and line feeds. */
  public static String lines(byte[] bytes) {
    StringBuilder shown = new StringBuilder(bytes.length);
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer rest = ByteBuffer.wrap(bytes);
    CharBuffer decoded = CharBuffer.allocate(1024);
    while (rest.hasRemaining()) {
      CoderResult result = decoder.decode(rest, decoded.clear(), true);
      append(shown, decoded.flip(), "\t\n");
      if (result.isError()) {
        appendByte(shown, rest.get());
      }
    }
    return shown.toString();
  }

  /**
   * Returns a key as one line that {@link #parseKey} turns back into the same bytes. Only a
   * backslash before an x could be taken for an escape, so any other stays as it is.
   */
  public static String key(byte[] key) {
    StringBuilder shown = new StringBuilder(key.length);
    int from = 0;
    for (int at = 0; at < key.length; at++) {
      if (startsEscape(key, at)) {
        shown.append(lines(Arrays.copyOfRange(key, from, at)));
        appendByte(shown, key[at]);
        from = at + 1;
      }
    }
    shown.append(lines(Arrays.copyOfRange(key, from, key.length)));
    // The tool's input takes these two for undecodable bytes and for a byte-order mark.
    return line(shown.toString())
        .replace("\uFFFD", "\\xef\\xbf\\xbd")
        .replace("\uFEFF", "\\xef\\xbb\\xbf");
  }

  /** Replaces each {@code \xNN} with its byte. */
  public static byte[] parseKey(byte[] typed) {
    ByteArrayOutputStream key = new ByteArrayOutputStream(typed.length);
    for (int at = 0; at < typed.length; at++) {
      if (!startsEscape(typed, at)) {
        key.write(typed[at]);
      } else if (at + 3 < typed.length
          && HexFormat.isHexDigit(typed[at + 2])
          && HexFormat.isHexDigit(typed[at + 3])) {
        key.write(HexFormat.fromHexDigits(new String(typed, at + 2, 2, UTF_8)));
        at += 3;
      } else {
        throw new ToolException(
            "'%s' has a \\x without two hex digits after it; for a backslash before an x, type \\x5c"
                .formatted(brief(typed)));
      }
    }
    return key.toByteArray();
  }

  private static boolean startsEscape(byte[] text, int at) {
    return text[at] == '\\' && at + 1 < text.length && text[at + 1] == 'x';
  }

  /** Returns the start of the bytes, short enough for a message or a label. */
  public static String brief(byte[] bytes) {
    String start = lines(Arrays.copyOf(bytes, Math.min(bytes.length, 4 * BRIEF_CHARACTERS + 4)));
    return start.codePointCount(0, start.length()) <= BRIEF_CHARACTERS
        ? start
        : start.substring(0, start.offsetByCodePoints(0, BRIEF_CHARACTERS)) + "…";
  }

  /**
   * Returns a spelled key in about so many characters. It is cut in the middle, since keys often
   * differ only at their ends.
   */
  public static String shortened(String key, int characters) {
    int[] shown = key.codePoints().toArray();
    int half = characters / 2;
    return shown.length <= characters
        ? new String(shown, 0, shown.length)
        : new String(shown, 0, half) + "…" + new String(shown, shown.length - half, half);
  }

  /**
   * As {@link #shortened}, for a key that is shown beside {@code others}. It keeps a little of each
   * place where it first differs from its neighbours among them, so that unlike keys look unlike.
   */
  public static String shortenedAmong(String key, Collection<String> others, int characters) {
    int[] shown = key.codePoints().toArray();
    if (shown.length <= characters) {
      return key;
    }
    int piece = characters / 4;
    BitSet kept = new BitSet();
    kept.set(0, piece);
    kept.set(shown.length - piece, shown.length);
    NavigableSet<String> sorted = new TreeSet<>(others);
    Stream.concat(
            sorted.headSet(key, false).descendingSet().stream().limit(1),
            sorted.tailSet(key, false).stream().limit(1))
        .mapToInt(neighbour -> Arrays.mismatch(shown, neighbour.codePoints().toArray()))
        .forEach(differs -> kept.set(Math.max(0, differs - piece / 2), differs + piece));
    StringBuilder label = new StringBuilder();
    for (int at = 0; at < shown.length; at++) {
      if (kept.get(at)) {
        label.appendCodePoint(shown[at]);
      } else if (at == 0 || kept.get(at - 1)) {
        label.append('…');
      }
    }
    return label.toString();
  }

  /** Returns the bytes as text, or empty if they are not UTF-8. */
  public static Optional<String> asText(byte[] bytes) {
    try {
      return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }

  /** Returns the text with only the characters that {@code encoder} has. */
  static String within(CharsetEncoder encoder, String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (String character : text.codePoints().mapToObj(Character::toString).toList()) {
      if (encoder.canEncode(character)) {
        shown.append(character);
      } else if (DRAWING.contains(character)) {
        shown.append(PLAIN_DRAWING.charAt(DRAWING.indexOf(character)));
      } else {
        appendInHex(shown, character);
      }
    }
    return shown.toString();
  }

  private static void appendInHex(StringBuilder shown, String character) {
    for (byte b : character.getBytes(UTF_8)) {
      appendByte(shown, b);
    }
  }

  private static void append(StringBuilder shown, CharSequence text, String allowed) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isControl(c) && allowed.indexOf(c) < 0) {
        appendInHex(shown, String.valueOf(c));
      } else {
        shown.append(c);
      }
    }
  }

  private static void appendByte(StringBuilder shown, byte b) {
    shown.append("\\x").append(HEX.toHexDigits(b));
  }

  /**
   * Unicode's line separators and direction overrides count: they rearrange what is around them.
   */
  static boolean isControl(char c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
