package io.bloomery.cli.measure;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** How many keys and prefixes the filter of each table would hold under one prefix rule. */
final class FilterEntries {
  private final Map<Table, Integer> counts = new HashMap<>();

  /** Reads a table through only if its own filter was not built by {@code rule}. */
  FilterEntries(Tree tree, PrefixRule rule) {
    for (Table table : tree.tables()) {
      long count = table.properties().keys();
      if (!rule.equals(PrefixRule.NONE)) {
        FilterBlock filter = table.filterBlock();
        count =
            filter.prefixes().equals(rule) ? filter.hashCount() : count + prefixesIn(table, rule);
      }
      counts.put(table, (int) Math.min(Integer.MAX_VALUE, count));
    }
  }

  /** Keys that share a prefix are neighbours, so a key adds only what the one before it lacks. */
  private static long prefixesIn(Table table, PrefixRule rule) {
    LongAdder prefixes = new LongAdder();
    EntryCursor entries = table.cursor(KeyRange.all(), BlockObserver.NONE);
    byte[] previous = Bytes.EMPTY;
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      byte[] key = entry.key();
      rule.forEachHash(
          key, 0, key.length, Bytes.sharedLength(previous, key), hash -> prefixes.increment());
      previous = key;
    }
    return prefixes.sum();
  }

  int of(Table table) {
    return requireNonNull(counts.get(table));
  }

  long keys() {
    return counts.keySet().stream().mapToLong(table -> table.properties().keys()).sum();
  }

  long prefixes() {
    return counts.values().stream().mapToLong(count -> count).sum() - keys();
  }
}
