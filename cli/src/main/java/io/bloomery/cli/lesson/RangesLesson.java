package io.bloomery.cli.lesson;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.cli.text.Figures;
import io.bloomery.filter.BloomFilter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.filter.BloomShape;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Why a Bloom filter cannot say that a range is empty, and two filters that can. The trie of short
 * prefixes is the simplest form of SuRF (Zhang and others, 2018).
 */
final class RangesLesson {
  private static final List<String> WORDS =
      List.of("badger", "bat", "beaver", "bee", "heron", "otter", "owl");

  private static final BloomShape TINY = new BloomShape(40, 1);
  private static final int NUMBERS = 10_000;
  private static final long LARGEST_NUMBER = 1_000_000_000;
  private static final double RATE = 0.01;
  private static final int RANGES = 2_000;

  private static final int USERS = 500;
  private static final int RUNS = 4;
  private static final int CLICKS_PER_RUN = 5_000;
  private static final int MINUTES_A_DAY = 24 * 60;

  private final Board board;
  private final Random random = new Random(2018);
  private final NavigableSet<String> clicks = new TreeSet<>();

  RangesLesson(Board board) {
    this.board = board;
  }

  void teach() {
    scatter();
    askEveryKey();
    keepPrefixes();
    measureStores();
  }

  private void scatter() {
    board.say(
        """
        1. Is there any word from "cat" up to "dog"? A Bloom filter keeps only the bits that each word's
        hash picks, and a hash has no order. Neighbours land anywhere, so no stretch of the bits
        belongs to a stretch of the words.""");
    Results bits = new Results("hashes").text("Word").text("Its bit");
    for (String word : WORDS) {
      int bit = (int) TINY.cell(KeyHash.of(bytes(word)), 0);
      bits.row(word, ".".repeat(bit) + "@" + ".".repeat((int) TINY.cells() - bit - 1));
    }
    board.show(bits);
  }

  private void askEveryKey() {
    board.say(
        """
        2. So the filter must be asked about every key that could be in the range, and one "maybe"
        spoils the answer. Here it holds %,d numbers, and is wrong for %s of single keys.
        Each row tries %,d ranges that are empty.""",
        NUMBERS, Figures.percent(RATE), RANGES);
    NavigableSet<Long> numbers = new TreeSet<>();
    random.longs(NUMBERS, 0, LARGEST_NUMBER).forEach(numbers::add);
    BloomFilter filter = BloomFilter.create(NUMBERS, RATE);
    numbers.forEach(filter::add);
    Results widths =
        new Results("widths")
            .count("Keys in range")
            .share("Theory")
            .share("Not rejected")
            .charted();
    for (int width : List.of(1, 10, 100, 1000)) {
      long passed =
          random
              .longs(0, LARGEST_NUMBER)
              .filter(from -> numbers.subSet(from, from + width).isEmpty())
              .limit(RANGES)
              .filter(from -> LongStream.range(from, from + width).anyMatch(filter::mightContain))
              .count();
      widths.row(width, 1 - Math.pow(1 - RATE, width), (double) passed / RANGES);
    }
    board.show(widths);
    board.say("Between two words there is no end of others, so with text it cannot even be tried.");
  }

  private void keepPrefixes() {
    board.say(
        """
        3. A range filter keeps the order, and gives up the ends of the keys. Cut each word to the
        shortest start that tells it from its neighbours. A trie holds those in little memory.""");
    List<String> starts = WORDS.stream().map(RangesLesson::shortestStart).toList();
    Results kept = new Results("starts").text("Word").text("Kept");
    WORDS.forEach(word -> kept.row(word, shortestStart(word) + "…"));
    board.show(kept);

    board.say("A range is empty if no word with one of those starts could lie in it.");
    Results answers = new Results("questions").text("From").text("Up to").text("Answer");
    for (List<String> range :
        List.of(List.of("cat", "dog"), List.of("os", "ou"), List.of("ha", "hb"))) {
      String from = range.get(0);
      String until = range.get(1);
      boolean holdsWord =
          WORDS.stream().anyMatch(word -> word.compareTo(from) >= 0 && word.compareTo(until) < 0);
      String verdict = holdsWord ? "and it does" : "but it does not: a false positive";
      answers.row(
          from,
          until,
          starts.stream()
              .filter(start -> start.compareTo(until) < 0)
              .filter(start -> start.compareTo(from) >= 0 || from.startsWith(start))
              .findFirst()
              .map(start -> "maybe: " + start + "… could lie there, " + verdict)
              .orElse("no: the range is surely empty"));
    }
    board.show(answers);
  }

