package io.bloomery.cli.flags;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ToolException;
import java.util.HexFormat;
import picocli.CommandLine.Option;

/** How keys are spelled in arguments and results: as text, or in hex. */
public class HexKeyFlag {
  @Option(names = "--hex", description = "Keys are given in hex, and shown so except in JSON.")
  boolean keys;

  public boolean coversKeys() {
    return keys;
  }

  public byte[] parseKey(String given) {
    return parse(given, keys);
  }

  public String showKey(byte[] key) {
    return show(key, keys);
  }

  static String show(byte[] bytes, boolean isHex) {
    return isHex ? HexFormat.of().formatHex(bytes) : Escaping.lines(bytes);
  }

  static byte[] parse(String given, boolean isHex) {
    try {
      return isHex
          ? HexFormat.of().parseHex(given.replaceFirst("^0[xX]", ""))
          : given.getBytes(UTF_8);
    } catch (IllegalArgumentException e) {
      throw new ToolException(
          "'" + given + "' is not hex: give two digits from 0 to f for each byte", e);
    }
  }
}
