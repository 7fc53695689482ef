package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.options.FilterPolicy;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviseTest {
  private static final int KEYS = 60_000;

  @TempDir Path store;

  /** Two runs over all the keys, and one that covers only the first quarter of them. */
  @BeforeEach
  void writeUnfilteredRuns() {
    try (Store open =
        Store.open(
            store, TestStores.manual().tableBytes(100_000).filter(FilterPolicy.none()).build())) {
      for (int run = 0; run < 3; run++) {
        WriteBatch batch = new WriteBatch();
        for (int i = 0; i < (run == 2 ? KEYS / 4 : KEYS); i += run == 0 ? 1 : 20) {
          batch.put(TestStores.key(4 * i + run), new byte[0]);
        }
        open.write(batch);
        open.flush();
        if (run == 0) {
          open.compact();
        }
      }
    }
  }

  @Test
  void warnsOfTablesWithoutAFilter() {
    Outcome advice = run("advise", store);

    assertThat(advice.status()).isZero();
    assertThat(advice.out()).contains("3 sorted runs", "Bloom memory", "Ribbon memory");
    assertThat(advice.err()).contains("warning: no filter", ".sst");
  }

  @ParameterizedTest
  @CsvSource({"--bits-per-key, bloom", "--ribbon, ribbon"})
  void predictsTheWastedReadsThatFollowARefilter(String flag, String kind) {
    Outcome advice = run("advise", store, "--json");
    assertThat(advice.json("/choices/2/bitsPerKey")).isEqualTo("6");

    Outcome refiltered = run("refilter", store, flag, 6, "--json").succeeded();

    assertThat(refiltered.json("/tablesRewritten")).isEqualTo(refiltered.json("/tables"));
    assertThat(refiltered.number("/filterBytes"))
        .isCloseTo(advice.number("/choices/2/" + kind + "/filterBytes"), withinPercentage(2));
    try (Store open = Store.open(store, TestStores.manual().readOnly(true).build())) {
      IntStream.range(0, KEYS).forEach(i -> open.get(TestStores.key(4 * (i * 7919 % KEYS) + 3)));
      assertThat((double) open.stats().blockReads() / KEYS)
          .isCloseTo(advice.number("/choices/2/" + kind + "/wastedReads"), withinPercentage(15));
    }
    assertThat(run("refilter", store).succeeded().out()).startsWith("Rewrote 0 of");
    run("advise", store).succeeded();
  }

  @Test
  void refusesTwoPoliciesAndABadBudget() {
    run("refilter", store, "--ribbon", 10, "--rate", 0.1).failedWith("--rate and --ribbon");
    run("refilter", store, "--ribbon", "NaN").failedWith("--ribbon", "finite");
    run("refilter", store.resolve("missing")).failedWith("no store");
  }
}
