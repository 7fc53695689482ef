package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
  private static Outcome words;

  @BeforeAll
  static void runOnTheWordList() {
    words = run("demo", "testdata/words.txt", "--json").succeeded();
  }

  @Test
  void everyWordIsLoadedOrHeldBack() {
    assertThat(words.number("/keysLoaded") + words.number("/lookups")).isEqualTo(104_334);
    assertThat(words.number("/found")).isZero();
    assertThat(words.number("/sortedRuns")).isEqualTo(5);
    assertThat(words.number("/cacheBytes")).isZero();
  }

  @Test
  void filtersSaveNearlyEveryReadForMissingWords() {
    double without = words.number("/withoutFilters/blockReads");
    double with = words.number("/withFilters/blockReads");
    assertThat(without).isCloseTo(5 * words.number("/lookups"), withinPercentage(1));
    assertThat(1 - with / without).isGreaterThanOrEqualTo(0.985);
    assertThat(words.number("/readsSaved")).isEqualTo(without - with);
    assertThat(words.number("/shareSaved")).isCloseTo(1 - with / without, within(1e-9));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/withoutFilters", "/withFilters"})
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs /proc")
  void blockReadsAgreeWithTheOperatingSystem(String pass) {
    assumeTrue(Files.isReadable(Path.of("/proc/thread-self/io")), "only Linux counts read calls");
    assertThat(words.number(pass + "/readCalls"))
        .isPositive()
        .isCloseTo(words.number(pass + "/blockReads"), withinPercentage(1));
  }

  @Test
  void theMeasuredRateIsNearThePredictedOne() {
    assertThat(words.number("/predictedFalsePositiveRate")).isBetween(0.009, 0.0105);
    assertThat(words.number("/measuredFalsePositiveRate"))
        .isCloseTo(words.number("/predictedFalsePositiveRate"), withinPercentage(15));
  }

  @Test
  void earnedRangeFiltersSaveNearlyEveryReadForEmptyRanges() {
    assertThat(words.number("/emptyRanges/earningScans")).isPositive();
    assertThat(words.number("/emptyRanges/rangeFilters")).isEqualTo(5);
    assertThat(words.number("/emptyRanges/found")).isBetween(1.0, 100.0);
    assertThat(words.number("/emptyRanges/shareSaved")).isGreaterThan(0.95);
    assertThat(words.number("/emptyRanges/rangeBitsPerKey")).isBetween(6.0, 23.0);
  }

  @Test
  void generatesRowsWithoutAFileAndFitsTheScreen() {
    String report = run("demo", "--runs", "2", "--cache", "1M").succeeded().out();
    assertThat(report)
        .contains("80,000 keys", "20,000 missing keys", "2 sorted runs", "1.0 MiB of block cache")
        .contains("Block reads", "Time", "Reads saved", "Filter memory", "predicted", "measured");
    assertThat(report.lines()).allMatch(line -> line.length() <= 80);
  }

  @Test
  void aRepeatedKeyIsNeverBothLoadedAndHeldBack() {
    Outcome demo = runWithInput("a\nb\nc\nd\ne\n".repeat(20), "demo", "-", "--json").succeeded();
    assertThat(demo.number("/keysLoaded")).isEqualTo(4);
    assertThat(demo.number("/lookups")).isEqualTo(1);
    assertThat(demo.number("/found")).isZero();
  }

  @Test
  void refusesWhatItCannotDemonstrate() {
    runWithInput("a\nb\n", "demo", "-").failedWith("at least 5 distinct keys");
    run("demo", "--runs", "0").failedWith("--runs must be from 1");
    run("demo", "no-such-file").failedWith("no-such-file", "no such file");
  }
}
