package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.BoundFlags;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.RowFlags;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.Terminal.Tone;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.stats.Explanation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What {@code explain} takes after the folder and what it prints, in the tool and in the shell. */
public final class ExplainRequest {

  @Parameters(index = "0+", arity = "0..1", paramLabel = "KEY", description = "The key.")
  @Nullable String key;

  @Mixin BoundFlags bounds;
  @Mixin RowFlags keys;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public ExplainRequest(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Returns the exit status. */
  public int run(Inspection store) {
    if ((key != null) == bounds.areGiven()) {
      throw new ToolException("give either a KEY or --prefix, --from or --to");
    }
    return key != null ? explainGet(store, keys.parseKey(key)) : explainScan(store);
  }

  private int explainScan(Inspection store) {
    ExplainedScan scan = ExplainedScan.of(store, bounds.toRange(keys, "swap them"));
    json.print(terminal, result -> scan.describe(result, bounds, keys));
    return scan.firstKey() == null ? ExitStatus.NOT_FOUND : ExitStatus.DONE;
  }

  private int explainGet(Inspection store, byte[] bytes) {
    Explanation lookup = store.explain(bytes);
    List<Visit> visits = store.visits(bytes, lookup);
    byte[] value = lookup.value();
    json.print(terminal, result -> describe(result, bytes, value, visits));
    return value == null ? ExitStatus.NOT_FOUND : ExitStatus.DONE;
  }

  private void describe(Result result, byte[] bytes, byte @Nullable [] value, List<Visit> visits) {
    String shown = keys.showKey(result, "key", bytes);
    result.say(Tone.STRONG, "get %s   (hash %016x)".formatted(shown, KeyHash.of(bytes)));
    result.put("found", value != null).each("steps", visits, this::describe);
    String reads = Visit.blockReads(visits);
    result.say("");
    if (value == null) {
      result.say(Tone.STRONG, "Absent, after " + reads + ".");
    } else {
      result.put("value", value);
      String found = keys.hasHexValues() ? keys.showValue(value) : Escaping.brief(value);
      result.say(Tone.STRONG, "Found after " + reads + ": '" + found + "'");
    }
  }

  private void describe(Result result, Visit visit) {
    Visit.addStep(result, visit.step().outcome(), visit.step().table(), visit.probe());
    RangeTombstone range = visit.deletedRange();
    if (range != null) {
      Result deleted = result.part("deletedRange");
      keys.put(deleted, "start", range.start());
      keys.put(deleted, "end", range.end());
    }
    result.each(
        "blocks",
        visit.step().blocks(),
        (each, block) ->
            each.put("offset", block.offset())
                .put("size", block.size())
                .put("fromCache", block.fromCache()));
    Tone tone =
        visit.isWasted()
            ? Tone.COSTLY
            : visit.isAnswer() ? Tone.STRONG : visit.probe() != null ? Tone.GOOD : Tone.QUIET;
    result.say("");
    result.say(tone, visit.place() + ": " + visit.verdict());
    visit
        .details(bound -> keys.quote(bound, Integer.MAX_VALUE))
        .forEach(detail -> result.say("  %s", detail));
  }
}
