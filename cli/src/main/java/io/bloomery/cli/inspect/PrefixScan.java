package io.bloomery.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.bloomery.cli.flags.HexKeyFlag;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.Terminal.Tone;
import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.filter.FilterProbe;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.sstable.Table;
import io.bloomery.options.KeyRange;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One scan for a prefix: what the filter of each table in its range says, and what it costs to
 * reach the first row.
 *
 * @param firstKey the first live key with the prefix, or null if there is none
 * @param rangeDeletions how many range deletions reach into the prefix
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed whole.
record PrefixScan(
    List<Check> checks, byte @Nullable [] firstKey, long blockReads, long rangeDeletions) {
  enum Outcome {
    REJECTED_BY_FILTER("rejected by the filter"),
    PASSED_FILTER("let through by the filter"),
    NOT_FILTERED("no filter for this prefix"),
    NO_DATA("only range deletions");

    final String verdict;

    Outcome(String verdict) {
      this.verdict = verdict;
    }
  }

  /**
   * What one table says.
   *
   * @param askedLength how many bytes of the prefix its filter was asked about
   */
  record Check(TableStats table, Outcome outcome, int askedLength, @Nullable FilterProbe probe) {}

  static PrefixScan of(Inspection store, byte[] prefix) {
    KeyRange range = KeyRange.prefix(prefix);
    byte[] end = range.upperBound();
    Stats before = store.stats();
    Set<Table> inRange = new HashSet<>();
    store.tree().runs().forEach(run -> inRange.addAll(run.overlapping(prefix, end)));
    List<Check> checks =
        before.tableStats().stream()
            .filter(table -> inRange.contains(store.table(table)))
            .map(table -> check(table, store.table(table), prefix))
            .toList();
    byte[] firstKey = store.firstKey(range);
    long rangeDeletions =
        store
            .rangeDeletions()
            .filter(span -> Bytes.compare(prefix, span.end()) < 0)
            .filter(span -> end == null || Bytes.compare(span.start(), end) < 0)
            .count();
    return new PrefixScan(
        checks, firstKey, store.stats().minus(before).blockReads(), rangeDeletions);
  }

  private static Check check(TableStats figures, Table table, byte[] prefix) {
    if (figures.blocks() == 0) {
      return new Check(figures, Outcome.NO_DATA, 0, null);
    }
    if (!table.filtersPrefix(prefix)) {
      return new Check(figures, Outcome.NOT_FILTERED, 0, null);
    }
    int asked = table.filterBlock().prefixes().longestIn(prefix);
    return new Check(
        figures,
        table.mayContainPrefix(prefix) ? Outcome.PASSED_FILTER : Outcome.REJECTED_BY_FILTER,
        asked,
        requireNonNull(table.filter()).probe(KeyHash.ofPrefix(prefix, 0, asked)));
  }

  void printTo(Terminal terminal, byte[] prefix, HexKeyFlag hex) {
    terminal.print(Tone.STRONG, "scan " + hex.showKey(prefix));
    for (Check check : checks) {
      terminal.print("");
      terminal.print(
          check.outcome == Outcome.REJECTED_BY_FILTER ? Tone.GOOD : Tone.QUIET,
          Visit.place(check.table) + ": " + check.outcome.verdict);
      if (check.outcome != Outcome.NO_DATA) {
        terminal.print("  Prefix rule: " + PrefixRules.describe(PrefixRules.of(check.table)) + ".");
      }
      if (check.probe != null) {
        terminal.print(
            "  Asked about '" + hex.showKey(Arrays.copyOf(prefix, check.askedLength)) + "'.");
        terminal.print("  " + Visit.describe(check.probe, "prefix"));
      }
    }
    terminal.print("");
    if (rangeDeletions > 0) {
      terminal.print(
          "The scan passes over older keys under "
              + Figures.count(rangeDeletions, "range deletion")
              + ".");
    }
    String reads = Figures.count(blockReads, "block read");
    terminal.print(
        Tone.STRONG,
        firstKey == null
            ? "No key has this prefix, after " + reads + "."
            : "The first key, after " + reads + ": '" + hex.showKey(firstKey) + "'");
  }

  JsonObject toJson(byte[] prefix) {
    JsonObject json =
        new JsonObject()
            .put("prefix", prefix)
            .put("found", firstKey != null)
            .put("steps", checks.stream().map(check -> toJson(check, prefix)).toList())
            .put("blockReads", blockReads)
            .put("rangeDeletions", rangeDeletions);
    return firstKey == null ? json : json.put("firstKey", firstKey);
  }

  private static JsonObject toJson(Check check, byte[] prefix) {
    JsonObject json = StepJson.of(check.outcome, check.table, check.probe);
    return check.probe == null ? json : json.put("asked", Arrays.copyOf(prefix, check.askedLength));
  }
}
