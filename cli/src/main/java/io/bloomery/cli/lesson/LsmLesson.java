package io.bloomery.cli.lesson;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Store;
import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.text.Escaping;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A dozen keys on their way through a log-structured merge tree (O'Neil and others, 1996). */
final class LsmLesson {
  private static final List<String> KEYS =
      List.of("owl", "ant", "yak", "cat", "hen", "bee", "pig", "elk", "jay", "dog", "gnu", "fox");

  /** They sort among the stored keys, so that no table is spared by its range alone. */
  private static final List<byte[]> MISSING =
      IntStream.range(0, 1000).mapToObj(i -> bytes("koi" + i)).toList();

  private final Board board;
  private final LessonStore filtered;
  private final LessonStore unfiltered;
  private final Results costs =
      new Results("steps")
          .text("Step")
          .count("Runs")
          .count("Entries")
          .ratio("With filters")
          .ratio("Without filters")
          .charted();

  private LsmLesson(Board board, LessonStore filtered, LessonStore unfiltered) {
    this.board = board;
    this.filtered = filtered;
    this.unfiltered = unfiltered;
  }

  static void teach(Board board) {
    Options.Builder options = Options.builder().autoCompaction(false);
    try (LessonStore filtered = new LessonStore(options);
        LessonStore unfiltered = new LessonStore(options.filter(FilterPolicy.none()))) {
      new LsmLesson(board, filtered, unfiltered).teach();
    }
  }

  private void teach() {
    change(store -> KEYS.forEach(key -> store.put(bytes(key), bytes("1"))));
    board.say(
        """
        1. Put twelve keys, in no order. Each is appended to the log, which now has %,d bytes, so that
        it survives a crash. Then it goes into the memtable, which keeps it sorted in memory.""",
        filtered.stats().logBytesWritten());
    show("put");

    change(Store::flush);
    board.say(
        """
        2. Flush. The memtable is written as a table with a filter, and its log is deleted.
        A table never changes. This one is the first sorted run.""");
    show("flush");

    change(
        store -> {
          Stream.of("cat", "owl").forEach(key -> store.put(bytes(key), bytes("2")));
          store.flush();
        });
    board.say(
        """
        3. Overwrite cat and owl, and flush. The old values stay where they are. A get asks the
        newest run first, and stops at the first entry for its key.""");
    show("overwrite");

    change(
        store -> {
          Stream.of("dog", "pig").forEach(key -> store.delete(bytes(key)));
          store.flush();
        });
    board.say(
        """
        4. Delete dog and pig, and flush. A deletion is one more entry, which hides the older ones.
        So the store has grown, and a missing key has one more run to ask.""");
    show("delete");

    change(Store::compact);
    board.say(
        """
        5. Merge. One pass over the sorted runs keeps the newest entry of each key. Nothing older
        is left for a deletion to hide, so the deletions go too.""");
    show("merge");

    board.say("The blocks that a miss read at each step, over %,d missing keys:", MISSING.size());
    board.show(costs);
    board.say(
        "Without filters, a miss reads a block of every run. With them, runs cost it almost nothing.");
  }

  private void change(Consumer<Store> change) {
    filtered.change(change);
    unfiltered.change(change);
  }

  private void show(String step) {
    Inspection store = filtered.inspect();
    Map<String, List<String>> places = new LinkedHashMap<>();
    places.put("memtable", entries(store.memtables().get(0).cursor(KeyRange.all())));
    // Each run is a single table here.
    for (Table table : store.tree().tables()) {
      places.put(
          "run " + (places.size() - 1), entries(table.cursor(KeyRange.all(), BlockObserver.NONE)));
    }
    Results contents = new Results(step).text("Place").text("Entries");
    places.forEach(
        (place, entries) ->
            contents.row(place, entries.isEmpty() ? "(empty)" : String.join(" ", entries)));
    board.show(contents);
    costs.row(
        step,
        store.tree().runCount(),
        places.values().stream().mapToInt(List::size).sum(),
        filtered.readsPerMiss(MISSING),
        unfiltered.readsPerMiss(MISSING));
  }

  private static List<String> entries(EntryCursor cursor) {
    List<String> entries = new ArrayList<>();
    for (Entry entry = cursor.next(); entry != null; entry = cursor.next()) {
      entries.add(
          Escaping.lines(entry.key())
              + "="
              + (entry.isDeletion() ? "deleted" : Escaping.lines(entry.value())));
    }
    return entries;
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
