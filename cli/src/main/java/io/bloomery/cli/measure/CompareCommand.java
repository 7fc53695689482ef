package io.bloomery.cli.measure;

import io.bloomery.cli.flags.CacheFlag;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.input.InputFlags;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the {@link Experiment} on a user's store and keys. */
@Command(
    name = "compare",
    description = "Measure the reads that filters save on your store and your keys.",
    footer = {"", "Example: bloomery compare words --keys typos.txt --cache 32M"})
public final class CompareCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;

  @Option(
      names = "--keys",
      required = true,
      paramLabel = "FILE",
      description = "The keys to look up, as for load; - for standard input.")
  String file;

  @Option(
      names = "--prefixes",
      description = "Take each key as a prefix, and scan for its first row.")
  boolean prefixes;

  @Mixin CacheFlag cache;
  @Mixin InputFlags input;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public CompareCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    try (RowSource rows = input.open(file, terminal)) {
      Comparison comparison =
          new Experiment(
                  folder.path(),
                  cache.bytes(),
                  folder.readMode(),
                  prefixes ? Experiment.Question.PREFIX : Experiment.Question.KEY)
              .run(rows::next);
      if (comparison.lookups() == 0) {
        throw new ToolException(rows.name() + " has no keys");
      }
      Columns setting = setting(comparison, rows.name());
      json.print(terminal, result -> new ComparisonReport(comparison).describe(result, setting));
    }
    return ExitStatus.DONE;
  }

  private Columns setting(Comparison comparison, String source) {
    long found = comparison.with().found();
    String missing = Figures.count(comparison.lookups() - found);
    return new Columns("ll")
        .row(
            "Looked up",
            Figures.count(comparison.lookups(), prefixes ? "prefix scan" : "key")
                + " from "
                + source)
        .row("Answers", Figures.count(found) + " found, " + missing + " missing");
  }
}
