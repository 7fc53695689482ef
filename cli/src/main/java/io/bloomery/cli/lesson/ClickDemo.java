package io.bloomery.cli.lesson;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Store;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.measure.Comparison;
import io.bloomery.cli.measure.ComparisonReport;
import io.bloomery.cli.measure.Experiment;
import io.bloomery.cli.measure.Question;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * The demo's second half: a day of clicks, and scans that ask about one user's minute. Every user
 * and every minute is in the store, so the ranges lie among real keys.
 */
final class ClickDemo {
  private static final int USERS = 1000;
  private static final int CLICKS = 20_000;
  private static final int SCANS = 2000;
  private static final int MINUTES_A_DAY = 24 * 60;

  private final Random random = new Random(1970);

  /** No two fall in the same second, so all keys differ. */
  private final List<Row> clicks =
      random.ints(0, 60 * MINUTES_A_DAY).distinct().limit(CLICKS).mapToObj(this::click).toList();

  List<Row> clicks() {
    return clicks;
  }

  private Row click(int second) {
    return new Row(key(random.nextInt(USERS), second), "/home".getBytes(UTF_8));
  }

  private Row minute() {
    int user = random.nextInt(USERS);
    int start = 60 * random.nextInt(MINUTES_A_DAY - 1);
    return new Row(key(user, start), key(user, start + 60));
  }

  private static byte[] key(int user, int second) {
    String time = DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofSecondOfDay(second));
    return ("user" + (USERS + user) + "/" + time).getBytes(UTF_8);
  }

  /**
   * Measures a store of the {@link #clicks}. Other scans than the measured ones earn the filters.
   * There is no block cache, since those would have filled it.
   */
  Comparison measure(Store reader) {
    List<Row> earlier = Stream.generate(this::minute).limit(SCANS).toList();
    Iterator<Row> measured = Stream.generate(this::minute).limit(SCANS).iterator();
    return new Experiment(reader, 0, Question.RANGE)
        .run(() -> measured.hasNext() ? measured.next() : null, earlier);
  }

  void describe(Result result, Comparison comparison) {
    String loaded = result.count("keysLoaded", clicks.size(), "generated click");
    Columns setting =
        new Columns("ll")
            .row("Loaded", loaded + ", such as " + new String(clicks.get(0).key(), UTF_8))
            .row(
                "Looked up",
                "%s, of which %s were empty"
                    .formatted(
                        Figures.count(comparison.lookups(), "range"),
                        Figures.count(comparison.lookups() - comparison.with().found())));
    result.say("");
    result.say("");
    result.say("Empty ranges: any click of this user in that minute?");
    new ComparisonReport(comparison).describeBriefly(result, setting);
  }
}
