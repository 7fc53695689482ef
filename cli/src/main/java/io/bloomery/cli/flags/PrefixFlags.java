package io.bloomery.cli.flags;

import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.options.Options;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The prefix rule: a length, or a delimiter and a depth. */
public final class PrefixFlags {
  @Option(
      names = "--prefix-length",
      paramLabel = "N",
      description =
          "Put the first N bytes of each key into new filters too, for prefix scans. 0 is no prefix rule.")
  @Nullable Integer length;

  @Option(
      names = "--prefix-delimiter",
      paramLabel = "CHAR",
      converter = Delimiter.class,
      description =
          "Instead, put in each prefix that ends in this byte: an ASCII character, 'tab', or hex such as 0x00.")
  @Nullable Byte delimiter;

  @Option(
      names = "--prefix-depth",
      paramLabel = "N",
      description = "How many delimiters of a key end such a prefix, from 1 to 64.")
  @Nullable Integer depth;

  static final class Delimiter implements ITypeConverter<Byte> {
    @Override
    public Byte convert(String text) {
      if (text.matches("\\p{ASCII}")) {
        return (byte) text.charAt(0);
      }
      if (text.matches("0[xX]\\p{XDigit}{2}")) {
        return (byte) HexFormat.fromHexDigits(text.substring(2));
      }
      if (text.equals("tab")) {
        return (byte) '\t';
      }
      throw new TypeConversionException(
          "'" + text + "' is not one byte: give an ASCII character, 'tab', or hex such as 0x00");
    }
  }

  /** Returns the rule that the flags give, or empty if none is given. */
  public Optional<PrefixRule> rule() {
    Options.Builder options = Options.builder();
    applyTo(options);
    return PrefixRule.of(options.build());
  }

  void applyTo(Options.Builder options) {
    if (length != null && (delimiter != null || depth != null)) {
      throw new ToolException(
          "--prefix-length and "
              + (delimiter != null ? "--prefix-delimiter" : "--prefix-depth")
              + " each choose the prefix rule; give only one");
    }
    FilterFlags.apply("--prefix-length", length, options::prefixLength);
    if (delimiter != null && depth != null) {
      byte end = delimiter;
      FilterFlags.apply("--prefix-depth", depth, given -> options.prefixDelimiter(end, given));
    } else if (delimiter != null) {
      throw new ToolException(
          "--prefix-delimiter needs --prefix-depth, the number of delimiters that end a prefix");
    } else if (depth != null) {
      throw new ToolException(
          "--prefix-depth needs --prefix-delimiter, the byte that ends a prefix");
    }
  }
}
