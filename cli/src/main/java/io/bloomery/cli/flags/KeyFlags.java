package io.bloomery.cli.flags;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Store;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.ToolException;
import java.util.HexFormat;
import picocli.CommandLine.Option;

/**
 * Turns typed keys into stored ones and back: in which keyspace they are, and whether they are
 * spelled as text, with escapes or in hex.
 */
public class KeyFlags extends KeyspaceFlags {
  @Option(names = "--hex", description = "Keys are given in hex, and shown so except in JSON.")
  boolean isHex;

  @Override
  void resolveWithin(KeyspaceFlags outer) {
    // Checked first, so that one command can use hex in a shell that has --escaped.
    if (isHex && isEscaped) {
      throw new ToolException("give only one of --hex and --escaped");
    }
    super.resolveWithin(outer);
  }

  public boolean hasHexKeys() {
    return isHex;
  }

  public boolean hasSpelledKeys() {
    return isHex || isEscaped;
  }

  public boolean hasEscapedKeys() {
    return isEscaped;
  }

  /** Returns the stored form of a typed key. */
  public byte[] parseKey(String typed) {
    return stored(decodeKey(typed.getBytes(UTF_8)));
  }

  /** The same for a prefix or a bound, which may be longer than any key. */
  public byte[] parseBound(String typed) {
    return stored(decode(typed.getBytes(UTF_8)));
  }

  /** Returns the key that is meant, still without the keyspace's prefix, if it fits beside that. */
  public byte[] decodeKey(byte[] typed) {
    byte[] key = decode(typed);
    int room = Store.MAX_KEY_BYTES - prefixLength();
    if (hasKeyspace() && key.length > room) {
      throw new ToolException(
          "the key is over the limit of %s in this keyspace: it has %s"
              .formatted(Figures.count(room, "byte"), Figures.count(key.length)));
    }
    return key;
  }

  private byte[] decode(byte[] typed) {
    return isHex ? parseHex(new String(typed, UTF_8)) : unescaped(typed);
  }

  /** Spells a stored key that the keyspace contains. */
  public String showKey(byte[] stored) {
    byte[] key = relative(stored);
    return isHex ? HexFormat.of().formatHex(key) : Escaping.key(key);
  }

  /** Adds such a key to a result too. */
  public String showKey(Result result, String name, byte[] stored) {
    put(result, name, stored);
    return showKey(stored);
  }

  /** Quotes a key or a bound in about so many characters, or says on which side it lies outside. */
  public String quote(byte[] stored, int characters) {
    if (!contains(stored)) {
      return isAfter(stored) ? "the keyspace's start" : "the keyspace's end";
    }
    return "'" + Escaping.shortened(showKey(stored), characters) + "'";
  }

  static byte[] parseHex(String typed) {
    try {
      return HexFormat.of().parseHex(typed.replaceFirst("^0[xX]", ""));
    } catch (IllegalArgumentException e) {
      throw new ToolException(
          "'" + typed + "' is not hex: give two digits from 0 to f for each byte", e);
    }
  }
}
