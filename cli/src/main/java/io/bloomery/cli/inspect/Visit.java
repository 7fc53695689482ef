package io.bloomery.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Result;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.FilterProbe;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.TableStats;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One step of a lookup, with the filter bits behind it, put into words.
 *
 * @param deletedRange the range deletion that answered, if one did
 */
public record Visit(
    Explanation.Step step, @Nullable FilterProbe probe, @Nullable RangeTombstone deletedRange) {
  /** Says what a whole lookup cost, such as "2 block reads". */
  public static String blockReads(List<Visit> visits) {
    return Figures.count(
        visits.stream().mapToLong(visit -> visit.step.blocks().size()).sum(), "block read");
  }

  public String place() {
    TableStats table = step.table();
    return table == null ? "Memtable" : place(table);
  }

  static String place(TableStats table) {
    return "Run " + table.run() + ", level " + table.level() + ", " + table.fileName();
  }

  public String verdict() {
    return switch (step.outcome()) {
      case OUT_OF_RANGE -> step.table() == null ? "empty" : "out of range";
      case REJECTED_BY_FILTER -> "rejected by the filter";
      case NO_FILTER ->
          hasNoBlocks()
              ? "only range deletions, and none covers the key"
              : "no filter, and not here";
      case FALSE_POSITIVE -> "false positive";
      case FOUND -> "found";
      case DELETED -> deletedRange == null ? "deleted" : "deleted, as part of a range";
      case EXPIRED -> "expired";
    };
  }

  private boolean hasNoBlocks() {
    TableStats table = step.table();
    return table != null && table.blocks() == 0;
  }

  /** Returns whether a block was read for nothing. */
  public boolean isWasted() {
    return !step.blocks().isEmpty() && !isAnswer();
  }

  public boolean isAnswer() {
    return switch (step.outcome()) {
      case FOUND, DELETED, EXPIRED -> true;
      case OUT_OF_RANGE, REJECTED_BY_FILTER, NO_FILTER, FALSE_POSITIVE -> false;
    };
  }

  /** Returns sentences on the filter, if it was asked, on each block, and on a range deletion. */
  public List<String> details(Function<byte[], String> quoteBound) {
    List<String> details = new ArrayList<>();
    if (probe != null) {
      details.add(describe(probe, "key"));
      PrefixRule rule = PrefixRules.of(requireNonNull(step.table()));
      if (!rule.equals(PrefixRule.NONE)) {
        details.add(
            "For scans, the filter also holds prefixes: " + PrefixRules.describe(rule) + ".");
      }
    }
    for (Explanation.Block block : step.blocks()) {
      details.add(
          "%s the block of %s at offset %s."
              .formatted(
                  block.fromCache() ? "The cache had" : "Read",
                  Figures.count(block.size(), "byte"),
                  Figures.count(block.offset())));
    }
    if (deletedRange != null) {
      details.add(
          "Every key from %s up to, but without, %s was deleted at once. That hides all older entries, so the get ends here."
              .formatted(
                  quoteBound.apply(deletedRange.start()), quoteBound.apply(deletedRange.end())));
    }
    return details;
  }

  /** Adds the fields that a step of a get shares with a step of a scan. */
  static void addStep(
      Result result, Enum<?> outcome, @Nullable TableStats table, @Nullable FilterProbe probe) {
    result.put("outcome", outcome.name());
    if (table != null) {
      result.put("table", table.fileName()).put("run", table.run()).put("level", table.level());
      PrefixRules.describe(result, PrefixRules.of(table));
    }
    if (probe != null) {
      Result filter =
          result.part("probe").put("kind", probe.kind().name()).put("place", probe.place());
      filter.each(
          "words",
          probe.words(),
          (each, word) ->
              each.put("bits", HexFormat.of().toHexDigits(word.bits()))
                  .put("probed", HexFormat.of().toHexDigits(word.probed()))
                  .put("passes", word.passes()));
    }
  }

  /** Says what a filter made of a "key" or a "prefix". */
  static String describe(FilterProbe probe, String asked) {
    return probe.kind() == FilterKind.BLOOM
        ? describeBloom(probe, asked)
        : describeRibbon(probe, asked);
  }

  private static String describeBloom(FilterProbe probe, String asked) {
    StringJoiner bits = new StringJoiner(" ");
    for (int bit = 0; bit < probe.words().size() * Long.SIZE; bit++) {
      FilterProbe.Word word = probe.words().get(bit / Long.SIZE);
      if (((word.probed() >>> bit) & 1) == 1) {
        bits.add(bit + "=" + ((word.bits() >>> bit) & 1));
      }
    }
    String meaning =
        probe.passes()
            ? "All are set, so the " + asked + " may be here."
            : "A clear bit proves that the " + asked + " is not here.";
    return "Bloom line " + Figures.count(probe.place()) + ", bits " + bits + ". " + meaning;
  }

  private static String describeRibbon(FilterProbe probe, String asked) {
    long matches = probe.words().stream().filter(FilterProbe.Word::passes).count();
    return "This Ribbon filter has %s in memory. Each is a test that a stored %s always passes, and any other only half the time: %d bits, from slot %s on, must XOR to one bit of its hash. It passed %d. %s"
        .formatted(
            Figures.count(probe.words().size(), "column"),
            asked,
            Long.bitCount(probe.words().get(0).probed()),
            Figures.count(probe.place()),
            matches,
            probe.passes()
                ? "So the " + asked + " may be here."
                : "One failed test proves that the " + asked + " is not here.");
  }
}
