package io.bloomery.cli.lesson;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.ToolException;
import io.bloomery.filter.BloomFilter;
import io.bloomery.internal.filter.BloomShape;
import io.bloomery.internal.filter.KeyHash;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A filter small enough to draw, and then the two ways to spoil a large one. */
final class BitsLesson {
  static final int MAX_WORDS = 12;

  private static final int MAX_BITS = 64;
  private static final int MAX_HASHES = 8;
  private static final BloomShape LARGE = new BloomShape(200_000, 7);
  private static final int PLANNED_KEYS = 20_000;

  private final BloomShape tiny;

  BitsLesson(int bits, int hashes) {
    if (bits < 2 || bits > MAX_BITS || hashes < 1 || hashes > MAX_HASHES) {
      throw new ToolException(
          "to be drawn, a filter needs --bits from 2 to "
              + MAX_BITS
              + " and --hashes from 1 to "
              + MAX_HASHES);
    }
    tiny = new BloomShape(bits, hashes);
  }

  void teach(Board board, List<String> given) {
    List<String> words = given.isEmpty() ? List.of("apple", "pear", "plum", "quince") : given;
    addOneByOne(board, words);
    ask(board, words);
    unite(board, words);
    varyHashes(board);
    saturate(board);
  }

  private void addOneByOne(Board board, List<String> words) {
    board.say(
        """
        A Bloom filter (Burton H. Bloom, 1970) of %d bits starts clear (.). Each word is hashed %s,
        and sets the bits that its hashes pick (@). Earlier words have set the others (1).""",
        tiny.cells(), Figures.count(tiny.hashes(), "time"));
    Results steps = new Results("adds").text("Add").text("Picks").text("Bits").ruled(ruler());
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      steps.row(label(word), picks(word), draw(words.subList(0, i + 1), picks(word)));
    }
    board.show(steps);
  }

  private void ask(Board board, List<String> words) {
    BloomFilter filter = filterOf(words);
    board.say(
        """
        A query looks at the same bits. One that is clear (x) proves that the word is absent.
        That takes constant time: the same few bits are read, however many words the filter holds.""");
    Results queries =
        new Results("queries").text("Ask").text("Picks").text("Bits").ruled(ruler()).text("Answer");
    List<String> asked = new ArrayList<>(words.subList(0, 1));
    strangers(words).filter(word -> !filter.mightContain(word)).limit(1).forEach(asked::add);
    strangers(words).filter(filter::mightContain).limit(1).forEach(asked::add);
    for (String word : asked) {
      String answer =
          !filter.mightContain(word)
              ? "no"
              : words.contains(word) ? "maybe" : "maybe: a false positive";
      queries.row(label(word), picks(word), draw(words, picks(word)), answer);
    }
    board.show(queries);
  }

  private void unite(Board board, List<String> words) {
    List<String> first = words.subList(0, words.size() / 2);
    List<String> second = words.subList(first.size(), words.size());
    BloomFilter union = filterOf(first);
    union.addAll(filterOf(second));
    board.say("The union of two filters of one shape is the OR of their bits.");
    Results halves =
        new Results("union").text("Filter").text("Bits").ruled(ruler()).count("Words found");
    halves.row("first half", draw(first, List.of()), found(filterOf(first), words));
    halves.row("second half", draw(second, List.of()), found(filterOf(second), words));
    halves.row("union", draw(words, List.of()), found(union, words));
    board.show(halves);
  }

  private static void varyHashes(Board board) {
    board.say(
        """
        Now %,d generated keys, with 10 bits each. More hashes give more chances to meet a clear
        bit, but leave fewer clear. The best is k = (m/n) ln 2, where half of the bits are set.""",
        PLANNED_KEYS);
    Results results =
        new Results("byHashes")
            .count("Hashes")
            .share("Bits set")
            .share("Theory")
            .share("Measured")
            .charted();
    for (int hashes : new int[] {1, 2, 3, 5, 7, 10, 14, 20}) {
      BloomFilter filter = BloomFilter.withShape(LARGE.cells(), hashes);
      LongStream.range(0, PLANNED_KEYS).forEach(filter::add);
      double theory = new BloomShape(LARGE.cells(), hashes).rate(PLANNED_KEYS);
      results.row(hashes, filter.fill(), theory, Trials.falsePositiveRate(filter::mightContain));
    }
    board.show(results);
  }

  private static void saturate(Board board) {
    board.say(
        "With 7 hashes and ever more keys, the filter fills until it says \"maybe\" to everything.");
    Results results =
        new Results("byKeys")
            .count("Keys")
            .count("Estimated")
            .share("Bits set")
            .share("Theory")
            .share("Measured")
            .charted();
    BloomFilter filter = BloomFilter.withShape(LARGE.cells(), LARGE.hashes());
    for (int keys = PLANNED_KEYS / 2; keys <= 8 * PLANNED_KEYS; keys *= 2) {
      LongStream.range(0, keys).forEach(filter::add);
      results.row(
          keys,
          filter.estimatedKeys(),
          filter.fill(),
          LARGE.rate(keys),
          Trials.falsePositiveRate(filter::mightContain));
    }
    board.show(results);
  }

  private BloomFilter filterOf(List<String> words) {
    BloomFilter filter = BloomFilter.withShape(tiny.cells(), tiny.hashes());
    words.forEach(filter::add);
    return filter;
  }

  private static long found(BloomFilter filter, List<String> words) {
    return words.stream().filter(filter::mightContain).count();
  }

  private static Stream<String> strangers(List<String> words) {
    return IntStream.range(1, 1_000_000)
        .mapToObj(i -> "stranger" + i)
        .filter(word -> !words.contains(word));
  }

  /** The bits that the real filter uses for this word. */
  private List<Long> picks(String word) {
    long hash = KeyHash.of(word.getBytes(UTF_8));
    return IntStream.range(0, tiny.hashes()).mapToObj(i -> tiny.cell(hash, i)).toList();
  }

  private String draw(List<String> added, List<Long> marked) {
    List<Long> set = added.stream().flatMap(word -> picks(word).stream()).toList();
    return LongStream.range(0, tiny.cells())
        .mapToObj(
            bit ->
                marked.contains(bit)
                    ? (set.contains(bit) ? "@" : "x")
                    : (set.contains(bit) ? "1" : "."))
        .collect(Collectors.joining(" "));
  }

  /** Numbers the bits from 0, with the tens above the units. */
  private List<String> ruler() {
    StringJoiner tens = new StringJoiner(" ");
    StringJoiner units = new StringJoiner(" ");
    for (int bit = 0; bit < tiny.cells(); bit++) {
      tens.add(bit < 10 ? " " : String.valueOf(bit / 10));
      units.add(String.valueOf(bit % 10));
    }
    return tiny.cells() > 10
        ? List.of(tens.toString(), units.toString())
        : List.of(units.toString());
  }

  private static String label(String word) {
    return Escaping.brief(word.getBytes(UTF_8));
  }
}
