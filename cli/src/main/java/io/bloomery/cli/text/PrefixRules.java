package io.bloomery.cli.text;

import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;

/** A prefix rule, in the same words and JSON fields for every command. */
public final class PrefixRules {
  private PrefixRules() {}

  /** Returns the rule by which a table's filter was built. */
  public static PrefixRule of(TableStats table) {
    return new PrefixRule(
        table.prefixLength(), table.prefixDelimiter().orElse((byte) 0), table.prefixDepth());
  }

  /** Returns "none", "first 6 bytes" or "up to '/', depth 2". */
  public static String describe(PrefixRule rule) {
    if (rule.depth() > 0) {
      String delimiter = Escaping.line(Escaping.lines(new byte[] {rule.delimiter()}));
      return "up to '" + delimiter + "', depth " + rule.depth();
    }
    return rule.length() == 0 ? "none" : "first " + Figures.count(rule.length(), "byte");
  }

  /** Also adds the rule's fields to a result. */
  public static String describe(Result result, PrefixRule rule) {
    result.put("prefixLength", rule.length()).put("prefixDepth", rule.depth());
    if (rule.depth() > 0) {
      result.put("prefixDelimiter", new byte[] {rule.delimiter()});
    }
    return describe(rule);
  }

  /** Returns whether a table has a filter that was built by another rule than the store's. */
  public static boolean isOutdated(TableStats table, PrefixRule rule) {
    return table.filterKind() != FilterKind.NONE && !of(table).equals(rule);
  }

  public static long countOutdated(Stats stats, PrefixRule rule) {
    return stats.tableStats().stream().filter(table -> isOutdated(table, rule)).count();
  }
}
