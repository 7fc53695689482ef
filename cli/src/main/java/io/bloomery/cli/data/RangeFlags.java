package io.bloomery.cli.data;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.cli.flags.HexKeyFlag;
import io.bloomery.cli.text.ToolException;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose the rows of a scan or an export. */
final class RangeFlags {
  @Option(names = "--prefix", paramLabel = "KEY", description = "Only keys that start with this.")
  @Nullable String prefix;

  @Option(names = "--from", paramLabel = "KEY", description = "Only this key and later ones.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "KEY", description = "Only keys before this one.")
  @Nullable String to;

  @Option(names = "--reverse", description = "From the last key to the first.")
  boolean reverse;

  @Option(names = "--limit", paramLabel = "N", description = "At most this many rows.")
  long limit = Long.MAX_VALUE;

  KeyRange toRange(HexKeyFlag hex) {
    if (limit < 0) {
      throw new ToolException("--limit must not be negative, but is " + limit);
    }
    return reverse ? range(hex).reversed() : range(hex);
  }

  /** Shows {@code action} the cursor at each row, up to the limit. */
  void forEachRow(Store store, KeyRange range, Consumer<Cursor> action) {
    try (Cursor cursor = store.scan(range)) {
      for (long row = 0; row < limit && cursor.next(); row++) {
        action.accept(cursor);
      }
    }
  }

  private KeyRange range(HexKeyFlag hex) {
    KeyRange whole = prefix == null ? KeyRange.all() : KeyRange.prefix(hex.parseKey(prefix));
    if (from == null && to == null) {
      return whole;
    }
    byte[] lower = hex.parseKey(from == null ? "" : from);
    byte[] upper = to == null ? null : hex.parseKey(to);
    if (upper != null && Arrays.compareUnsigned(lower, upper) > 0) {
      throw new ToolException("--from is after --to; to go backwards, swap them and add --reverse");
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
}