  private static String shortestStart(String word) {
    int shared =
        WORDS.stream()
            .filter(other -> !other.equals(word))
            .mapToInt(other -> Bytes.sharedLength(bytes(word), bytes(other)))
            .max()
            .orElse(0);
    return word.substring(0, shared + 1);
  }

  private void measureStores() {
    while (clicks.size() < RUNS * CLICKS_PER_RUN) {
      clicks.add(minuteOf(knownUser(), random.nextInt(MINUTES_A_DAY)));
    }
    board.say(
        """
        4. A real store has %,d clicks such as %s, in %d sorted runs. It is asked about
        empty ranges: all clicks of an unknown user, and ten minutes of a known one. The table has the
        blocks that one such scan reads.""",
        clicks.size(), clicks.first(), RUNS);
    Results results =
        new Results("stores")
            .text("Filters")
            .ratio("Unknown user")
            .ratio("Empty minutes")
            .decimal("Bits a key");
    try (LessonStore plain = new LessonStore(Options.builder().autoCompaction(false));
        LessonStore prefixed =
            new LessonStore(
                Options.builder().autoCompaction(false).prefixDelimiter((byte) '/', 1))) {
      List<String> shuffled = new ArrayList<>(clicks);
      Collections.shuffle(shuffled, random);
      Stream.of(plain, prefixed).forEach(each -> each.change(store -> load(store, shuffled)));
      measure(results, "Bloom, of keys", plain);
      measure(results, "Bloom, also of each user", prefixed);
      plain.change(store -> {}); // Those scans have earned the range filters, which are built now.
      measure(results, "Bloom, and a range filter", plain);
    }
    board.show(results);
    board.say(
        """
        A Bloom filter can also hold a prefix of each key, such as the user. That turns one kind of range
        into a single key, but you must choose the prefix beforehand, and it knows nothing of the minutes.
        A range filter answers for any range. Bloomery's is such a trie, with a few more bits from deeper
        in each key. A table builds one by itself, once scans have often read it in vain.""");
  }

  private static void load(Store store, List<String> keys) {
    for (int i = 0; i < keys.size(); i++) {
      store.put(bytes(keys.get(i)), bytes("/home"));
      if ((i + 1) % CLICKS_PER_RUN == 0) {
        store.flush();
      }
    }
  }

  private void measure(Results results, String filters, LessonStore lesson) {
    double unknownUser = readsPerScan(lesson, this::unknownUser);
    double emptyMinutes = readsPerScan(lesson, this::emptyMinutes);
    double bits = (double) Byte.SIZE * lesson.stats().filterBytes() / clicks.size();
    results.row(filters, unknownUser, emptyMinutes, bits);
  }

  private static double readsPerScan(LessonStore lesson, Supplier<KeyRange> ranges) {
    long blocks =
        lesson.blocksRead(
            store -> {
              for (int i = 0; i < RANGES; i++) {
                try (Cursor cursor = store.scan(ranges.get())) {
                  cursor.next();
                }
              }
            });
    return (double) blocks / RANGES;
  }

  /** The known users have even numbers, so that the unknown ones sort among them. */
  private int knownUser() {
    return 1000 + 2 * random.nextInt(USERS);
  }

  private KeyRange unknownUser() {
    return KeyRange.prefix(bytes("user" + (knownUser() + 1) + "/"));
  }

  private KeyRange emptyMinutes() {
    while (true) {
      int user = knownUser();
      int minute = random.nextInt(MINUTES_A_DAY - 10);
      String from = minuteOf(user, minute);
      String until = minuteOf(user, minute + 10);
      if (clicks.subSet(from, until).isEmpty()) {
        return KeyRange.between(bytes(from), bytes(until));
      }
    }
  }

  private static String minuteOf(int user, int minute) {
    return "user" + user + "/" + LocalTime.ofSecondOfDay(60L * minute);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
