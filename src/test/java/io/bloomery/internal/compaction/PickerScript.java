package io.bloomery.internal.compaction;

import static io.bloomery.rig.ScriptFigures.amount;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.table.TableProperties;
import io.bloomery.internal.version.Retention;
import io.bloomery.rig.ScriptFigures;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One case for the picker, as text: a title, a tree, and the merge that must be chosen.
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
 * range deletion covers all its keys. The time is 1000. A line "room 20M" says what the disk has
 * left for merges. A line "alongside" asks for the merge that runs beside another, and a line
 * "memtable" with its figures asks whether to flush it.
 */
record PickerScript(String title, Function<CompactionPicker, String> question, String expected) {
  private static final Pattern TABLE = Pattern.compile("(\\d+)\\[(\\w+)-(\\w+) (\\w+)([^\\]]*)]");
  private static final long NOW = 1000;

  static PickerScript parse(String text) {
    List<String> lines = text.strip().lines().toList();
    List<Shape.Run> runs = new ArrayList<>();
    List<ReadPoint> snapshots = new ArrayList<>();
    String asked = "";
    long room = Long.MAX_VALUE;
    for (String line : lines.subList(1, lines.size() - 1)) {
      if (line.startsWith("snapshot ")) {
        snapshots.add(new ReadPoint(amount(line.substring("snapshot ".length())), NOW, true));
      } else if (line.startsWith("room ")) {
        room = amount(line.substring("room ".length()));
      } else if (line.equals("alongside") || line.startsWith("memtable ")) {
        asked = line;
      } else {
        runs.add(run(line));
      }
    }
    String expected = lines.get(lines.size() - 1).replaceFirst("^=> ", "");
    return new PickerScript(
        lines.get(0),
        question(asked, new Shape(runs), new Retention(snapshots, NOW), room),
        expected);
  }

  private static Function<CompactionPicker, String> question(
      String line, Shape tree, Retention retention, long room) {
    if (line.startsWith("memtable ")) {
      return picker -> picker.isWorthFlushing(memtable(line), tree) ? "flush" : "rest";
    }
    return picker -> {
      List<Compaction> job =
          line.isEmpty() ? picker.pick(tree, retention, room) : picker.withinLevel0(tree, room);
      return job.isEmpty()
          ? "rest"
          : job.stream().map(PickerScript::describe).collect(Collectors.joining("; "));
    };
  }

  private static MemtableFacts memtable(String line) {
    ScriptFigures figures = new ScriptFigures(line);
    MemtableFacts facts =
        new MemtableFacts(
            figures.take("bytes", 0),
            figures.take("values", 0),
            figures.take("deletions", 0),
            figures.take("expired", 0),
            figures.take("wasted", 0));
    figures.checkAllTaken();
    return facts;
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
    ScriptFigures figures = new ScriptFigures(table.group(5));
    long bytes = amount(table.group(4));
    long entries = figures.take("entries", Math.max(1, bytes / 100));
    long deletesAll = figures.take("deletesAll", 0);
    long reclaimAt = figures.take("reclaimAt", Entry.NEVER);
    TableProperties properties =
        new TableProperties(
            amount(table.group(1)),
            entries,
            entries,
            figures.take("deletions", 0),
            figures.take("superseded", 0),
            figures.take("sequence", 100),
            figures.take("earliestExpiry", reclaimAt),
            reclaimAt,
            table.group(2).getBytes(UTF_8),
            table.group(3).getBytes(UTF_8),
            bytes,
            deletesAll);
    TableFacts facts =
        new TableFacts(
            properties,
            bytes,
            figures.take("raw", bytes),
            figures.take("wasted", 0),
            figures.take("detours", 0),
            deletesAll == 0 ? RangeDeletions.NONE : tombstoneOver(properties),
            figures.take("hides", 0),
            figures.take("taken", 0) > 0,
            figures.take("damaged", 0) > 0);
    figures.checkAllTaken();
    return facts;
  }

  private static RangeDeletions tombstoneOver(TableProperties table) {
    return RangeDeletions.of(
        List.of(
            new RangeTombstone(
                table.smallestKey(), Bytes.successor(table.largestKey()), table.lastSequence())),
        any -> 0);
  }

  private static String describe(Compaction plan) {

    String tables =
        Shape.tablesOf(plan.inputs()).stream()
            .map(table -> " " + table.properties().number())
            .collect(Collectors.joining());
    return (plan.isMove() ? "move" : "merge")
        + tables
        + " into L"
        + plan.outputLevel()
        + ": "
        + plan.reason().words();
  }

  @Override
  public String toString() {
    return title;
  }
}
