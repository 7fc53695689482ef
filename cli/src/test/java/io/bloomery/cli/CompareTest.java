package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareTest {
  @TempDir Path store;

  @Test
  void countsEveryKeyOfALongFile() {
    runWithInput(numbers(60_000, 2), "load", store, "-").succeeded();
    Outcome compare = compare(numbers(60_000, 1), "--json").succeeded();
    assertThat(compare.number("/lookups")).isEqualTo(60_000);
    assertThat(compare.number("/found")).isEqualTo(30_000);
    assertThat(compare.number("/withFilters/blockReads"))
        .isEqualTo(30_000 + compare.number("/withFilters/falsePositives"));
    assertThat(compare.number("/shareSaved")).isBetween(0.49, 0.5);
  }

  @Test
  void aRejectionIsNoSavingWhenTheBlockIsCached() {
    runWithInput(numbers(2000, 2), "load", store, "-").succeeded();
    Outcome compare = compare(numbers(2000, 1), "--cache=8M", "--json").succeeded();
    assertThat(compare.number("/withFilters/filterRejections")).isGreaterThan(900);
    assertThat(compare.number("/withFilters/blockReads"))
        .isEqualTo(run("stats", store, "--json").number("/tableStats/0/blocks"));
    assertThat(compare.number("/readsSaved")).isZero();
  }

  @Test
  void saysWhyNothingWasSaved() {
    runWithInput("", "load", store, "-").succeeded();
    assertThat(compare("b\n").succeeded().out()).contains("no tables yet");
    runWithInput("a\nc\n", "load", store, "-", "--bits-per-key", "0").succeeded();
    assertThat(compare("b\n").succeeded().out()).contains("No table has a filter");
    assertThat(compare("z\n").succeeded().out()).contains("No lookup reached a table");
    assertThat(compare("z\n", "--json").json("/shareSaved")).isNull();
  }

  @Test
  void claimsNoRateWithoutAMissingKey() {
    runWithInput("a\nc\n", "load", store, "-").succeeded();
    assertThat(compare("a\n").succeeded().out()).contains("1 found, 0 missing", "not measured");
    assertThat(compare("a\n", "--json").json("/measuredFalsePositiveRate")).isNull();
  }

  /** The newer run's filter is good, and meets the misses. The older one's meets only hits. */
  @Test
  void predictsTheRateOfTheFiltersThatCouldBeWrong() {
    runWithInput(numbers(20_000, 2), "load", store, "-", "--bits-per-key", 2).succeeded();
    String odd = numbers(20_000, 2).replace("\n", "x\n");
    runWithInput(odd, "load", store, "-", "--bits-per-key", 8, "--no-compaction").succeeded();

    Outcome compare = compare(numbers(20_000, 2), "--json").succeeded();

    assertThat(compare.number("/predictedFalsePositiveRate"))
        .isCloseTo(compare.number("/measuredFalsePositiveRate"), withinPercentage(25));
    assertThat(compare("2\n", "--json").number("/predictedFalsePositiveRate"))
        .isCloseTo(compare.number("/predictedFalsePositiveRate"), withinPercentage(0.001));
    assertThat(compare("2\n4\n5\n").out())
        .contains("2 lookups met the key's value", "No filter can save");
  }

  @Test
  void refusesNoKeysAndBadSizes() {
    runWithInput("a\n", "load", store, "-").succeeded();
    compare("\n").failedWith("standard input has no keys");
    compare("a\n", "--cache=lots").failedWith("--cache", "not a size");
    compare("a\n", "--cache=99999999999G").failedWith("too large");
  }

  private Outcome compare(String keys, String... flags) {
    Stream<Object> command = Stream.of("compare", store, "--keys", "-");
    return runWithInput(keys, Stream.concat(command, Arrays.stream(flags)).toArray());
  }

  private static String numbers(int end, int step) {
    return IntStream.iterate(0, i -> i < end, i -> i + step)
        .mapToObj(i -> i + "\n")
        .collect(Collectors.joining());
  }
}
