package io.bloomery.cli.lesson;

import io.bloomery.cli.text.Figures;
import io.bloomery.filter.BloomFilter;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * Bitcoin's two designs: a filter for each block (BIP 158, there a Golomb-coded set), and the
 * wallet's own filter (BIP 37), whose leak Gervais, Capkun, Karame and Gruber measured in 2014.
 */
final class WalletLesson {
  private static final int BLOCKS = 2_000;
  private static final int ADDRESSES_PER_BLOCK = 500;
  private static final int ADDRESSES = BLOCKS * ADDRESSES_PER_BLOCK;
  private static final int OWNED = 40;

  private WalletLesson() {}

  static void teach(Board board) {
    long[] wallet = new Random(2009).longs(0, ADDRESSES).distinct().limit(OWNED).toArray();
    findOwnBlocks(board, wallet);
    giveAddressesAway(board, wallet);
  }

  private static void findOwnBlocks(Board board, long[] wallet) {
    long own =
        LongStream.of(wallet).map(address -> address / ADDRESSES_PER_BLOCK).distinct().count();
    board.say(
        """
        A Bitcoin light client, such as a wallet on a phone, cannot download every block of payments.
        So it downloads a small filter of each block's addresses (BIP 158), tests its own addresses
        against that, and fetches only the blocks that may have one.

        This generated chain has %,d blocks that each pay %,d addresses. The wallet's %d addresses
        are in %d of them. Each address can meet a false positive in each block, so the rate must be low.""",
        BLOCKS, ADDRESSES_PER_BLOCK, OWNED, own);
    Results results =
        new Results("blocks")
            .share("Rate")
            .text("All filters")
            .count("Theory")
            .count("Blocks fetched")
            .charted();
    for (double rate : new double[] {0.01, 0.001, 0.0001, 0.00001}) {
      int fetched = 0;
      long bits = 0;
      for (long first = 0; first < ADDRESSES; first += ADDRESSES_PER_BLOCK) {
        BloomFilter block = BloomFilter.create(ADDRESSES_PER_BLOCK, rate);
        LongStream.range(first, first + ADDRESSES_PER_BLOCK).forEach(block::add);
        fetched += LongStream.of(wallet).anyMatch(block::mightContain) ? 1 : 0;
        bits += block.bits();
      }
      double theory = own + (BLOCKS - own) * (1 - Math.pow(1 - rate, OWNED));
      results.row(rate, Figures.bytes(bits / Byte.SIZE), theory, fetched);
    }
    board.show(results);
  }

  private static void giveAddressesAway(Board board, long[] wallet) {
    board.say(
        """
        Wallets once did the reverse (BIP 37). They sent a server a filter of their addresses, and
        hoped that false positives would hide which were theirs. But the server can test all %,d
        addresses of the chain. And after a restart, a wallet sends a filter with other hashes.
        That has other false positives and the same real addresses, so the server keeps the
        suspects that pass every filter.""",
        ADDRESSES);
    Results results =
        new Results("leak")
            .count("Filters seen")
            .count("Theory")
            .count("Suspects")
            .share("Truly owned")
            .charted();
    long[] suspects = LongStream.range(0, ADDRESSES).toArray();
    double innocents = ADDRESSES - OWNED;
    for (int seen = 1; seen <= 3; seen++) {
      String salt = seen + ":";
      BloomFilter sent = BloomFilter.create(OWNED, 0.005);
      LongStream.of(wallet).forEach(address -> sent.add(salt + address));
      suspects =
          LongStream.of(suspects).filter(address -> sent.mightContain(salt + address)).toArray();
      innocents *= sent.falsePositiveRate();
      results.row(seen, OWNED + innocents, suspects.length, (double) OWNED / suspects.length);
    }
    board.show(results);
    board.say("A filter is no secret: whoever can list the possible keys can read it.");
  }
}
