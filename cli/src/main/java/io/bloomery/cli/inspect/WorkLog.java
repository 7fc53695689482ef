package io.bloomery.cli.inspect;

import io.bloomery.cli.text.Figures;
import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.compaction.MergeRule;
import io.bloomery.internal.compaction.TableFacts;
import io.bloomery.internal.schedule.WorkListener;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import java.util.ArrayList;
import java.util.List;

/** Puts a store's flushes and merges into words: which tables, why, the gain and the cost. */
public final class WorkLog implements WorkListener {
  private static final int MAX_NAMES = 12;

  private final List<String> lines = new ArrayList<>();

  /** Returns what has happened since the last call. */
  public List<String> take() {
    List<String> taken = List.copyOf(lines);
    lines.clear();
    return taken;
  }

  @Override
  public void flushingEarly() {
    lines.add("The memtable was not full, but its dead entries made a flush worth it.");
  }

  @Override
  public void flushed(List<Table> written) {
    lines.add(
        written.isEmpty()
            ? "Flushed the memtable. All its entries were dead, so no table was written."
            : "Flushed the memtable to %s: %s, %s."
                .formatted(
                    namesOf(written),
                    Figures.entries(entriesOf(written)),
                    Figures.bytes(Tree.fileBytes(written))));
  }

  @Override
  public void merged(Compaction plan, List<Table> read, List<Table> written) {
    boolean isMove = plan.reason() == Compaction.Reason.MOVE;
    if (isMove) {
      lines.add("Moved " + namesOf(read) + " to an older run.");
    } else if (written.isEmpty()) {
      lines.add("Merged " + namesOf(read) + " away: nothing was left.");
    } else {
      lines.add("Merged " + namesOf(read) + " into " + namesOf(written) + ".");
    }
    lines.add("  Why:  " + why(plan.reason()));
    lines.add(
        "  Gain: "
            + (isMove
                ? "a run goes once all its tables have left it."
                : gain(plan, read, written)));
    lines.add(
        "  Cost: "
            + (plan.writesTables()
                ? "%s read, and %s written."
                    .formatted(
                        Figures.bytes(plan.inputBytes()), Figures.bytes(Tree.fileBytes(written)))
                : "no table was read or written."));
    MergeRule.Weighing weighing = plan.weighing();
    if (weighing != null) {
      lines.add("  Rule: " + forecast(weighing));
    }
  }

  private static String why(Compaction.Reason reason) {
    return switch (reason) {
      case GARBAGE -> "enough of the entries were dead: overwritten, deleted or expired.";
      case READERS -> "readers had lost as much time to these tables as a merge takes.";
      case MANY_RUNS -> "the runs had piled up.";
      case REST -> "the writes had paused, so a merge held nobody up.";
      case MOVE -> "the keys overlap no others on the way, so there was nothing to merge.";
      case COVERED -> "a range deletion hid every entry.";
      case NO_ROOM -> "the disk was nearly full.";
      case REQUEST -> "you asked for it.";
      case NEW_FILTERS -> "you asked for new filters.";
    };
  }

  private static String gain(Compaction plan, List<Table> read, List<Table> written) {
    long runs = plan.inputs().stream().mapToInt(TableFacts::run).distinct().count();
    return "for these keys, %s became %s, %s became %s, and %s became %s."
        .formatted(
            Figures.count(runs, "run"),
            written.isEmpty() ? 0 : 1,
            Figures.entries(entriesOf(read)),
            Figures.count(entriesOf(written)),
            Figures.bytes(Tree.fileBytes(read)),
            Figures.bytes(Tree.fileBytes(written)));
  }

  /** The rule prices every gain in bytes, to set it against the bytes that it expects to write. */
  private static String forecast(MergeRule.Weighing weighing) {
    List<String> parts = new ArrayList<>();
    addPart(parts, weighing.forJoining(), "fewer runs");
    addPart(parts, weighing.forSpace(), "space");
    addPart(parts, weighing.forReaders(), "readers' time");
    return "it priced the gain at %s, and the cost at %s."
        .formatted(Figures.list(parts), Figures.bytes(weighing.cost()));
  }

  private static void addPart(List<String> parts, double bytes, String what) {
    if (bytes > 0) {
      parts.add(Figures.bytes(Math.round(bytes)) + " for " + what);
    }
  }

  /** Counts range deletions too. */
  private static long entriesOf(List<Table> tables) {
    return tables.stream()
        .map(Table::properties)
        .mapToLong(table -> table.entries() + table.rangeDeletions())
        .sum();
  }

  public static String namesOf(List<Table> tables) {
    List<String> names = new ArrayList<>();
    tables.stream()
        .map(table -> table.path().getFileName().toString())
        .sorted()
        .limit(MAX_NAMES)
        .forEach(names::add);
    if (tables.size() > MAX_NAMES) {
      names.add(Figures.count(tables.size() - MAX_NAMES) + " more");
    }
    return Figures.list(names);
  }
}
