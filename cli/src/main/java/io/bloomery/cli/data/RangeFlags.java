package io.bloomery.cli.data;

import io.bloomery.Cursor;
import io.bloomery.StoreReader;
import io.bloomery.cli.flags.BoundFlags;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.text.ToolException;
import io.bloomery.options.KeyRange;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that choose the rows of a scan or an export. */
final class RangeFlags {
  @Mixin BoundFlags bounds;

  @Option(names = "--reverse", description = "From the last key to the first.")
  boolean reverse;

  @Option(names = "--limit", paramLabel = "N", description = "At most this many rows.")
  long limit = Long.MAX_VALUE;

  KeyRange toRange(KeyFlags keys) {
    if (limit < 0) {
      throw new ToolException("--limit must not be negative, but is " + limit);
    }
    KeyRange range = bounds.toRange(keys, "to go backwards, swap them and add --reverse");
    return reverse ? range.reversed() : range;
  }

  /** Shows {@code action} the cursor at each row, up to the limit. */
  void forEachRow(StoreReader store, KeyRange range, Consumer<Cursor> action) {
    try (Cursor cursor = store.scan(range)) {
      for (long row = 0; row < limit && cursor.next(); row++) {
        action.accept(cursor);
      }
    }
  }
}
