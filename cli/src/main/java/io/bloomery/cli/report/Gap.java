package io.bloomery.cli.report;

import io.bloomery.Cursor;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.text.Escaping;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.filter.Prefix;
import io.bloomery.internal.table.Table;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An empty range: all that starts with {@code prefix}, between two neighbouring live keys.
 *
 * <p>The prefix is the earlier key with one byte raised, as a user's missing id or name would be.
 * The whole gap would be a poor question: it touches both keys, and no range filter can reject what
 * lies right beside a key.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed whole.
record Gap(byte[] before, byte[] prefix, byte[] after) {
  private static final int TRIED_GAPS = 100;
  private static final int TRIED_PLACES = 8;

  /**
   * Of the gaps after some of {@code liveKeys}, returns the one that has the most to show: the most
   * tables, and then the most prefix filters to ask. What the filters answer plays no part.
   */
  static Optional<Gap> mostTelling(
      Inspection store, KeyspaceFlags keyspace, List<byte[]> liveKeys) {
    List<Gap> gaps = new ArrayList<>();
    int stride = Math.max(1, liveKeys.size() / TRIED_GAPS);
    for (int i = 0; i < liveKeys.size(); i += stride) {
      byte[] before = liveKeys.get(i);
      try (Cursor rows = store.store().scan(keyspace.range().after(before))) {
        if (rows.next()) {
          between(before, rows.key()).forEach(gaps::add);
        }
      }
    }
    return gaps.stream()
        .max(
            Comparator.<Gap>comparingLong(gap -> gap.tables(store).count())
                .thenComparingLong(gap -> gap.prefixFilters(store))
                .thenComparing(Gap::isReadable)
                .thenComparingInt(gap -> -gap.prefix.length)); // The shortest is the widest.
  }

  private static Stream<Gap> between(byte[] before, byte[] after) {
    int shared = Bytes.sharedLength(before, after);
    Stream<byte[]> raised =
        IntStream.range(shared, Math.min(before.length, shared + TRIED_PLACES))
            .mapToObj(at -> raised(before, at))
            .flatMap(List::stream);
    Stream<byte[]> longer = Stream.of(Bytes.concat(before, new byte[] {'a'}));
    return Stream.concat(raised, longer)
        .map(prefix -> new Gap(before, prefix, after))
        .filter(Gap::isEmpty);
  }

  /** The longer of the two keeps the key's shape, which a prefix rule may need. */
  private static List<byte[]> raised(byte[] key, int at) {
    byte[] whole = key.clone();
    whole[at]++;
    return List.of(Arrays.copyOf(whole, at + 1), whole);
  }

  KeyRange range() {
    return KeyRange.prefix(prefix);
  }

  private boolean isEmpty() {
    byte[] end = range().upperBound();
    return Bytes.compare(before, prefix) < 0 && end != null && Bytes.compare(end, after) <= 0;
  }

  private Stream<Table> tables(Inspection store) {
    byte[] end = range().upperBound();
    return store.tree().runs().stream().flatMap(run -> run.overlapping(prefix, end).stream());
  }

  private long prefixFilters(Inspection store) {
    return tables(store).filter(table -> table.filtersPrefix(new Prefix(prefix))).count();
  }

  /** Returns whether both bounds are text that ends in a letter or a digit. */
  private boolean isReadable() {
    byte last = prefix[prefix.length - 1];
    return Character.isLetterOrDigit(last)
        && Character.isLetterOrDigit(last + 1)
        && Escaping.asText(prefix).isPresent();
  }
}
