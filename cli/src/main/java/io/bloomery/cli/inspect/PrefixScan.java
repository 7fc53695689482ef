package io.bloomery.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.bloomery.cli.flags.HexKeyFlag;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal.Tone;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.filter.FilterProbe;
import io.bloomery.internal.filter.Prefix;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.table.Table;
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
    Prefix question = new Prefix(prefix);
    if (!table.filtersPrefix(question)) {
      return new Check(figures, Outcome.NOT_FILTERED, 0, null);
    }
    PrefixRule rule = table.filterBlock().prefixes();
    return new Check(
        figures,
        table.mayContainPrefix(question) ? Outcome.PASSED_FILTER : Outcome.REJECTED_BY_FILTER,
        question.lengthUnder(rule),
        requireNonNull(table.filter()).probe(question.hashUnder(rule)));
  }

  void describe(Result result, byte[] prefix, HexKeyFlag hex) {
    result.say(Tone.STRONG, "scan " + hex.showKey(result.bytes("prefix", prefix)));
    result.put("found", firstKey != null);
    result.each("steps", checks, (step, check) -> describe(step, check, prefix, hex));
    result.say("");
    String reads = result.count("blockReads", blockReads, "block read");
    String deletions = result.count("rangeDeletions", rangeDeletions, "range deletion");
    if (rangeDeletions > 0) {
      result.say("The scan passes over older keys under %s.", deletions);
    }
    result.say(
        Tone.STRONG,
        firstKey == null
            ? "No key has this prefix, after " + reads + "."
            : "The first key, after %s: '%s'"
                .formatted(reads, hex.showKey(result.bytes("firstKey", firstKey))));
  }

  private static void describe(Result result, Check check, byte[] prefix, HexKeyFlag hex) {
    Visit.addStep(result, check.outcome, check.table, check.probe);
    result.say("");
    result.say(
        check.outcome == Outcome.REJECTED_BY_FILTER ? Tone.GOOD : Tone.QUIET,
        Visit.place(check.table) + ": " + check.outcome.verdict);
    if (check.outcome != Outcome.NO_DATA) {
      result.say("  Prefix rule: %s.", PrefixRules.describe(PrefixRules.of(check.table)));
    }
    if (check.probe != null) {
      byte[] asked = result.bytes("asked", Arrays.copyOf(prefix, check.askedLength));
      result.say("  Asked about '%s'.", hex.showKey(asked));
      result.say("  %s", Visit.describe(check.probe, "prefix"));
    }
  }
}
