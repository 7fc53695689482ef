package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.TestStores.bytes;
import static io.bloomery.cli.TestStores.key;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.Store;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeletedRangesTest {
  @TempDir Path store;
  @TempDir Path other;

  /**
   * A run of 10,000 keys, under a table of two range deletions alone, and a third one in the log.
   */
  private void write(String filter) {
    FilterPolicy policy =
        switch (filter) {
          case "bloom" -> FilterPolicy.bloom(10);
          case "ribbon" -> FilterPolicy.ribbon(10);
          default -> FilterPolicy.none();
        };
    try (Store open = Store.open(store, TestStores.manual().filter(policy).build())) {
      IntStream.range(0, 10_000).forEach(i -> open.put(key(i), new byte[100]));
      open.flush();
      open.deleteRange(KeyRange.between(key(1000), key(4000)));
      open.deleteRange(KeyRange.between(key(5000), key(7000)));
      open.flush();
      open.deleteRange(KeyRange.between(key(9000), key(9010)));
    }
  }

  private static String text(int number) {
    return new String(key(number), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "ribbon", "none"})
  void explainNamesTheRangeAndClaimsNoFilterOrRead(String filter) {
    write(filter);

    Outcome inTable = run("explain", store, text(2000));
    assertThat(inTable.status()).isOne();
    assertThat(inTable.out())
        .containsSubsequence(
            "Run 0", "deleted, as part of a range", text(1000), text(4000), "after 0 block reads")
        .doesNotContain("Bloom", "Run 1");
    Outcome inLog = run("explain", store, text(9005), "--json");
    assertThat(inLog.json("/steps/0/outcome")).isEqualTo("DELETED");
    assertThat(inLog.json("/steps/0/deletedRange/end")).isEqualTo(text(9010));
    assertThat(run("explain", store, text(4500)).succeeded().out())
        .contains("Found after 1 block read");
    assertThat(run("explain", store, "--prefix", "key0000002").out())
        .contains("only range deletions", "under 1 range deletion", "No key has this prefix");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLaterWriteOfTheKeyIsNotBlamedOnTheRange(boolean flushed) {
    try (Store open = Store.open(store, TestStores.manual().build())) {
      List.of("a", "b", "c").forEach(key -> open.put(bytes(key), bytes("old")));
      open.flush();
      open.deleteRange(KeyRange.between(bytes("a"), bytes("z\u001b")));
      open.put(bytes("a"), bytes("new"));
      open.delete(bytes("b"));
      if (flushed) {
        open.flush();
      }
    }
    assertThat(run("explain", store, "a").succeeded().out())
        .contains("'new'")
        .doesNotContain("part of a range");
    assertThat(run("explain", store, "b").out())
        .contains(": deleted")
        .doesNotContain("part of a range");
    assertThat(run("explain", store, "c").out()).contains("part of a range", "'z\\x1b'");
    assertThat(run("explain", store, "63", "--hex").out()).contains("'7a1b'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "ribbon", "none"})
  void statsLeavesDeletedKeysOutOfItsEstimate(String filter) {
    write(filter);

    Outcome stats = run("stats", store, "--json").succeeded();
    assertThat(stats.number("/estimatedKeys")).isCloseTo(4990, withinPercentage(5));
    assertThat(stats.json("/rangeDeletions")).isEqualTo("3");
    assertThat(stats.json("/tableStats/0/rangeDeletions")).isEqualTo("2");
    assertThat(stats.json("/tableStats/0/blocks")).isEqualTo("0");
    assertThat(run("stats", store).succeeded().out())
        .contains("0 keys, 2 range deletions", "Keys under a range deletion are absent");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "ribbon", "none"})
  void theReportStepsThroughADeletedKey(String filter) throws IOException {
    write(filter);
    Path page = other.resolve("report.html");

    run("report", store, "-o", page).succeeded();

    assertThat(Files.readString(page))
        .contains(
            "A key in a deleted range",
            "deleted, as part of a range",
            "has 3 range deletions",
            "<polyline")
        .doesNotContain("NaN", "Infinity");
  }

  @Test
  void aTableWithoutBlocksWastesNoRead() {
    write("none");

    Outcome advice = run("advise", store, "--json");
    assertThat(advice.json("/unfilteredTables")).isEqualTo("1");
    assertThat(advice.number("/now/wastedReads")).isBetween(0.5, 1.0);
    assertThat(Outcome.runWithInput(text(2000), "compare", store, "--keys", "-").succeeded().out())
        .contains("0 found", "No lookup needed a data block");
  }

  @Test
  void inspectListsThoseOfATableAndALog() throws IOException {
    write("bloom");

    Outcome table =
        run("inspect", TestStores.files(store, ".sst").get(1), "--limit", 1, "--json").succeeded();
    assertThat(table.json("/parts/0/spans")).isEqualTo("2");
    assertThat(table.json("/parts/1/start")).isEqualTo(text(1000));
    assertThat(table.json("/parts/1/end")).isEqualTo(text(4000));
    assertThat(table.json("/parts/2/lines")).isEqualTo("0");
    assertThat(table.json("/omitted")).isEqualTo("1");
    assertThat(run("inspect", store.resolve("MANIFEST"), "--json").json("/parts/2/rangeDeletions"))
        .isEqualTo("2");
    assertThat(run("inspect", TestStores.files(store, ".log").get(0)).succeeded().out())
        .containsSubsequence("record 0", "range deletion 0", text(9000), text(9010));
  }

  @Test
  void inspectGoesOnPastDamagedRangeDeletions() throws IOException {
    write("bloom");
    Path table = TestStores.files(store, ".sst").get(1);
    TestStores.flipBit(table, 3);

    Outcome result = run("inspect", table);

    assertThat(result.out())
        .containsSubsequence("range deletions", "damage", "properties", "identity");
    assertThat(result.status()).isEqualTo(2);
  }
}
