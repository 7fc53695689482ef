package io.bloomery.cli.measure;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.PrefixFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.inspect.SampledBlock;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.ValuePacker;
import io.bloomery.internal.table.ValueSample;
import io.bloomery.internal.version.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Shows what more or less filter memory, and compression, would do for a store. */
@Command(
    name = "advise",
    description = "Show filter memory against wasted reads, and what LZ4 would save.",
    footer = {"", "Example: bloomery advise words"})
public final class AdviseCommand implements Callable<Integer> {
  private static final int SAMPLED_BLOCKS = 256;
  private static final double WORTH_COMPRESSING = 0.05;

  private record Cost(String memory, String reads) {}

  @Mixin StoreOpener folder;
  @Mixin PrefixFlags prefixes;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public AdviseCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Optional<PrefixRule> given = prefixes.rule();
    PrefixRule rule;
    FilterEntries entries;
    Advice advice;
    long tableBytes;
    OptionalLong withLz4;
    try (Inspection store = new Inspection(folder.path(), folder.readMode())) {
      rule = given.orElseGet(store::prefixRule);
      entries = new FilterEntries(store.tree(), rule);
      advice = Advice.of(store.tree(), entries);
      tableBytes = Tree.fileBytes(store.tree().tables());
      withLz4 = bytesWithLz4(store.tree());
    }
    json.print(
        terminal,
        result -> {
          List<String> lines = describe(result, advice, rule, entries);
          if (given.isPresent() && !advice.isTooSmall()) {
            lines.add("Give it the same prefix flags: the store has not been changed.");
          }
          lines.addAll(describeLz4(result, tableBytes, withLz4));
          result.say(
              advice.sortedRuns() > 0
                  ? lines
                  : List.of("The store has no tables yet, so a missing key costs no read."));
        });
    if (!advice.unfilteredTables().isEmpty()) {
      terminal.note(
          "warning: no filter is loaded for %s, such as %s, so every missing key in range reads a block"
              .formatted(
                  Figures.count(advice.unfilteredTables().size(), "table"),
                  advice.unfilteredTables().get(0)));
    }
    return ExitStatus.DONE;
  }

  private static List<String> describe(
      Result result, Advice advice, PrefixRule rule, FilterEntries entries) {
    List<String> lines = new ArrayList<>();
    String runs = result.count("sortedRuns", advice.sortedRuns(), "sorted run");
    result.put("unfilteredTables", advice.unfilteredTables().size());
    Cost now = describe(result.part("now"), advice.now());
    lines.add(
        "Now: %s, %s of filters, and %s wasted reads a miss."
            .formatted(runs, now.memory, now.reads));
    lines.add("");
    Columns columns =
        new Columns("rrrrr")
            .row("Bits/key", "Bloom memory", "Wasted reads", "Ribbon memory", "Wasted reads");
    result.each(
        "choices",
        advice.choices(),
        (row, choice) -> {
          String bits = row.count("bitsPerKey", choice.bitsPerKey());
          Cost bloom = describe(row.part("bloom"), choice.bloom());
          Cost ribbon = describe(row.part("ribbon"), choice.ribbon());
          columns.row(bits, bloom.memory, bloom.reads, ribbon.memory, ribbon.reads);
        });
    result.put("tooSmall", advice.isTooSmall());
    lines.addAll(
        advice.isTooSmall()
            ? List.of(
                "The store is too small for advice on filters. Its tables have so few keys that",
                "rounding decides the size of a filter.")
            : columns.lines());
    lines.add("");
    String prefixRule = PrefixRules.describe(result, rule);
    String keys = result.count("keys", entries.keys(), "key");
    String prefixes = result.count("prefixes", entries.prefixes());
    if (!rule.equals(PrefixRule.NONE)) {
      lines.add("Prefix rule: " + prefixRule + ". Each prefix costs as much as a key.");
      lines.add(
          "The sizes are for %s and %s %s."
              .formatted(keys, prefixes, entries.prefixes() == 1 ? "prefix" : "prefixes"));
    }
    lines.add("Expected for missing keys that are spread like the stored ones, with no cache.");
    if (!advice.isTooSmall()) {
      lines.add("To choose a row, run 'bloomery refilter DIR' with --bits-per-key or --ribbon.");
    }
    result.each(
        "halvings",
        advice.halvings(),
        (each, way) ->
            lines.add(
                "To halve the waste, with %s: %s"
                    .formatted(
                        each.size("filterBytes", way.bytes()),
                        each.text("command", way.command()))));
    return lines;
  }

  private static Cost describe(Result result, FilterForecast forecast) {
    String memory = result.size("filterBytes", forecast.bytes());
    result.put("wastedReads", forecast.wastedReads());
    return new Cost(memory, Figures.significant(forecast.wastedReads()));
  }

  /** Returns nothing if a sampled block is damaged, since the other advice holds all the same. */
  private OptionalLong bytesWithLz4(Tree tree) {
    try {
      List<SampledBlock> blocks = SampledBlock.from(tree.tables(), SAMPLED_BLOCKS);
      ValueSample sample = new ValueSample();
      blocks.forEach(block -> block.entries().forEach(sample::offer));
      double tableBytes = tree.tables().stream().mapToLong(Table::rawBytes).average().orElse(0);
      Dictionary dictionary = sample.choose(Dictionary.NONE, (long) tableBytes);
      ValuePacker packer = new ValuePacker(dictionary);
      double saved =
          blocks.stream().mapToDouble(block -> block.weight() * block.shareSavedBy(packer)).sum()
              + tree.tables().stream()
                  .mapToLong(table -> table.dictionary().size() - dictionary.size())
                  .sum();
      return OptionalLong.of(Tree.fileBytes(tree.tables()) - Math.round(saved));
    } catch (CorruptionException e) {
      terminal.note("warning: no estimate for LZ4: " + e.getMessage());
      return OptionalLong.empty();
    }
  }

  private static List<String> describeLz4(Result result, long bytes, OptionalLong withLz4) {
    String now = result.size("tableBytes", bytes);
    result.put("tableBytesWithLz4", withLz4);
    if (withLz4.isEmpty()) {
      return List.of();
    }
    double saved = 1 - (double) withLz4.getAsLong() / bytes;
    return saved < WORTH_COMPRESSING
        ? List.of("", "LZ4 would save little or nothing more on these " + now + " of tables.")
        : List.of(
            "",
            "LZ4 would shrink the tables from %s to about %s, and save %d%%."
                .formatted(now, Figures.bytes(withLz4.getAsLong()), Math.round(100 * saved)),
            "For that, run 'bloomery compact DIR --compression lz4'.");
  }
}
