package io.bloomery.cli.flags;

import picocli.CommandLine.Option;

/** The same choice for values too. */
public final class HexFlags extends HexKeyFlag {
  @Option(names = "--hex-values", description = "The same for values.")
  boolean values;

  public boolean coversValues() {
    return values;
  }

  public byte[] parseValue(String given) {
    return parse(given, values);
  }

  public String showValue(byte[] value) {
    return show(value, values);
  }
}
