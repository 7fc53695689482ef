package io.bloomery.cli.flags;

import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.ToolException;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that bound a scan, in any mix. */
public final class BoundFlags {
  @Option(names = "--prefix", paramLabel = "KEY", description = "Only keys that start with this.")
  @Nullable String prefix;

  @Option(names = "--from", paramLabel = "KEY", description = "Only this key and later ones.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "KEY", description = "Only keys before this one.")
  @Nullable String to;

  public boolean areGiven() {
    return prefix != null || hasFromOrTo();
  }

  public boolean hasFromOrTo() {
    return from != null || to != null;
  }

  /** Returns a range of stored keys. Takes what to advise if the bounds are in the wrong order. */
  public KeyRange toRange(KeyFlags keys, String advice) {
    KeyRange whole = prefix == null ? keys.range() : KeyRange.prefix(keys.parseBound(prefix));
    if (!hasFromOrTo()) {
      return whole;
    }
    byte[] lower = keys.parseBound(from == null ? "" : from);
    byte[] upper = to == null ? null : keys.parseBound(to);
    if (upper != null && Arrays.compareUnsigned(lower, upper) > 0) {
      throw new ToolException("--from is after --to; " + advice);
    }
    lower = later(lower, whole.lowerBound());
    byte[] prefixEnd = whole.upperBound();
    if (upper == null || (prefixEnd != null && Arrays.compareUnsigned(prefixEnd, upper) < 0)) {
      upper = prefixEnd;
    }
    return upper == null ? KeyRange.from(lower) : KeyRange.between(lower, later(lower, upper));
  }

  private static byte[] later(byte[] a, byte[] b) {
    return Arrays.compareUnsigned(a, b) >= 0 ? a : b;
  }

  /** Returns the bounds in words, and adds a field to the result for each that was given. */
  public String describe(Result result, KeyFlags keys) {
    StringJoiner words = new StringJoiner(" ");
    if (prefix != null) {
      words.add(keys.showKey(result, "prefix", keys.parseBound(prefix)));
    }
    if (from != null) {
      words.add("from '" + keys.showKey(result, "from", keys.parseBound(from)) + "'");
    }
    if (to != null) {
      words.add("up to '" + keys.showKey(result, "to", keys.parseBound(to)) + "'");
    }
    return words.toString();
  }
}
