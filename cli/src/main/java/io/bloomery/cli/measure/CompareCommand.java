package io.bloomery.cli.measure;

import io.bloomery.Store;
import io.bloomery.cli.flags.CacheFlag;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.input.InputFlags;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.base.Bytes;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the {@link Experiment} on a user's store and keys. */
@Command(
    name = "compare",
    description = "Measure the reads that filters save on your store and your keys.",
    footer = {"", "Example: bloomery compare words --keys typos.txt --cache 32M"})
public final class CompareCommand implements Callable<Integer> {
  private static final int SHOWN_CHARACTERS = 26;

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

  @Option(
      names = "--ranges",
      description = {
        "Each row of the file is a start and an end: scan for the first row from the start up to, but without, the end.",
        "They are the first two columns, or --key and --value."
      })
  boolean ranges;

  @Mixin KeyFlags keys;
  @Mixin CacheFlag cache;
  @Mixin InputFlags input;
  @Mixin JsonFlag json;

  private final Terminal terminal;
  private @Nullable Row first;

  public CompareCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (prefixes && ranges) {
      throw new ToolException("give only one of --prefixes and --ranges");
    }
    Question question = ranges ? Question.RANGE : prefixes ? Question.PREFIX : Question.KEY;
    try (RowSource rows = ranges ? input.openRanges(file, terminal) : input.open(file, terminal);
        Store store = folder.openToRead()) {
      input.checkSpelling(rows, keys.hasSpelledKeys() && !ranges);
      Comparison comparison = new Experiment(store, cache.bytes(), question).run(() -> next(rows));
      if (first == null) {
        throw new ToolException(rows.name() + " has no " + (ranges ? "ranges" : "keys"));
      }
      Columns setting = setting(comparison, rows.name(), first);
      json.print(terminal, result -> new ComparisonReport(comparison).describe(result, setting));
    }
    return ExitStatus.DONE;
  }

  /** Returns the next key, or the next start and end, as the store spells them. */
  private @Nullable Row next(RowSource rows) {
    Row typed = rows.next();
    if (typed == null) {
      return null;
    }
    if (ranges && Row.isBlank(typed.value())) {
      throw unusable(rows, "a range needs a start and an end, but this one has no end");
    }
    Row row = new Row(key(rows, typed.key()), ranges ? key(rows, typed.value()) : Bytes.EMPTY);
    if (ranges && Bytes.compare(row.key(), row.value()) > 0) {
      throw unusable(
          rows,
          "the start '%s' is after the end '%s', in the order of bytes"
              .formatted(Escaping.brief(typed.key()), Escaping.brief(typed.value())));
    }
    first = first == null ? row : first;
    return row;
  }

  private byte[] key(RowSource rows, byte[] typed) {
    try {
      return keys.stored(keys.decodeKey(typed));
    } catch (ToolException misspelled) {
      throw unusable(rows, String.valueOf(misspelled.getMessage()));
    }
  }

  private ToolException unusable(RowSource rows, String problem) {
    boolean mayBeHeader =
        first == null
            && rows.choices().stream()
                .allMatch(chosen -> chosen.noun().equals("column") && chosen.headerLine() == 0);
    return rows.unusable(
        problem
            + (mayBeHeader
                ? "; if this line is a title or a header, add --skip " + rows.line()
                : ""));
  }

  private Columns setting(Comparison comparison, String source, Row firstRow) {
    Question question = comparison.question();
    String noun = question.noun + (question.isScan() ? " scan" : "");
    Columns setting =
        new Columns("ll")
            .row("Looked up", Figures.count(comparison.lookups(), noun) + " from " + source);
    if (ranges) {
      // This shows which columns were read, and a header that was taken for a range.
      setting.row("The first", show(firstRow.key()) + " up to " + show(firstRow.value()));
    }
    long found = comparison.with().found();
    String rest = Figures.count(comparison.lookups() - found) + (ranges ? " empty" : " missing");
    return setting.row("Answers", Figures.count(found) + " found, " + rest);
  }

  private String show(byte[] key) {
    return keys.quote(key, SHOWN_CHARACTERS);
  }
}
