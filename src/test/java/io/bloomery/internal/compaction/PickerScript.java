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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One case for the picker, as text: a title, a tree, and the merge that must be chosen.
 *
 * <pre>
 * # A table of which a third is hidden is rewritten
 * run 1[a-c 4M]
 * run 2[a-b 16M hidden=40] 3[d-z 16M]
 * snapshot 7
 * => 2 into run 1: garbage
 * </pre>
 *
 * The runs come newest first. A table is its number, its keys, its size, and any figures that
 * differ from those of a table of live rows of 100 bytes. The share that is hidden is in percent.
 * With deletesAll=1, a range deletion covers all its keys. "47 times run" repeats a run, with
 * rising numbers. The time is 1000. A line "room 20M" says what the disk has left for merges, "free
 * 3" that a running merge has the runs from the fourth on, and "at rest" that the writers have
 * paused. A line "memtable" with its figures asks whether to flush it.
 */
record PickerScript(String title, Supplier<String> answer, String expected) {
  private static final Pattern TABLE = Pattern.compile("(\\d+)\\[(\\w+)-(\\w+) (\\w+)([^\\]]*)]");
  private static final Pattern RUN = Pattern.compile("(?:(\\d+) times )?run( " + TABLE + ")+");
  private static final long NOW = 1000;
  private static final long DEFAULT_BYTES = 16 << 20;

  static PickerScript parse(String text) {
    List<String> lines = text.strip().lines().toList();
    List<TableFacts> tables = new ArrayList<>();
    List<ReadPoint> snapshots = new ArrayList<>();
    Map<String, String> settings = new HashMap<>();
    int runs = 0;
    for (String line : lines.subList(1, lines.size() - 1)) {
      Matcher run = RUN.matcher(line);
      String[] words = line.split(" ", 2);
      if (run.matches()) {
        for (int i = 0; i < (run.group(1) == null ? 1 : amount(run.group(1))); i++, runs++) {
          for (Matcher table = TABLE.matcher(line); table.find(); ) {
            tables.add(table(table, runs, i));
          }
        }
      } else if (words[0].equals("snapshot")) {
        snapshots.add(new ReadPoint(amount(words[1]), NOW, true));
      } else {
        assertThat(words[0]).isIn("room", "free", "at", "memtable");
        settings.put(words[0], words[1]);
      }
    }
    MergeRule rule =
        new MergeRule(
            DEFAULT_BYTES,
            DEFAULT_BYTES,
            new Retention(snapshots, NOW),
            settings.containsKey("at"));
    int free = (int) amount(settings.getOrDefault("free", "" + runs));
    CompactionPicker picker = new CompactionPicker(new Shape(tables, runs), rule, free);
    long room = settings.containsKey("room") ? amount(settings.get("room")) : Long.MAX_VALUE;
    return new PickerScript(
        lines.get(0),
        settings.containsKey("memtable")
            ? () -> rule.isWorthFlushing(memtable(settings.get("memtable"))) ? "flush" : "nothing"
            : () -> describe(picker.pick(room)),
        lines.get(lines.size() - 1).replaceFirst("^=> ", ""));
  }

  private static MemtableFacts memtable(String line) {
    ScriptFigures figures = new ScriptFigures(line);
    MemtableFacts facts =
        new MemtableFacts(
            figures.take("bytes", 0),
            figures.take("dead", 0),
            figures.take("hides", 0),
            figures.take("wasted", 0));
    figures.checkAllTaken();
    return facts;
  }

  private static TableFacts table(Matcher table, int run, int repeat) {
    ScriptFigures figures = new ScriptFigures(table.group(5));
    long bytes = amount(table.group(4));
    long entries = figures.take("entries", Math.max(1, bytes / 100));
    long deletesAll = figures.take("deletesAll", 0);
    long reclaimAt = figures.take("reclaimAt", Entry.NEVER);
    TableProperties properties =
        new TableProperties(
            amount(table.group(1)) + repeat,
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
            run,
            properties,
            bytes,
            figures.take("raw", bytes),
            figures.take("hidden", 0) / 100.0,
            figures.take("wasted", 0),
            figures.take("detours", 0),
            deletesAll == 0 ? RangeDeletions.NONE : tombstoneOver(properties),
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

  private static String describe(List<Compaction> job) {
    return job.isEmpty()
        ? "nothing"
        : job.stream().map(PickerScript::describe).collect(Collectors.joining("; "));
  }

  private static String describe(Compaction plan) {
    List<String> numbers =
        plan.inputs().stream()
            .map(table -> table.properties().number())
            .sorted()
            .map(String::valueOf)
            .toList();
    String tables =
        numbers.size() > 8
            ? numbers.size() + " tables from " + numbers.get(0)
            : String.join(" ", numbers);
    String place =
        plan.reason() == Compaction.Reason.COVERED ? "" : " into run " + plan.window().oldest();
    String cuts = plan.cutKeys().isEmpty() ? "" : " with " + plan.cutKeys().size() + " cuts";
    return tables + place + cuts + ": " + plan.reason().words();
  }

  @Override
  public String toString() {
    return title;
  }
}
