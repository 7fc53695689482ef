package io.bloomery.cli.lesson;

import io.bloomery.cli.text.Figures;
import io.bloomery.filter.BloomFilter;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A filter in the browser keeps nearly all visits from the server that has the exact list. */
final class BlocklistLesson {
  private static final int LISTED = 200_000;
  private static final int VISITS = 1_000_000;
  private static final int DANGEROUS_VISITS = 500;

  private BlocklistLesson() {}

  static void teach(Board board) {
    Set<String> server =
        IntStream.range(0, LISTED).mapToObj(BlocklistLesson::address).collect(Collectors.toSet());
    board.say(
        """
        A browser must warn of dangerous addresses. Asking a server about each is slow, and tells it
        all that you read. So Chrome once kept a Bloom filter of the list, and asked only on "maybe".

        This list has %,d generated addresses, and takes %s.
        Of %,d generated visits, %,d are to one of them.""",
        LISTED,
        Figures.bytes(server.stream().mapToLong(String::length).sum()),
        VISITS,
        DANGEROUS_VISITS);
    Results results =
        new Results("checks")
            .share("Rate")
            .text("Filter")
            .count("Warnings")
            .count("Theory")
            .count("Server asked")
            .charted();
    for (double rate : new double[] {0.1, 0.01, 0.001, 0.0001}) {
      BloomFilter local = BloomFilter.create(LISTED, rate);
      server.forEach(local::add);
      int asked = 0;
      int warnings = 0;
      for (int visit = 0; visit < VISITS; visit++) {
        String address = address(LISTED - DANGEROUS_VISITS + visit);
        if (local.mightContain(address)) {
          asked++;
          warnings += server.contains(address) ? 1 : 0;
        }
      }
      double theory = DANGEROUS_VISITS + rate * (VISITS - DANGEROUS_VISITS);
      results.row(rate, Figures.bytes(local.bits() / Byte.SIZE), warnings, theory, asked);
    }
    board.show(results);
    board.say(
        "At any rate the warnings are the same: a false positive costs a question, and no more.");
  }

  private static String address(int number) {
    return "https://site" + number + ".example/index.html";
  }
}
