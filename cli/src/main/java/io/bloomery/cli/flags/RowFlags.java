package io.bloomery.cli.flags;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Escaping;
import java.util.HexFormat;
import picocli.CommandLine.Option;

/** The flags for keys, and how values are spelled: as text, or in hex. */
public final class RowFlags extends KeyFlags {
  @Option(names = "--hex-values", description = "The same as --hex, for values.")
  boolean hasHexValues;

  public boolean hasHexValues() {
    return hasHexValues;
  }

  public byte[] parseValue(String typed) {
    return hasHexValues ? parseHex(typed) : typed.getBytes(UTF_8);
  }

  public String showValue(byte[] value) {
    return hasHexValues ? HexFormat.of().formatHex(value) : Escaping.lines(value);
  }
}
