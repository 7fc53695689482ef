package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.HexFlags;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.Terminal.Tone;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.entry.Span;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.stats.Explanation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code explain} takes after the folder and what it prints, in the tool and in the shell. */
public final class ExplainRequest {

  @Parameters(index = "0+", arity = "0..1", paramLabel = "KEY", description = "The key.")
  @Nullable String key;

  @Option(
      names = "--prefix",
      paramLabel = "PREFIX",
      description = "In place of a key: show a scan for the first key with this prefix.")
  @Nullable String prefix;

  @Mixin HexFlags hex;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public ExplainRequest(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Returns the exit status. */
  public int run(Inspection store) {
    if (key != null && prefix == null) {
      return explainGet(store, hex.parseKey(key));
    }
    if (prefix != null && key == null) {
      return explainScan(store, hex.parseKey(prefix));
    }
    throw new ToolException("give either a KEY or --prefix");
  }

  private int explainScan(Inspection store, byte[] start) {
    PrefixScan scan = PrefixScan.of(store, start);
    if (json.isSet()) {
      terminal.print(scan.toJson(start));
    } else {
      scan.printTo(terminal, start, hex);
    }
    return scan.firstKey() == null ? ExitStatus.NOT_FOUND : ExitStatus.DONE;
  }

  private int explainGet(Inspection store, byte[] bytes) {
    Explanation lookup = store.explain(bytes);
    List<Visit> visits = store.visits(bytes, lookup);
    byte[] value = lookup.value();
    if (json.isSet()) {
      JsonObject result =
          new JsonObject()
              .put("key", bytes)
              .put("found", value != null)
              .put("steps", visits.stream().map(ExplainRequest::toJson).toList());
      terminal.print(value == null ? result : result.put("value", value));
    } else {
      terminal.print(
          Tone.STRONG, "get %s   (hash %016x)".formatted(hex.showKey(bytes), KeyHash.of(bytes)));
      visits.forEach(this::print);
      printAnswer(value, visits);
    }
    return value == null ? ExitStatus.NOT_FOUND : ExitStatus.DONE;
  }

  private void print(Visit visit) {
    terminal.print("");
    Tone tone =
        visit.isWasted()
            ? Tone.COSTLY
            : visit.isAnswer() ? Tone.STRONG : visit.probe() != null ? Tone.GOOD : Tone.QUIET;
    terminal.print(tone, visit.place() + ": " + visit.verdict());
    visit.details(hex::showKey).forEach(detail -> terminal.print("  " + detail));
  }

  private void printAnswer(byte @Nullable [] value, List<Visit> visits) {
    String reads = Visit.blockReads(visits);
    terminal.print("");
    terminal.print(
        Tone.STRONG,
        value == null
            ? "Absent, after " + reads + "."
            : "Found after "
                + reads
                + ": '"
                + (hex.coversValues() ? hex.showValue(value) : Escaping.brief(value))
                + "'");
  }

  private static JsonObject toJson(Visit visit) {
    JsonObject json = StepJson.of(visit.step().outcome(), visit.step().table(), visit.probe());
    Span range = visit.deletedRange();
    if (range != null) {
      json.put(
          "deletedRange", new JsonObject().put("start", range.start()).put("end", range.end()));
    }
    return json.put(
        "blocks",
        visit.step().blocks().stream()
            .map(
                block ->
                    new JsonObject()
                        .put("offset", block.offset())
                        .put("size", block.size())
                        .put("fromCache", block.fromCache()))
            .toList());
  }
}
