package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static io.bloomery.cli.TestStores.writeEvenUsers;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.options.FilterPolicy;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainRangesTest {
  private static final String EMPTY = " --from u1501/ --to u1501/z\n";

  /** More than a table of a thousand keys needs to earn its range filter. */
  private static final int MANY = 110;

  @TempDir Path store;

  @Test
  void showsWhatEachRangeFilterSaysAndTheReadsThatItSaves() {
    writeEvenUsers(store, FilterPolicy.bloom(10));

    Outcome empty = explain("u1501/", "u1501/z");
    assertThat(empty.status()).isOne();
    assertThat(empty.json("/steps/0/outcome")).isEqualTo("NOT_FILTERED");
    assertThat(empty.json("/steps/0/rangeFilter/outcome")).isEqualTo("REJECTED");
    assertThat(empty.number("/steps/0/rangeFilter/rangeBitsPerKey")).isBetween(6.0, 33.0);
    assertThat(empty.number("/blockReads")).isEqualTo(2);
    assertThat(empty.number("/blockReadsWithRangeFilters")).isZero();

    assertThat(run("explain", store, "--prefix", "u1500/").succeeded().out())
        .containsSubsequence(
            "let through by the range filter",
            "built for this explanation",
            "after many empty scans",
            "'u1500/0'");
  }

  @Test
  void asksPrefixFiltersAboutWhatTheKeysOfARangeShare() {
    writeEvenUsers(store, FilterPolicy.bloom(10));
    run("refilter", store, "--prefix-length", 5).succeeded();
    for (String end : List.of("u1501/z", "u1502")) {
      Outcome scan = explain("u1501/", end);
      assertThat(scan.json("/steps/0/asked")).isEqualTo("u1501");
      assertThat(scan.number("/blockReads")).isZero();
    }
    assertThat(explain("u1501/", "u1502/").json("/steps/0/outcome")).isEqualTo("NOT_FILTERED");
  }

  @Test
  void saysWhyATableHasNoRangeFilter() {
    writeEvenUsers(store, FilterPolicy.bloom(10));
    String reason = "/steps/0/rangeFilter/reason";
    assertThat(run("explain", store, "--from", "u1501", "--json").json(reason))
        .isEqualTo("NO_UPPER_BOUND");
    assertThat(explain("a", "z").json(reason)).isEqualTo("INSIDE_RANGE");
    run("refilter", store, "--bits-per-key", 0).succeeded();
    assertThat(explain("u1501/", "u1501/z").json(reason)).isEqualTo("FILTERS_OFF");
    explain("b", "a").failedWith("--from is after --to");
    run("explain", store, "k", "--to", "z").failedWith("either a KEY");
  }

  @Test
  void givesRangeFiltersTheRoomThatTheStoreWouldUnderAFixedBudget() {
    writeEvenUsers(store, FilterPolicy.ribbonWithin(4000));
    Outcome scan = explain("u1501/", "u1501/z");
    Outcome real =
        runWithInput("u1501/,u1501/z\n", "compare", store, "--keys", "-", "--ranges", "--json");

    assertThat(scan.json("/steps/1/rangeFilter/reason")).isEqualTo("NO_ROOM");
    assertThat(scan.number("/steps/0/rangeFilter/rangeFilterBytes"))
        .isPositive()
        .isEqualTo(real.number("/rangeFilterBytes"));
  }

  @Test
  void explainingInTheShellLeavesNoTraceAndEarnsNothing() {
    writeEvenUsers(store, FilterPolicy.ribbonWithin(8000));
    String stats = "stats --json\n";
    List<String> lines =
        shell(stats + ("explain --json" + EMPTY).repeat(MANY) + "scan" + EMPTY + stats)
            .lines()
            .toList();

    assertThat(lines.get(MANY)).contains("BUILT_TO_EXPLAIN").isEqualTo(lines.get(1));
    assertThat(lines.get(MANY + 1)).isEqualTo(lines.get(0));
  }

  @Test
  void theShellShowsTheRangeFiltersThatItsScansHaveEarned() {
    writeEvenUsers(store, FilterPolicy.none());
    run("put", store, "a", "b", "--bits-per-key", 10, "--no-compaction").succeeded();

    String out = shell(("scan" + EMPTY).repeat(MANY) + "tree\nstats\nexplain" + EMPTY);

    assertThat(out)
        .containsSubsequence(
            "have earned a table its range filter",
            "range, ",
            "Range checks",
            "Empty scans have earned it",
            "No key is in this range, after 0 block reads.")
        .containsPattern("none +0 B +range filter: ")
        .doesNotContain("none, ", "built for this explanation");
  }

  private Outcome explain(String from, String to) {
    return run("explain", store, "--from", from, "--to", to, "--json");
  }

  private String shell(String script) {
    return runWithInput(script, "shell", store, "--no-compaction").succeeded().out();
  }
}
