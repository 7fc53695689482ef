package io.bloomery.cli.flags;

import io.bloomery.cli.text.ToolException;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that shape filters. The store keeps them, and an unset one keeps its choice. */
public final class FilterFlags {
  @Option(
      names = "--bits-per-key",
      paramLabel = "BITS",
      description = "The size of new filters, or 0 for none. A new store has 10.")
  @Nullable Double bitsPerKey;

  @Option(
      names = "--rate",
      converter = Numbers.Rate.class,
      paramLabel = "P",
      description = "Size new filters for this false-positive rate, such as 0.001.")
  @Nullable Double rate;

  @Option(
      names = "--ribbon",
      paramLabel = "BITS",
      description = "Use Ribbon filters, with one budget of this many bits a key.")
  @Nullable Double ribbon;

  @Option(
      names = "--ribbon-within",
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "Use Ribbon filters, with one budget of this size, such as 64M.")
  @Nullable Long ribbonWithin;

  @Mixin PrefixFlags prefixes;

  public Options.Builder toOptions() {
    Options.Builder options = Options.builder();
    Map<String, Supplier<FilterPolicy>> given = filterFlags();
    if (given.size() > 1) {
      throw new ToolException(
          String.join(" and ", given.keySet()) + " each choose the filters; give only one");
    }
    given.forEach((flag, policy) -> apply(flag, policy, chosen -> options.filter(chosen.get())));
    prefixes.applyTo(options);
    return options;
  }

  /** Passes on a flag that was given, and blames the flag if its value is refused. */
  static <T> void apply(String flag, @Nullable T value, Consumer<T> option) {
    try {
      if (value != null) {
        option.accept(value);
      }
    } catch (IllegalArgumentException e) {
      throw new ToolException(flag + ": " + e.getMessage(), e);
    }
  }

  private Map<String, Supplier<FilterPolicy>> filterFlags() {
    Map<String, Supplier<FilterPolicy>> given = new LinkedHashMap<>();
    note(
        given,
        "--bits-per-key",
        bitsPerKey,
        bits -> bits == 0 ? FilterPolicy.none() : FilterPolicy.bloom(bits));
    note(given, "--rate", rate, FilterPolicy::bloomForRate);
    note(given, "--ribbon", ribbon, FilterPolicy::ribbon);
    note(given, "--ribbon-within", ribbonWithin, FilterPolicy::ribbonWithin);
    return given;
  }

  private static <T> void note(
      Map<String, Supplier<FilterPolicy>> given,
      String flag,
      @Nullable T value,
      Function<T, FilterPolicy> policy) {
    if (value != null) {
      given.put(flag, () -> policy.apply(value));
    }
  }
}
