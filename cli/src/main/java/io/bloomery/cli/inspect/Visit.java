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

  public static String place(TableStats table) {
    return "Run " + table.run() + ", " + table.fileName();
  }

  public String verdict() {
    return switch (step.outcome()) {
      case OUT_OF_RANGE -> isMemtable() ? "empty" : "skipped: out of range";
      case REJECTED_BY_FILTER -> isMemtable() ? "not here" : "rejected by the filter";
      case NO_FILTER ->
          hasNoBlocks()
              ? "only range deletions, and none covers the key"
              : "no filter, and not here";
      case FALSE_POSITIVE -> isMemtable() ? "not here" : "not here: a false positive";
      case FOUND -> "found";
      case DELETED -> deletedRange == null ? "deleted" : "deleted, as part of a range";
      case EXPIRED -> "expired";
    };
  }

  private boolean isMemtable() {
    return step.table() == null;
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

  /** Returns sentences on the filter, if it was asked, on each block, and on what came of it. */
  public List<String> details(Function<byte[], String> quoteBound) {
    List<String> details = new ArrayList<>();
    if (isMemtable()) {
      details.add("The memtable holds the newest writes, in memory, so asking it costs no read.");
    }
    if (probe != null) {
      details.addAll(describe(probe, "key"));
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
    details.add(
        deletedRange == null
            ? conclusion()
            : "Every key from %s up to, but without, %s was deleted at once. That hides all older entries, so the get ends here."
                .formatted(
                    quoteBound.apply(deletedRange.start()), quoteBound.apply(deletedRange.end())));
    return details;
  }

  private String conclusion() {
    if (isMemtable() && !isAnswer()) {
      return "It has no entry for the key, so the get goes on to older writes.";
    }
    return switch (step.outcome()) {
      case OUT_OF_RANGE ->
          "The store knows each table's first and last key, and no table of this run has the key between them. So no filter is asked, and nothing is read.";
      case REJECTED_BY_FILTER -> "So the table is not read.";
      case NO_FILTER ->
          hasNoBlocks()
              ? "The table has no rows, so nothing is read."
              : "The key was not there. A filter could have said so without a read.";
      case FALSE_POSITIVE ->
          "The key was not there. It matched bits that other keys had set, by chance. That is a false positive: it wastes a read, but never gives a wrong answer.";
      case FOUND -> "The key's newest value is here, so the get ends.";
      case DELETED ->
          "The key's newest entry is here, and is a deletion: a marker that hides all older values. So the get ends.";
      case EXPIRED ->
          "The key's newest value is here, but its time to live has run out. It still hides all older values, so the get ends.";
    };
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
  public static List<String> describe(FilterProbe probe, String asked) {
    return probe.kind() == FilterKind.BLOOM
        ? describeBloom(probe, asked)
        : describeRibbon(probe, asked);
  }

  private static List<String> describeBloom(FilterProbe probe, String asked) {
    StringJoiner bits = new StringJoiner(" ");
    int lineBits = probe.words().size() * Long.SIZE;
    for (int bit = 0; bit < lineBits; bit++) {
      FilterProbe.Word word = probe.words().get(bit / Long.SIZE);
      if (((word.probed() >>> bit) & 1) == 1) {
        bits.add(bit + "=" + ((word.bits() >>> bit) & 1));
      }
    }
    return List.of(
        "The Bloom filter is cut into lines of %d bits. The %s's hash picks line %s, and these bits in it: %s."
            .formatted(lineBits, asked, Figures.count(probe.place()), bits),
        "Storing the %s would have set them all to 1. %s"
            .formatted(
                asked,
                probe.passes()
                    ? "All are set, so the filter says 'maybe'."
                    : "A 0 proves that it is not here."));
  }

  private static List<String> describeRibbon(FilterProbe probe, String asked) {
    long passed = probe.words().stream().filter(FilterProbe.Word::passes).count();
    return List.of(
        "The Ribbon filter has %s of bits in memory, and each is a test. The %s's hash picks %d bits of each, and says whether an odd or an even number of them must be 1."
            .formatted(
                Figures.count(probe.words().size(), "column"),
                asked,
                Long.bitCount(probe.words().get(0).probed())),
        "A stored %s passes every test, and any other about half. This one passed %d of %d%s"
            .formatted(
                asked,
                passed,
                probe.words().size(),
                probe.passes()
                    ? ", so the filter says 'maybe'."
                    : ", which proves that it is not here."));
  }
}
