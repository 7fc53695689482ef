package io.bloomery.internal.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Moment;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.Span;
import io.bloomery.internal.sstable.TableProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One case for the planner, as text: a title, a tree, and the merge that must be chosen.
 *
 * <pre>
 * # A full level gives up a table
 * L5 1[a-c 40M]
 * L6 2[a-b 160M] 3[d-z 160M deletions=10]
 * snapshot 7
 * => merge 1 2 into L6: full level
 * </pre>
 *
 * A line that starts with L is a run, newest first. A table is its number, its keys, its size, and
 * any figures that differ from those of a table of live rows of 100 bytes. With deletesAll=1, a
 * range deletion covers all its keys. The time is 1000. A line "alongside" asks for the merge that
 * runs beside another, and a line "memtable" with its figures asks whether to flush it.
 */
record PlannerScript(String title, Function<Planner, String> question, String expected) {
  private static final Pattern TABLE = Pattern.compile("(\\d+)\\[(\\w+)-(\\w+) (\\w+)([^\\]]*)]");
  private static final long NOW = 1000;

  static PlannerScript parse(String text) {
    List<String> lines = text.strip().lines().toList();
    List<Shape.Run> runs = new ArrayList<>();
    List<Moment> snapshots = new ArrayList<>();
    String asked = "";
    for (String line : lines.subList(1, lines.size() - 1)) {
      if (line.startsWith("snapshot ")) {
        snapshots.add(new Moment(amount(line.substring("snapshot ".length())), NOW, true));
      } else if (line.equals("alongside") || line.startsWith("memtable ")) {
        asked = line;
      } else {
        runs.add(run(line));
      }
    }
    String expected = lines.get(lines.size() - 1).replaceFirst("^=> ", "");
    return new PlannerScript(
        lines.get(0), question(asked, new Shape(runs), new Retention(snapshots, NOW)), expected);
  }

  private static Function<Planner, String> question(String line, Shape tree, Retention retention) {
    if (line.startsWith("memtable ")) {
      return planner -> planner.isWorthFlushing(memtable(line), tree) ? "flush" : "rest";
    }
    return planner ->
        describe(line.isEmpty() ? planner.next(tree, retention) : planner.alongside(tree));
  }

  private static MemtableFacts memtable(String line) {
    Map<String, Long> figures = figures(line);
    MemtableFacts facts =
        new MemtableFacts(
            take(figures, "bytes", 0),
            take(figures, "values", 0),
            take(figures, "deletions", 0),
            take(figures, "expired", 0),
            take(figures, "wasted", 0));
    assertThat(figures).as("unknown figures").isEmpty();
    return facts;
  }

  private static Map<String, Long> figures(String text) {
    return Pattern.compile("(\\w+)=(\\w+)")
        .matcher(text)
        .results()
        .collect(Collectors.toMap(figure -> figure.group(1), figure -> amount(figure.group(2))));
  }

  private static Shape.Run run(String line) {
    assertThat(line).matches("L\\d( " + TABLE.pattern() + ")+");
    List<TableFacts> tables = new ArrayList<>();
    for (Matcher table = TABLE.matcher(line); table.find(); ) {
      tables.add(table(table));
    }
    return new Shape.Run(line.charAt(1) - '0', tables);
  }

  private static TableFacts table(Matcher table) {
    Map<String, Long> figures = figures(table.group(5));
    long bytes = amount(table.group(4));
    long entries = take(figures, "entries", Math.max(1, bytes / 100));
    long deletesAll = take(figures, "deletesAll", 0);
    long reclaimAt = take(figures, "reclaimAt", Entry.NEVER);
    TableProperties properties =
        new TableProperties(
            amount(table.group(1)),
            entries,
            entries,
            take(figures, "deletions", 0),
            take(figures, "superseded", 0),
            take(figures, "sequence", 100),
            take(figures, "earliestExpiry", reclaimAt),
            reclaimAt,
            table.group(2).getBytes(UTF_8),
            table.group(3).getBytes(UTF_8),
            bytes,
            deletesAll);
    TableFacts facts =
        new TableFacts(
            properties,
            bytes,
            take(figures, "raw", bytes),
            take(figures, "wasted", 0),
            take(figures, "detours", 0),
            deletesAll == 0 ? RangeDeletions.NONE : spanOver(properties),
            take(figures, "hides", 0),
            take(figures, "taken", 0) > 0,
            take(figures, "damaged", 0) > 0);
    assertThat(figures).as("unknown figures").isEmpty();
    return facts;
  }

  private static RangeDeletions spanOver(TableProperties table) {
    return RangeDeletions.of(
        List.of(
            new Span(
                table.smallestKey(), Bytes.successor(table.largestKey()), table.lastSequence())),
        span -> 0);
  }

  private static long take(Map<String, Long> figures, String name, long otherwise) {
    return Optional.ofNullable(figures.remove(name)).orElse(otherwise);
  }

  private static long amount(String text) {
    int shift = text.endsWith("M") ? 20 : text.endsWith("K") ? 10 : 0;
    return Long.parseLong(text.replaceFirst("[KM]$", "")) << shift;
  }

  private static String describe(Compaction plan) {
    if (plan == null) {
      return "rest";
    }
    String tables =
        Shape.tablesOf(plan.inputs()).stream()
            .map(table -> " " + table.properties().number())
            .collect(Collectors.joining());
    return (plan.isMove() ? "move" : "merge")
        + tables
        + " into L"
        + plan.outputLevel()
        + ": "
        + plan.reason().name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  @Override
  public String toString() {
    return title;
  }
}
