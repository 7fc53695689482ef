package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrefixRuleTest {
  private static final int TENANTS = 500;

  @TempDir Path temp;
  private Path store;

  /** Each even tenant has four orders, which two runs share. There is no prefix rule yet. */
  @BeforeEach
  void loadTenants() {
    store = temp.resolve("store");
    for (int run = 0; run < 2; run++) {
      runWithInput(
              tenants("t/%d/" + run + "a\tv\n", 0) + tenants("t/%d/" + run + "b\tv\n", 0),
              "load",
              store,
              "-",
              "--no-compaction")
          .succeeded();
    }
  }

  private static String tenants(String line, int parity) {
    return IntStream.range(0, TENANTS)
        .mapToObj(i -> String.format(Locale.ROOT, line, 1000 + 2 * i + parity))
        .collect(Collectors.joining());
  }

  private Outcome refilterToDepthTwo() {
    return run("refilter", store, "--prefix-delimiter", "/", "--prefix-depth", 2, "--json")
        .succeeded();
  }

  @ParameterizedTest
  @CsvSource({
    "--prefix-delimiter /, needs --prefix-depth",
    "--prefix-depth 2, needs --prefix-delimiter",
    "--prefix-delimiter / --prefix-depth 0, --prefix-depth: ",
    "--prefix-delimiter / --prefix-depth 65, 64",
    "--prefix-delimiter :: --prefix-depth 1, not one byte",
    "--prefix-delimiter é --prefix-depth 1, not one byte",
    "--prefix-delimiter 0x100 --prefix-depth 1, not one byte",
    "--prefix-length 3 --prefix-delimiter / --prefix-depth 1, give only one",
    "--prefix-length 3 --prefix-depth 1, give only one"
  })
  void aBadRuleIsRefusedBeforeAnythingIsMade(String flags, String phrase) {
    Path other = temp.resolve("other");
    run(Stream.concat(Stream.of("put", other, "k", "v"), Pattern.compile(" ").splitAsStream(flags))
            .toArray())
        .failedWith(phrase);
    assertThat(other).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"tab, '\\x09'", "0x1b, '\\x1b'", "0XFF, '\\xff'", "Z, Z", "0, 0"})
  void anyByteCanBeTheDelimiterAndIsShownAsText(String given, String shown) {
    run("put", store, "k", "v", "--prefix-delimiter", given, "--prefix-depth", 3).succeeded();

    assertThat(run("stats", store).succeeded().out())
        .contains(
            "up to '" + shown + "', depth 3",
            "prefix rule: none",
            "Another prefix rule is in 2 tables");
  }

  @Test
  void commandsThatRewriteOrCopyAStoreKeepItsRule() {
    assertThat(refilterToDepthTwo().json("/tablesRewritten")).isEqualTo("2");
    assertThat(run("refilter", store, "--ribbon", 8).succeeded().out())
        .contains("up to '/', depth 2");
    runWithInput("t/7/x\n", "load", store, "-").succeeded();
    run("compact", store, "--compression", "lz4").succeeded();
    run("repair", store, temp.resolve("copy")).succeeded();

    for (Path folder : List.of(store, temp.resolve("copy"))) {
      Outcome stats = run("stats", folder, "--json").succeeded();
      for (String owner : List.of("", "/tableStats/0")) {
        assertThat(stats.json(owner + "/prefixDelimiter")).isEqualTo("/");
        assertThat(stats.json(owner + "/prefixDepth")).isEqualTo("2");
      }
    }
    assertThat(run("refilter", store, "--prefix-length", 0, "--json").succeeded().out())
        .contains("\"tablesRewritten\":1", "\"prefixDepth\":0")
        .doesNotContain("prefixDelimiter");
  }

  @ParameterizedTest
  @CsvSource({"--bits-per-key, bloom", "--ribbon, ribbon"})
  void adviseCountsThePrefixesThatARefilterWillAdd(String flag, String kind) {
    String size = "/choices/4/" + kind + "/filterBytes";
    Outcome asked =
        run("advise", store, "--prefix-delimiter", "/", "--prefix-depth", 2, "--json").succeeded();
    assertThat(asked.number("/keys")).isEqualTo(4 * TENANTS);
    assertThat(asked.number("/prefixes")).isEqualTo(2 * (TENANTS + 1));
    assertThat(asked.number(size)).isGreaterThan(1.3 * run("advise", store, "--json").number(size));

    run("put", store, "k", "v", "--prefix-delimiter", "/", "--prefix-depth", 2).succeeded();
    assertThat(run("advise", store, "--json").out()).isEqualTo(asked.out());

    assertThat(run("refilter", store, flag, 10, "--json").succeeded().number("/filterBytes"))
        .isCloseTo(asked.number(size), withinPercentage(5));
    assertThat(run("advise", store).succeeded().out()).contains("2,000 keys and 1,002 prefixes");
  }

  @Test
  void compareMeasuresScansOfMissingPrefixes() {
    String missing = tenants("t/%d/\n", 1);
    assertThat(
            runWithInput(missing, "compare", store, "--keys", "-", "--prefixes").succeeded().out())
        .contains("500 prefix scans", "No filter's prefix rule fits");
    refilterToDepthTwo();

    Outcome result =
        runWithInput(missing + "t/1002/\n", "compare", store, "--keys", "-", "--prefixes", "--json")
            .succeeded();

    assertThat(result.number("/lookups")).isEqualTo(TENANTS + 1);
    assertThat(result.number("/found")).isOne();
    assertThat(result.number("/shareSaved")).isGreaterThan(0.95);
    assertThat(result.number("/withFilters/prefixRejections")).isGreaterThan(1.9 * TENANTS);
    assertThat(result.json("/prefixDelimiter")).isEqualTo("/");
    assertThat(runWithInput(missing, "compare", store, "--keys", "-").succeeded().out())
        .contains("up to '/', depth 2", "False positives");
  }

  @Test
  void explainShowsWhichPrefixEachFilterWasAskedAbout() {
    Outcome unfiltered = run("explain", store, "--prefix", "t/1501/0", "--json");
    assertThat(unfiltered.json("/steps/1/outcome")).isEqualTo("NOT_FILTERED");
    assertThat(unfiltered.number("/blockReads")).isGreaterThanOrEqualTo(2);
    refilterToDepthTwo();

    Outcome missing = run("explain", store, "--prefix", "t/1501/0", "--json");
    assertThat(missing.status()).isOne();
    assertThat(missing.json("/steps/1/outcome")).isEqualTo("REJECTED_BY_FILTER");
    assertThat(missing.json("/steps/1/asked")).isEqualTo("t/1501/");
    assertThat(missing.number("/blockReads")).isZero();
    assertThat(run("explain", store, "--prefix", "t/1500/1").succeeded().out())
        .containsSubsequence(
            "let through", "Asked about 't/1500/'", "the filter says 'maybe'", "'t/1500/1a'");
    assertThat(run("explain", store, "t/1500/1a").succeeded().out()).contains("up to '/', depth 2");
    run("explain", store).failedWith("KEY or --prefix");
    run("explain", store, "k", "--prefix", "k").failedWith("KEY or --prefix");
  }
}
