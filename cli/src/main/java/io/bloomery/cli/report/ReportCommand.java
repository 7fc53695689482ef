package io.bloomery.cli.report;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.input.InputFlags;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Writes the report on a user's store. */
@Command(
    name = "report",
    description = "Run lookups on a store, and write what they show as one HTML file.",
    footer = {"", "Example: bloomery report words --keys typos.txt --output words.html"})
public final class ReportCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The file to write or replace. Default: bloomery-report.html.")
  Path output = Path.of("bloomery-report.html");

  @Option(
      names = "--keys",
      paramLabel = "FILE",
      description = "The keys to look up, as for load. Default: missing keys near stored ones.")
  @Nullable String file;

  @Mixin KeyFlags keys;
  @Mixin InputFlags input;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public ReportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Report.checkOutput(output, file);
    Path name = folder.path().toAbsolutePath().normalize().getFileName();
    Report report = new Report(folder.path(), folder.readMode(), String.valueOf(name), keys);
    if (file == null) {
      report.write(output, Collections.emptyIterator(), "", null);
    } else {
      try (RowSource rows = input.open(file, terminal, keys::decodeKey)) {
        input.checkSpelling(rows, keys.hasSpelledKeys());
        Iterator<byte[]> given = keysOf(rows);
        if (!given.hasNext()) {
          throw new ToolException(rows.name() + " has no keys");
        }
        report
            .write(output, given, "from " + Path.of(rows.name()).getFileName(), file)
            .ifPresent(cut -> terminal.note("warning: " + cut));
      }
    }
    json.print(
        terminal, result -> result.say("Wrote %s", result.text("report", output.toString())));
    return ExitStatus.DONE;
  }

  private Iterator<byte[]> keysOf(RowSource rows) {
    return Stream.generate(() -> Optional.ofNullable(rows.next()))
        .takeWhile(Optional::isPresent)
        .map(row -> keys.stored(row.orElseThrow().key()))
        .iterator();
  }
}
