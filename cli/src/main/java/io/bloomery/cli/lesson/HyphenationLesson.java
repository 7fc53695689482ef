package io.bloomery.cli.lesson;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Store;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.ToolException;
import io.bloomery.filter.BloomFilter;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import io.bloomery.stats.Stats;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The example of Burton Bloom's "Space/Time Trade-offs in Hash Coding with Allowable Errors". */
final class HyphenationLesson {
  private static final int WORDS = 500_000;
  private static final int MIN_WORDS = 1_000;
  private static final long MAX_BYTES = 32 << 20;
  private static final int HARD_ONE_IN = 10;

  /** From the paper: the accesses saved at errors of 1/2 to 1/64, and an exact table's size. */
  private static final double[] BLOOM_SAVED = {0.450, 0.675, 0.787, 0.844, 0.872, 0.885};

  private static final int EXACT_BITS_PER_WORD = 2_000_000 / 50_000;

  private HyphenationLesson() {}

  /** Takes the words from {@code list}, or generates them, and builds a store in {@code folder}. */
  static void teach(Board board, @Nullable RowSource list, Path folder) {
    List<byte[]> words = list == null ? generate() : read(list);
    Collections.shuffle(words, new Random(1970));
    List<byte[]> hard = words.subList(0, words.size() / HARD_ONE_IN);
    board.say(
        """
        Rules can hyphenate nine words in ten. The others need a dictionary on disk, but which are
        they? Bloom kept a filter of them in memory, and went to the disk only when it said "maybe".

        Here %,d words are %s. A random %,d of them are in a real store,
        whose own filters are off, and which counts its lookups.""",
        words.size(), list == null ? "generated" : "from your list", hard.size());
    Results results =
        new Results("savings")
            .text("Error")
            .count("Bits")
            .share("Of exact table")
            .count("Lookups")
            .share("Bloom, 1970")
            .share("Saved")
            .charted();
    try (Store dictionary =
        Store.open(folder, Options.builder().filter(FilterPolicy.none()).build())) {
      hard.forEach(word -> dictionary.put(word, word));
      dictionary.flush();
      for (int row = 0; row < BLOOM_SAVED.length; row++) {
        int oneIn = 2 << row;
        BloomFilter filter = BloomFilter.create(hard.size(), 1.0 / oneIn);
        hard.forEach(filter::add);
        long lookups = countLookups(words, filter, dictionary);
        double size = (double) filter.bits() / hard.size() / EXACT_BITS_PER_WORD;
        results.row(
            "1/" + oneIn,
            filter.bits(),
            size,
            lookups,
            BLOOM_SAVED[row],
            1 - (double) lookups / words.size());
      }
    }
    board.show(results);
    board.say(
        """
        Each halving of the error costs the same 1.44 bits a word, and saves half as much as the
        last. An exact table, at Bloom's 40 bits a word, would save 90%%.""");
  }

  private static long countLookups(List<byte[]> words, BloomFilter filter, Store dictionary) {
    Stats before = dictionary.stats();
    words.stream().filter(filter::mightContain).forEach(dictionary::get);
    return dictionary.stats().minus(before).gets();
  }

  private static List<byte[]> generate() {
    return IntStream.range(0, WORDS)
        .mapToObj(i -> ("word" + i).getBytes(UTF_8))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static List<byte[]> read(RowSource list) {
    Set<ByteBuffer> seen = new HashSet<>();
    List<byte[]> words = new ArrayList<>();
    long bytes = 0;
    for (Row row; words.size() < WORDS && bytes < MAX_BYTES && (row = list.next()) != null; ) {
      if (seen.add(ByteBuffer.wrap(row.key()))) {
        words.add(row.key());
        bytes += row.key().length;
      }
    }
    if (words.size() < MIN_WORDS) {
      throw new ToolException(
          "the lesson needs "
              + Figures.count(MIN_WORDS, "distinct word")
              + ", but "
              + list.name()
              + " has "
              + words.size());
    }
    return words;
  }
}
