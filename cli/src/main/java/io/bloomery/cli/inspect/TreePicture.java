package io.bloomery.cli.inspect;

import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.FilterMemory;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.options.KeyRange;
import io.bloomery.stats.TableStats;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Draws the memtables and the runs in the order in which a get asks them, each along the keys. */
public final class TreePicture {
  private static final int STRIP_WIDTH = 16;
  private static final int KEY_WIDTH = 16;
  private static final int MAX_TABLES_PER_RUN = 8;

  private final TreeLayout layout;

  /** The first and last keys that are drawn, spelled out. */
  private final NavigableSet<String> ends = new TreeSet<>();

  private final Columns columns =
      new Columns("lllrrl").row("", "Keys", "From, to", "Entries", "Deletions", "Filter");

  private TreePicture(Inspection store) {
    List<byte[]> inMemory =
        store.memtables().stream().flatMap(memtable -> bounds(memtable).stream()).toList();
    layout = new TreeLayout(store, inMemory);
    Stream<byte[]> inTables =
        layout.runs().stream()
            .flatMap(run -> run.stream().limit(MAX_TABLES_PER_RUN))
            .flatMap(table -> Stream.of(table.smallestKey(), table.largestKey()));
    Stream.concat(inMemory.stream(), inTables).map(Escaping::key).forEach(ends::add);
  }

  public static List<String> of(Inspection store) {
    TreePicture picture = new TreePicture(store);
    store.memtables().forEach(picture::draw);
    picture.layout.runs().forEach(run -> picture.draw(store, run));
    return picture.columns.lines();
  }

  /** Returns the first and the last key, or nothing for an empty memtable. */
  private static List<byte[]> bounds(Memtable memtable) {
    NavigableSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
    for (KeyRange direction : List.of(KeyRange.all(), KeyRange.all().reversed())) {
      Entry end = memtable.cursor(direction).next();
      if (end != null) {
        keys.add(end.key());
      }
    }
    memtable
        .tombstones(Entry.NEWEST)
        .forEach(span -> keys.addAll(List.of(span.start(), span.end())));
    return keys.isEmpty() ? List.of() : List.of(keys.first(), keys.last());
  }

  private void draw(Memtable memtable) {
    List<byte[]> bounds = bounds(memtable);
    if (bounds.isEmpty()) {
      columns.row("Memtable", "empty");
      return;
    }
    long entries = 0;
    long deletions = 0;
    EntryCursor cursor = memtable.cursor(KeyRange.all());
    for (Entry entry = cursor.next(); entry != null; entry = cursor.next()) {
      entries++;
      deletions += entry.isDeletion() ? 1 : 0;
    }
    row(
        "Memtable",
        bounds.get(0),
        bounds.get(1),
        entries,
        deletions(deletions, memtable.tombstones(Entry.NEWEST).size()),
        "");
  }

  private void draw(Inspection store, List<TableStats> run) {
    columns.row("Run " + run.get(0).run());
    for (TableStats table : run.subList(0, Math.min(run.size(), MAX_TABLES_PER_RUN))) {
      row(
          "  " + table.fileName(),
          table.smallestKey(),
          table.largestKey(),
          store.table(table).properties().entries(),
          deletions(table.deletions(), table.rangeDeletions()),
          filters(table));
    }
    if (run.size() > MAX_TABLES_PER_RUN) {
      columns.row("  and " + Figures.count(run.size() - MAX_TABLES_PER_RUN) + " more");
    }
  }

  private static String filters(TableStats table) {
    StringJoiner filters = new StringJoiner("; ").setEmptyValue("none");
    long bytes = FilterMemory.forGets(table);
    if (bytes > 0) {
      filters.add(table.filterKind().name().toLowerCase(Locale.ROOT) + ", " + Figures.bytes(bytes));
    }
    if (table.rangeFilterBytes() > 0) {
      filters.add("range, " + Figures.bytes(table.rangeFilterBytes()));
    }
    return filters.toString();
  }

  private static String deletions(long ofKeys, long ofRanges) {
    return Figures.count(ofKeys) + (ofRanges == 0 ? "" : " + " + Figures.count(ofRanges, "range"));
  }

  private String label(byte[] key) {
    return Escaping.shortenedAmong(Escaping.key(key), ends, KEY_WIDTH);
  }

  private void row(
      String place, byte[] first, byte[] last, long entries, String deletions, String filter) {
    char[] strip = TreeLayout.blankStrip(STRIP_WIDTH);
    layout.draw(strip, first, last, '█');
    columns.row(
        place,
        new String(strip),
        label(first) + ", " + label(last),
        Figures.count(entries),
        deletions,
        filter);
  }
}
