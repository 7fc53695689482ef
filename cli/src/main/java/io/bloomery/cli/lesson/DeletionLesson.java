package io.bloomery.cli.lesson;

import io.bloomery.filter.CountingBloomFilter;
import io.bloomery.filter.CuckooFilter;
import io.bloomery.internal.filter.BloomShape;
import io.bloomery.internal.filter.KeyHash;
import java.util.BitSet;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Three ways to remove keys from a filter, of which the obvious one is wrong. */
final class DeletionLesson {
  private static final int KEYS = 100_000;
  private static final int REMOVED = 1_000;
  private static final double RATE = 0.001;

  private DeletionLesson() {}

  static void teach(Board board) {
    board.say(
        """
        Three filters hold %,d generated keys, at a rate of 0.1%%. Then %,d keys are removed.
        The first just clears their bits. But keys share bits, so others go missing too.""",
        KEYS, REMOVED);
    Results results =
        new Results("removal")
            .text("Filter")
            .share("Lost, in theory")
            .share("Keys lost")
            .share("False positives")
            .decimal("Bits a key")
            .charted();

    BloomShape shape = BloomShape.forRate(KEYS, RATE);
    BitSet bits = new BitSet();
    LongStream.range(0, KEYS).forEach(key -> bitsOf(key, shape).forEach(bits::set));
    LongStream.range(0, REMOVED).forEach(key -> bitsOf(key, shape).forEach(bits::clear));
    // A key survives only if none of its bits is among those that the removed keys had set.
    double theory = 1 - Math.pow(1 - shape.fill(REMOVED), shape.hashes());
    measure(
        results,
        "Bloom, bits cleared",
        theory,
        shape.cells(),
        key -> bitsOf(key, shape).allMatch(bits::get));

    CountingBloomFilter counting = CountingBloomFilter.create(KEYS, RATE);
    LongStream.range(0, KEYS).forEach(counting::add);
    LongStream.range(0, REMOVED).forEach(counting::remove);
    measure(results, "counting Bloom", 0, counting.bits(), counting::mightContain);

    CuckooFilter cuckoo = CuckooFilter.create(KEYS, RATE);
    LongStream.range(0, KEYS).forEach(cuckoo::add);
    LongStream.range(0, REMOVED).forEach(cuckoo::remove);
    measure(results, "cuckoo", 0, cuckoo.bits(), cuckoo::mightContain);

    board.show(results);
    board.say(
        """
        A counting filter keeps a counter of four bits in place of each bit. An add raises the key's
        counters, and a removal lowers them.

        A cuckoo filter keeps a short hash of each key, its fingerprint, in one of two buckets, and a
        query looks in both. If both are full, the newcomer pushes an older fingerprint out to that
        one's other bucket, as a cuckoo chick pushes out an egg. A removal takes the fingerprint out.
        The price is a limit: once the filter is full, it refuses keys.

        Both can still lose a key if you remove one that was never added. A store avoids all this:
        it writes a deletion down, and builds a new filter when it merges tables.""");
  }

  private static IntStream bitsOf(long key, BloomShape shape) {
    return IntStream.range(0, shape.hashes()).map(i -> (int) shape.cell(KeyHash.of(key), i));
  }

  private static void measure(
      Results results, String name, double theory, long bits, LongPredicate mightContain) {
    double lost = Trials.share(REMOVED, KEYS, mightContain.negate());
    results.row(name, theory, lost, Trials.falsePositiveRate(mightContain), (double) bits / KEYS);
  }
}
