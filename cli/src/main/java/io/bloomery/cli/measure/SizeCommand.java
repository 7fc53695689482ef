package io.bloomery.cli.measure;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.Numbers;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.filter.BloomShape;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Solves the Bloom filter's formulas for whatever was left out. */
@Command(
    name = "size",
    description =
        "Work out a Bloom filter's shape. Give two or three of the four; it finds the rest.",
    footer = {
      "",
      "Examples:",
      "  bloomery size --keys 1,000,000 --rate 2%%",
      "  bloomery size --bits 8e6 --hashes 4 --rate 1/100"
    })
public final class SizeCommand implements Callable<Integer> {
  private static final double MAX_BITS = 1e18;
  private static final int MAX_HASHES = 255;

  @Option(
      names = "--keys",
      paramLabel = "N",
      converter = Numbers.Count.class,
      description = "The number of keys.")
  long keys;

  @Option(
      names = "--bits",
      paramLabel = "M",
      converter = Numbers.Count.class,
      description = "The filter's size in bits.")
  long bits;

  @Option(
      names = "--hashes",
      paramLabel = "K",
      converter = Numbers.Count.class,
      description = "The bits that each key sets.")
  long hashes;

  @Option(
      names = "--rate",
      paramLabel = "P",
      converter = Numbers.Rate.class,
      description = "The false-positive rate.")
  double rate;

  @Mixin JsonFlag json;

  private final Terminal terminal;

  public SizeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  /** A flag that was not given is 0. */
  @Override
  public Integer call() {
    long given =
        DoubleStream.of((double) keys, (double) bits, (double) hashes, rate)
            .filter(value -> value > 0)
            .count();
    if (given < 2 || given > 3 || (keys == 0 && bits == 0)) {
      throw new ToolException(
          "give --keys or --bits, and one or two more of --keys, --bits, --hashes and --rate");
    }
    if (hashes > MAX_HASHES) {
      throw new ToolException("--hashes must be at most " + MAX_HASHES + ", but is " + hashes);
    }
    long n = keys > 0 ? keys : keysThatFit();
    long m = bits > 0 ? bits : bitsNeeded();
    int k =
        hashes > 0
            ? (int) hashes
            : given == 3 ? fewestHashes() : Math.min(MAX_HASHES, BloomShape.bestHashes(m, n));
    json.print(terminal, result -> describe(result, n, new BloomShape(m, k)));
    return ExitStatus.DONE;
  }

  private double bitsPerKey() {
    if (rate == 0) {
      return hashes / Math.log(2); // The size at which so many hashes are the best.
    }
    return hashes == 0 ? BloomShape.cellsPerKey(rate) : BloomShape.cellsPerKey(rate, (int) hashes);
  }

  private long keysThatFit() {
    long fitting = (long) (bits / bitsPerKey());
    if (fitting == 0) {
      throw new ToolException(
          "not even one key fits in " + Figures.count(bits, "bit") + "; give more --bits");
    }
    return fitting;
  }

  private long bitsNeeded() {
    double needed = Math.ceil(keys * bitsPerKey());
    if (needed > MAX_BITS) {
      throw new ToolException(
          "that would take more than 1e18 bits; allow a higher --rate or other --hashes");
    }
    return (long) needed;
  }

  private int fewestHashes() {
    return IntStream.rangeClosed(1, MAX_HASHES)
        .filter(k -> new BloomShape(bits, k).rate(keys) <= rate)
        .findFirst()
        .orElseGet(this::hashesOfTheTextbook);
  }

  /** The size that this command gives for a rate is always enough for it. */
  private int hashesOfTheTextbook() {
    if (bits < bitsNeeded()) {
      throw new ToolException(
          "no number of hashes reaches that rate; it takes about "
              + Figures.count(bitsNeeded(), "bit"));
    }
    return Math.min(MAX_HASHES, BloomShape.bestHashes(bits, keys));
  }

  private void describe(Result result, long n, BloomShape shape) {
    long bytes = (shape.cells() + Byte.SIZE - 1) / Byte.SIZE;
    double bitsPerKey = (double) shape.cells() / n;
    // The textbook's size counts on the best k, which is seldom a whole number.
    long bitsForRate =
        rate == 0 ? 0 : (long) Math.ceil(n * BloomShape.cellsPerKey(rate, shape.hashes()));
    result.say(
        new Columns("lrl")
            .row("Keys, n", result.count("keys", n))
            .row(
                "Bits, m",
                result.count("bits", shape.cells()),
                result.size("bytes", bytes)
                    + ", "
                    + result.decimal("bitsPerKey", bitsPerKey, 2)
                    + " bits a key")
            .row("Hashes, k", result.count("hashes", shape.hashes()))
            .row("Bits set", result.percent("fill", shape.fill(n)), "1 - e^(-kn/m)")
            .row("False positives, p", result.percent("rate", shape.rate(n)), "(1 - e^(-kn/m))^k")
            .lines());
    result.put("bitsForRate", rate == 0 ? OptionalLong.empty() : OptionalLong.of(bitsForRate));
    if (bitsForRate > shape.cells()) {
      result.say("");
      result.say(
          "The formula's best k is %s. With a whole k, the rate is a little above your target;",
          Figures.decimal(bitsPerKey * Math.log(2), 2));
      result.say("%s would meet it exactly.", Figures.count(bitsForRate, "bit"));
    }
  }
}
