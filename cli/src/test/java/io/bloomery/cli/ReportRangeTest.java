package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.cli.text.Figures;
import io.bloomery.options.FilterPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report's scan of an empty range. */
class ReportRangeTest {
  private static final String BOUNDS = "scan from (\\S+) up to (\\S+) ";

  @TempDir Path temp;

  private Path evenUsers(FilterPolicy policy) {
    TestStores.writeEvenUsers(temp.resolve("store"), policy);
    return temp.resolve("store");
  }

  @Test
  void theRangeIsEmptyAndItsReadsAreThoseThatExplainCounts() throws IOException {
    Path store = evenUsers(FilterPolicy.bloom(10));
    run("put", store, "z", "v", "--no-compaction").succeeded();
    run("flush", store).succeeded();

    String page = ReportText.of(store, "");

    Matcher bounds = ReportText.find(page, BOUNDS);
    Outcome scan =
        run("explain", store, "--from", bounds.group(1), "--to", bounds.group(2), "--json");
    assertThat(scan.json("/found")).isEqualTo("false");
    assertThat(scan.json("/blockReads")).isEqualTo("2");
    assertThat(page.substring(bounds.start()))
        .containsSubsequence(
            "Memtable",
            "Run 0 skipped: out of range",
            "Run 1",
            "cannot be asked about a range",
            "Prefix filter: none",
            "Range filter: no key lies between",
            "Run 2",
            "2 block reads without range filters, and "
                + scan.json("/blockReadsWithRangeFilters")
                + " with them");
  }

  @Test
  void asksPrefixFiltersAndLeavesTheOtherFiguresAlone() throws IOException {
    Path store = evenUsers(FilterPolicy.bloom(10));
    Outcome refiltered =
        run("refilter", store, "--prefix-delimiter", "/", "--prefix-depth", 1, "--json")
            .succeeded();
    String memory = Figures.bytes((long) refiltered.number("/filterBytes"));

    assertThat(ReportText.of(store, ""))
        .containsPattern("so it is asked about 'u\\d+/'")
        .contains(memory + " of filter memory", "With its " + memory + " of filters");
  }

  @Test
  void saysSoIfNoFilterCanBeAsked() throws IOException {
    assertThat(ReportText.of(evenUsers(FilterPolicy.none()), ""))
        .contains("Range filter: none, since", "2 block reads, with no range filter to ask");
  }

  @Test
  void staysInsideTheKeyspaceAndDoesNotBlameAFilterForDeletedRows() throws IOException {
    Path store = temp.resolve("store");
    runWithInput("a\nz\n", "load", store, "-", "--keyspace", "other").succeeded();
    runWithInput("k1\nk2\nk5\n", "load", store, "-", "--keyspace", "mine", "--no-compaction")
        .succeeded();
    run("delete", store, "k2", "--keyspace", "mine").succeeded();

    assertThat(ReportText.of(store, "", "--keyspace", "mine"))
        .contains("scan from k2 up to k3", "neighbours k1 and k5", "no filter may say no");
  }

  @Test
  void aStoreOfOneKeyHasNoGap() throws IOException {
    runWithInput("a\n", "load", temp.resolve("store"), "-").succeeded();

    assertThat(ReportText.of(temp.resolve("store"), ""))
        .contains("A hit")
        .doesNotContain("An empty range");
  }
}
