package io.bloomery.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.bloomery.cli.flags.BoundFlags;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal.Tone;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.filter.FilterProbe;
import io.bloomery.internal.filter.Prefix;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.range.RangeFilter;
import io.bloomery.internal.table.Table;
import io.bloomery.options.KeyRange;
import io.bloomery.stats.TableStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One scan for a prefix or a range: what the filters of each table in it say, and what it costs to
 * reach the first row.
 *
 * @param prefix what all keys of the range start with, which prefix filters are asked about
 * @param firstKey the first live key of the range, or null if there is none
 * @param blockReads those of the store as it stands
 * @param filteredReads those of the same scan when it asks every range filter that is shown
 * @param rangeDeletions how many range deletions reach into the range
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed whole.
public record ExplainedScan(
    byte[] prefix,
    List<Step> steps,
    byte @Nullable [] firstKey,
    long blockReads,
    long filteredReads,
    long rangeDeletions) {
  /** What a table's prefix filter says. */
  public enum Outcome {
    REJECTED_BY_FILTER("rejected by the filter"),
    PASSED_FILTER("let through by the filter"),
    NOT_FILTERED("no filter for this scan"),
    NO_DATA("only range deletions");

    final String verdict;

    Outcome(String verdict) {
      this.verdict = verdict;
    }
  }

  /**
   * What one table says about the prefix.
   *
   * @param askedLength how many bytes of the prefix its filter was asked about
   */
  public record Check(
      TableStats table, Outcome outcome, int askedLength, @Nullable FilterProbe probe) {}

  public record Step(Check prefix, RangeCheck range) {
    /** Returns whether a filter spares the scan this table. */
    public boolean isRejected() {
      return prefix.outcome == Outcome.REJECTED_BY_FILTER || range.rejects();
    }

    /** A scan asks the range filter second, so that one has the last word. */
    public String verdict() {
      return prefix.outcome == Outcome.REJECTED_BY_FILTER || range.filter() == null
          ? prefix.outcome.verdict
          : range.verdict() + " by the range filter";
    }
  }

  public static ExplainedScan of(Inspection store, KeyRange range) {
    byte[] start = range.lowerBound();
    byte[] end = range.upperBound();
    byte[] prefix = Prefix.sharedBy(start, end);
    Set<Table> inRange = new HashSet<>();
    store.tree().runs().forEach(run -> inRange.addAll(run.overlapping(start, end)));
    RangeCheck.Maker rangeChecks = new RangeCheck.Maker(store, range);
    List<Step> steps = new ArrayList<>();
    Map<Table, RangeFilter> notAsked = new HashMap<>();
    for (TableStats figures : store.stats().tableStats()) {
      Table table = store.table(figures);
      if (inRange.contains(table)) {
        RangeCheck check = rangeChecks.check(table, figures);
        steps.add(new Step(check(figures, table, prefix), check));
        if (check.filter() != null && check.source() != RangeCheck.Source.EARNED) {
          notAsked.put(table, check.filter());
        }
      }
    }
    Inspection.FirstRow plain = store.firstRow(range, Map.of());
    Inspection.FirstRow filtered = notAsked.isEmpty() ? plain : store.firstRow(range, notAsked);
    long rangeDeletions =
        store
            .rangeDeletions()
            .filter(span -> Bytes.compare(start, span.end()) < 0)
            .filter(span -> end == null || Bytes.compare(span.start(), end) < 0)
            .count();
    return new ExplainedScan(
        prefix, steps, plain.key(), plain.blockReads(), filtered.blockReads(), rangeDeletions);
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

  void describe(Result result, BoundFlags bounds, KeyFlags keys) {
    result.say(Tone.STRONG, "scan " + bounds.describe(result, keys));
    result.put("found", firstKey != null);
    result.each("steps", steps, (each, step) -> describe(each, step, keys));
    result.say("");
    String reads = result.count("blockReads", blockReads, "block read");
    String filtered = result.count("blockReadsWithRangeFilters", filteredReads, "block read");
    String deletions = result.count("rangeDeletions", rangeDeletions, "range deletion");
    if (hasFilter(RangeCheck.Source.BUILT_TO_EXPLAIN)) {
      result.say("A running store builds a table's range filter only after many empty scans.");
    }
    if (hasFilter(RangeCheck.Source.BUILT_TO_EXPLAIN) || hasFilter(RangeCheck.Source.RESTING)) {
      reads =
          "%s with these range filters (%s as the store is now)"
              .formatted(filtered, Figures.count(blockReads));
    }
    if (rangeDeletions > 0) {
      result.say("The scan passes over older keys under %s.", deletions);
    }
    String none = bounds.hasFromOrTo() ? "No key is in this range" : "No key has this prefix";
    result.say(
        Tone.STRONG,
        firstKey == null
            ? none + ", after " + reads + "."
            : "The first key, after %s: '%s'"
                .formatted(reads, keys.showKey(result, "firstKey", firstKey)));
  }

  private boolean hasFilter(RangeCheck.Source source) {
    return steps.stream().anyMatch(step -> step.range.source() == source);
  }

  private void describe(Result result, Step step, KeyFlags keys) {
    Check check = step.prefix;
    Visit.addStep(result, check.outcome, check.table, check.probe);
    result.say("");
    result.say(
        step.isRejected() ? Tone.GOOD : Tone.QUIET,
        Visit.place(check.table) + ": " + step.verdict());
    if (check.outcome != Outcome.NO_DATA) {
      result.say("  Prefix rule: %s.", PrefixRules.describe(PrefixRules.of(check.table)));
    }
    if (check.probe != null) {
      byte[] asked = Arrays.copyOf(prefix, check.askedLength);
      keys.put(result, "asked", asked);
      if (keys.hasKeyspace() && asked.length <= keys.prefixLength()) {
        result.say("  Asked only about the keyspace, as '%s'.", Escaping.key(asked));
      } else {
        result.say("  Asked about '%s'.", keys.showKey(asked));
      }
      Visit.describe(check.probe, "prefix").forEach(line -> result.say("  %s", line));
    }
    step.range.describe(result.part("rangeFilter"), check.table.keys());
  }
}
