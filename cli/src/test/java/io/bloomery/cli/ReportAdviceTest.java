package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.TestStores.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.Store;
import io.bloomery.options.FilterPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The advice on filter memory, which the report shares with {@code advise}. */
class ReportAdviceTest {
  private static final String ADVICE = "bloomery refilter DIR (%s) (\\S+) gives it (\\S+) KiB";

  @TempDir Path temp;

  private Path storeOf(FilterPolicy policy, int runs, int keysPerRun) {
    Path folder = temp.resolve("store");
    try (Store store = Store.open(folder, TestStores.manual().filter(policy).build())) {
      for (int run = 0; run < runs; run++) {
        for (int i = 0; i < keysPerRun; i++) {
          store.put(key(100 * i + run), new byte[0]);
        }
        store.flush();
      }
    }
    return folder;
  }

  /** Returns the blocks that 200,000 missing keys read. */
  private static long wastedReads(Path folder, int keysPerRun) {
    try (Store store =
        Store.open(folder, TestStores.manual().readOnly(true).executor(task -> {}).build())) {
      IntStream.range(0, 200_000)
          .forEach(i -> store.get(key(100 * (i % keysPerRun) + 10 + i / keysPerRun)));
      return store.stats().blockReads();
    }
  }

  @ParameterizedTest
  @CsvSource({"false, --bits-per-key", "false, --ribbon", "true, --bits-per-key", "true, --ribbon"})
  void theCommandThatItGivesHalvesTheWastedReads(boolean hasRibbon, String flag)
      throws IOException {
    Path store = storeOf(hasRibbon ? FilterPolicy.ribbon(5) : FilterPolicy.bloom(7), 2, 10_000);
    long before = wastedReads(store, 10_000);
    Matcher advice = ReportText.find(ReportText.of(store, ""), ADVICE.formatted(flag));
    assertThat(run("advise", store).out())
        .contains("bloomery refilter DIR " + flag + " " + advice.group(2) + "\n");

    Outcome refiltered = run("refilter", store, flag, advice.group(2), "--json").succeeded();

    assertThat(refiltered.number("/filterBytes") / 1024)
        .isCloseTo(Double.parseDouble(advice.group(3)), withinPercentage(2));
    assertThat(wastedReads(store, 10_000)).isBetween(before / 4, before / 2);
  }

  @Test
  void aStoreOfTwoHundredRowsIsTooSmallForAdvice() throws IOException {
    Path store = storeOf(FilterPolicy.bloom(10), 1, 200);

    for (String advice : List.of(ReportText.of(store, ""), run("advise", store).out())) {
      assertThat(advice).contains("too small for advice").doesNotContain("refilter", "Ribbon");
    }
  }

  @Test
  void offersRibbonFiltersOnlyIfTheyAreSmaller() {
    Path store = storeOf(FilterPolicy.bloom(10), 7, 200);
    try (Store open = Store.open(store, TestStores.manual().build())) {
      IntStream.range(0, 1700).forEach(i -> open.put(key(12 * i), new byte[0]));
      open.flush();
    }

    assertThat(run("advise", store).out())
        .contains("DIR --bits-per-key")
        .doesNotContain("DIR --ribbon");
  }
}
