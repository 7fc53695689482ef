package io.bloomery.cli.measure;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.PrefixFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Terminal;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.sstable.SampledBlock;
import io.bloomery.internal.tree.FilterForecast;
import io.bloomery.internal.tree.Tree;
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
      advice = Advice.of(store.tree(), entries::of);
      tableBytes = Tree.fileBytes(store.tree().tables());
      withLz4 = bytesWithLz4(store.tree());
    }
    if (json.isSet()) {
      terminal.print(
          PrefixRules.put(toJson(advice), rule)
              .put("keys", entries.keys())
              .put("prefixes", entries.prefixes())
              .put("tableBytes", tableBytes)
              .put("tableBytesWithLz4", withLz4));
    } else if (advice.sortedRuns() == 0) {
      terminal.print("The store has no tables yet, so a missing key costs no read.");
    } else {
      print(advice, rule, entries);
      if (given.isPresent()) {
        terminal.print("Give it the same prefix flags: the store has not been changed.");
      }
      withLz4.ifPresent(bytes -> printLz4(tableBytes, bytes));
    }
    if (!advice.unfilteredTables().isEmpty()) {
      terminal.note(
          "warning: no filter is loaded for %s, such as %s, so every missing key in range reads a block"
              .formatted(
                  Figures.count(advice.unfilteredTables().size(), "table"),
                  advice.unfilteredTables().get(0)));
    }
    return ExitStatus.DONE;
  }

  private void print(Advice advice, PrefixRule rule, FilterEntries entries) {
    terminal.print(
        "Now: %s, %s of filters, and %s wasted reads a miss."
            .formatted(
                Figures.count(advice.sortedRuns(), "sorted run"),
                Figures.bytes(advice.now().bytes()),
                reads(advice.now())));
    terminal.print("");
    Columns columns =
        new Columns("rrrrr")
            .row("Bits/key", "Bloom memory", "Wasted reads", "Ribbon memory", "Wasted reads");
    for (Advice.Choice choice : advice.choices()) {
      columns.row(
          Figures.count(choice.bitsPerKey()),
          Figures.bytes(choice.bloom().bytes()),
          reads(choice.bloom()),
          Figures.bytes(choice.ribbon().bytes()),
          reads(choice.ribbon()));
    }
    terminal.print(columns.lines());
    terminal.print("");
    if (!rule.equals(PrefixRule.NONE)) {
      terminal.print(
          "Prefix rule: " + PrefixRules.describe(rule) + ". Each prefix costs as much as a key.");
      terminal.print(
          "The sizes are for %s and %s %s."
              .formatted(
                  Figures.count(entries.keys(), "key"),
                  Figures.count(entries.prefixes()),
                  entries.prefixes() == 1 ? "prefix" : "prefixes"));
    }
    terminal.print(
        "Expected for missing keys that are spread like the stored ones, with no cache.");
    terminal.print("To choose a row, run 'bloomery refilter DIR' with --bits-per-key or --ribbon.");
  }

  /** Returns nothing if a sampled block is damaged, since the other advice holds all the same. */
  private OptionalLong bytesWithLz4(Tree tree) {
    try {
      double saved =
          SampledBlock.from(tree.tables(), SAMPLED_BLOCKS).stream()
              .mapToDouble(block -> block.weight() * (1 - block.shareWithLz4()))
              .sum();
      return OptionalLong.of(Tree.fileBytes(tree.tables()) - Math.round(saved));
    } catch (CorruptionException e) {
      terminal.note("warning: no estimate for LZ4: " + e.getMessage());
      return OptionalLong.empty();
    }
  }

  private void printLz4(long now, long withLz4) {
    terminal.print("");
    double saved = 1 - (double) withLz4 / now;
    if (saved < WORTH_COMPRESSING) {
      terminal.print(
          "LZ4 would save little or nothing more on these " + Figures.bytes(now) + " of tables.");
      return;
    }
    terminal.print(
        "LZ4 would shrink the tables from %s to about %s, and save %d%%."
            .formatted(Figures.bytes(now), Figures.bytes(withLz4), Math.round(100 * saved)));
    terminal.print(
        "For that, run 'bloomery compact DIR --compression lz4'. A read then has to unpack its block.");
  }

  private static String reads(FilterForecast forecast) {
    return Figures.significant(forecast.wastedReads());
  }

  private static JsonObject toJson(Advice advice) {
    return new JsonObject()
        .put("sortedRuns", advice.sortedRuns())
        .put("unfilteredTables", advice.unfilteredTables().size())
        .put("now", toJson(advice.now()))
        .put("choices", advice.choices().stream().map(AdviseCommand::toJson).toList());
  }

  private static JsonObject toJson(Advice.Choice choice) {
    return new JsonObject()
        .put("bitsPerKey", choice.bitsPerKey())
        .put("bloom", toJson(choice.bloom()))
        .put("ribbon", toJson(choice.ribbon()));
  }

  private static JsonObject toJson(FilterForecast forecast) {
    return new JsonObject()
        .put("filterBytes", forecast.bytes())
        .put("wastedReads", forecast.wastedReads());
  }
}
