package io.bloomery.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.cli.inspect.KeyspaceSearch.Found;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.Terminal.Tone;
import io.bloomery.internal.base.Bytes;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * What {@code keyspaces} takes after the folder and what it prints, in the tool and in the shell.
 */
public final class KeyspacesRequest {
  private static final int STEPS = 100_000;
  private static final int MAX_LISTED = 1000;
  private static final int MAX_LISTED_AMONG_BINARY_KEYS = 20;

  /** One random key in about 230 starts with a name and a zero byte by chance. */
  private static final int BINARY_KEYS_FOR_A_CHANCE_NAME = 16;

  private static final Comparator<Found> BY_NAME =
      Comparator.comparing(found -> found.name().getBytes(UTF_8), Bytes::compare);

  @Option(
      names = "--all",
      description =
          "List every keyspace, however many there are and however long the search takes.")
  boolean all;

  @Mixin KeyspaceFlags outer;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  /** The smallest is first, and is the one to leave out. */
  private final Queue<Found> largest =
      new PriorityQueue<>(
          Comparator.<Found>comparingLong(found -> found.size().bytes())
              .thenComparing(BY_NAME.reversed()));

  private long leftOut;
  private RangeSize leftOutSize = RangeSize.NONE;

  public KeyspacesRequest(Terminal terminal) {
    this.terminal = terminal;
  }

  public void run(Inspection store) {
    KeyspaceSearch search = new KeyspaceSearch(store, outer, all ? Long.MAX_VALUE : STEPS);
    search.run(
        found -> {
          largest.add(found);
          keepAtMost(MAX_LISTED);
        });
    long names = largest.size() + leftOut;
    boolean mayBeChance = names > 0 && search.binaryKeys() > BINARY_KEYS_FOR_A_CHANCE_NAME * names;
    if (mayBeChance) {
      keepAtMost(MAX_LISTED_AMONG_BINARY_KEYS);
    }
    json.print(terminal, result -> describe(result, search, mayBeChance));
  }

  private void keepAtMost(int count) {
    while (!all && largest.size() > count) {
      leftOut++;
      leftOutSize = leftOutSize.plus(largest.remove().size());
    }
  }

  private void describe(Result result, KeyspaceSearch search, boolean mayBeChance) {
    List<Found> listed = largest.stream().sorted(BY_NAME).toList();
    Columns columns = new Columns("lr").row("Keyspace", "Size");
    result.each(
        "keyspaces",
        listed,
        (row, found) ->
            columns.row(spelled(row.text("name", found.name())), found.size().describe(row)));
    String nested = outer.hasKeyspace() ? "nested " : "";
    result.say(listed.isEmpty() ? List.of("Found no " + nested + "keyspace.") : columns.lines());

    Result smaller = result.part("leftOut");
    String count = smaller.count("keyspaces", leftOut, "smaller keyspace");
    String smallerSize = leftOutSize.describe(smaller);
    if (leftOut > 0) {
      result.say("And %s, with %s in all; --all lists them.", count, smallerSize);
    }
    RangeSize loose = search.looseSize();
    String looseSize =
        (loose == null ? RangeSize.NONE : loose).describe(result.part("inNoKeyspace"));
    if (loose != null) {
      result.say("Keys in no %skeyspace: %s", nested, looseSize);
    }
    result.put("isComplete", search.isComplete());
    if (!listed.isEmpty() || loose != null) {
      result.say("");
      result.say(
          Tone.QUIET,
          "A size is the bytes of the keys and values. With 'about', those in tables count as stored:");
      result.say(Tone.QUIET, "compressed, and with the old rows that no merge has dropped yet.");
    }
    if (mayBeChance) {
      result.say("Many keys are binary, and some of those have a name and a zero byte by chance.");
    }
    if (!search.isComplete()) {
      result.say(
          "After %s the search took samples, so a small keyspace may be missing; --all finds every one.",
          Figures.count(STEPS, "key"));
    }
  }

  /** A space at either end would be lost among those that line up the columns. */
  private static String spelled(String name) {
    return Escaping.key(name.getBytes(UTF_8)).replaceAll("^ | \\z", "\\\\x20");
  }
}
