package io.bloomery.cli.report;

import static java.util.Objects.requireNonNull;

import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.inspect.ExplainedScan;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.inspect.RangeCheck;
import io.bloomery.cli.inspect.Visit;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.FilterMemory;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.filter.FilterProbe;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.range.RangeFilter;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.TableStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Scans a {@link Gap}, and puts what each run's filters said into words. */
final class ScanWalk {
  private static final int KEY_CHARACTERS = 40;

  private final Inspection store;
  private final KeyFlags keys;
  private final Gap gap;
  private final byte[] end;
  private final ExplainedScan scan;

  ScanWalk(Inspection store, KeyFlags keys, Gap gap) {
    this.store = store;
    this.keys = keys;
    this.gap = gap;
    end = requireNonNull(gap.range().upperBound());
    scan = ExplainedScan.of(store, gap.range());
  }

  Walk walk() {
    List<Walk.Step> steps = new ArrayList<>();
    steps.add(
        quiet(
            "Memtable",
            "no row in the range",
            "The memtable holds the newest writes, in memory and in key order, so searching it costs no read."));
    for (int run = 0; run < store.tree().runCount(); run++) {
      steps.addAll(stepsOf(run));
    }
    return new Walk("An empty range", opening(), steps, answer());
  }

  private Html opening() {
    List<String> all =
        Stream.of(gap.prefix(), end, gap.before(), gap.after()).map(keys::showKey).toList();
    return new Html()
        .add(
            "<h3>scan from <code>{}</code> up to <code>{}</code></h3><p>A scan asks every run for its keys in a range. This one lies in the gap between the neighbours <code>{}</code> and <code>{}</code>.</p>",
            all.stream().map(key -> Escaping.shortenedAmong(key, all, KEY_CHARACTERS)).toArray());
  }

  private Html answer() {
    String reads = Figures.count(scan.blockReads(), "block read");
    return scan.steps().stream().anyMatch(step -> step.range().filter() != null)
        ? new Html()
            .add(
                "The range is empty. That took {} without range filters, and {} with them.",
                reads,
                Figures.count(scan.filteredReads()))
        : new Html().add("The range is empty. That took {}, with no range filter to ask.", reads);
  }

  private List<Walk.Step> stepsOf(int run) {
    List<Walk.Step> steps =
        scan.steps().stream()
            .filter(step -> step.prefix().table().run() == run)
            .map(this::step)
            .toList();
    return steps.isEmpty()
        ? List.of(
            quiet(
                "Run " + run,
                "skipped: out of range",
                "The store knows each table's first and last key, and no table of this run reaches into the range. So no filter is asked, and nothing is read."))
        : steps;
  }

  private Walk.Step step(ExplainedScan.Step step) {
    TableStats table = step.prefix().table();
    if (step.prefix().outcome() == ExplainedScan.Outcome.NO_DATA) {
      return quiet(
          Visit.place(table), step.verdict(), "The table has no rows, so nothing is read.");
    }
    List<String> details = new ArrayList<>();
    details.add(
        FilterMemory.forGets(table) == 0
            ? "The table has no Bloom or Ribbon filter in memory."
            : "The table's %s filter cannot be asked about a range: it tests the hash of one key, and a range has endlessly many keys."
                .formatted(table.filterKind() == FilterKind.BLOOM ? "Bloom" : "Ribbon"));
    details.addAll(onPrefixFilter(step.prefix()));
    details.add(onRangeFilter(step.range()));
    Tone tone;
    if (step.isRejected()) {
      tone = Tone.GOOD;
      details.add("One no is enough, so the table is not read.");
    } else if (hasEntriesInRange(table)) {
      tone = Tone.FOUND;
      details.add(
          "The table does have entries here, so no filter may say no. They are deletions, or rows that have expired or been deleted.");
    } else {
      tone = Tone.COSTLY;
      details.add("The table has nothing in the range, but only a read can show that.");
    }
    return new Walk.Step(Visit.place(table), tone, step.verdict(), details, step.prefix().probe());
  }

  private List<String> onPrefixFilter(ExplainedScan.Check check) {
    PrefixRule rule = PrefixRules.of(check.table());
    FilterProbe probe = check.probe();
    if (probe == null) {
      return List.of(
          rule.equals(PrefixRule.NONE) || FilterMemory.forGets(check.table()) == 0
              ? "Prefix filter: none. With a prefix rule, a filter also holds the starts of keys, and can be asked about those."
              : "Prefix filter: not asked. It holds the starts of keys (%s), and the keys of this range share no such start."
                  .formatted(PrefixRules.describe(rule)));
    }
    byte[] asked = Arrays.copyOf(scan.prefix(), check.askedLength());
    List<String> details = new ArrayList<>();
    details.add(
        "Prefix filter: it also holds the starts of keys (%s), so it is asked about %s, which the whole range shares."
            .formatted(
                PrefixRules.describe(rule),
                asked.length <= keys.prefixLength()
                    ? "the keyspace's name"
                    : keys.quote(asked, KEY_CHARACTERS)));
    details.addAll(Visit.describe(probe, "prefix"));
    return details;
  }

  private static String onRangeFilter(RangeCheck check) {
    RangeFilter filter = check.filter();
    if (filter == null) {
      return "Range filter: none, since " + check.source().words + ".";
    }
    return "Range filter: %s. This filter is an outline of the table's keys that keeps their order, and takes %s. It was built for this page; a running store builds one after many empty scans."
        .formatted(
            check.rejects() ? "no key lies between the bounds" : "a key may lie between the bounds",
            Figures.bytes(filter.memoryBytes()));
  }

  private boolean hasEntriesInRange(TableStats table) {
    Entry first = store.table(table).cursor(gap.range(), BlockObserver.NONE).next();
    return first != null && first.compareKey(end) < 0;
  }

  private static Walk.Step quiet(String place, String verdict, String detail) {
    return new Walk.Step(place, Tone.QUIET, verdict, List.of(detail), null);
  }
}
