package io.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;

class LessonsTest {
  private static Outcome lesson(String name) {
    return Outcome.run("lesson", name, "--json").succeeded();
  }

  private static void assertNearTheory(
      Outcome lesson, String table, int rows, String measured, int percent) {
    for (int row = 0; row < rows; row++) {
      String at = "/" + table + "/" + row + "/";
      assertThat(lesson.number(at + measured))
          .as(at)
          .isCloseTo(lesson.number(at + "theory"), withinPercentage(percent));
    }
  }

  @Test
  void ratesFollowTheoryAndAFalsePositiveIsShown() {
    Outcome bits = lesson("bits");
    assertNearTheory(bits, "byHashes", 8, "measured", 10);
    assertNearTheory(bits, "byKeys", 5, "measured", 20);
    assertThat(bits.json("/queries/1/bits")).contains("x");
    assertThat(bits.json("/queries/2/bits")).doesNotContain("x");
    assertThat(bits.json("/queries/2/answer")).contains("false positive");
    assertThat(bits.json("/union/2/wordsFound")).isEqualTo("4");
  }

  @Test
  void theUsersWordsAreDrawnAsText() {
    assertThat(Outcome.run("lesson", "bits", "%s\u001b[2J").succeeded().out())
        .contains("%s\\x1b[2J")
        .doesNotContain("\u001b");
  }

  @Test
  void theStoresLookupsGiveBloomsTable() {
    Outcome hyphenation = lesson("hyphenation");
    double[] paper = {45.0, 67.5, 78.7, 84.4, 87.2, 88.5};
    for (int row = 0; row < paper.length; row++) {
      assertThat(100 - hyphenation.number("/savings/" + row + "/lookups") / 5000)
          .isCloseTo(paper[row], within(1.0));
    }
    assertThat(hyphenation.number("/savings/4/bits")).isCloseTo(364_000, withinPercentage(1));
  }

  @Test
  void hyphenationTakesAWordList() {
    assertThat(Outcome.run("lesson", "hyphenation", "testdata/words.txt").succeeded().out())
        .contains("104,334 words are from your list");
    Outcome.runWithInput("few\nwords\n", "lesson", "hyphenation", "-")
        .failedWith("1,000 distinct words", "has 2");
  }

  @Test
  void theBlocklistMissesNoDangerousVisit() {
    Outcome blocklist = lesson("blocklist");
    assertNearTheory(blocklist, "checks", 4, "serverAsked", 10);
    assertThat(blocklist.json("/checks/3/warnings")).isEqualTo("500");
  }

  @Test
  void admittingOnTheSecondRequestHalvesTheWritesOfASmallCache() {
    Outcome cache = lesson("cache");
    assertThat(cache.number("/caches/1/diskWrites"))
        .isLessThan(0.6 * cache.number("/caches/0/diskWrites"))
        .isCloseTo(cache.number("/caches/2/diskWrites"), withinPercentage(2));
    assertThat(cache.number("/caches/1/hitRate")).isGreaterThan(cache.number("/caches/0/hitRate"));
  }

  @Test
  void threeFiltersGiveAWalletAway() {
    Outcome wallet = lesson("wallet");
    assertNearTheory(wallet, "blocks", 4, "blocksFetched", 15);
    assertNearTheory(wallet, "leak", 3, "suspects", 20);
    assertThat(wallet.number("/leak/2/trulyOwned")).isGreaterThan(0.9);
  }

  @Test
  void onlyClearingBitsLosesKeys() {
    Outcome deletion = lesson("deletion");
    assertThat(deletion.number("/removal/0/keysLost"))
        .isCloseTo(deletion.number("/removal/0/lostInTheory"), withinPercentage(5));
    assertThat(deletion.number("/removal/1/keysLost") + deletion.number("/removal/2/keysLost"))
        .isZero();
  }

  @Test
  void lessonsAreListedAndAWrongCallIsNamed() {
    assertThat(Outcome.run("lesson").succeeded().out()).contains("bits", "deletion");
    Outcome.run("lesson", "knitting").failedWith("knitting", "WALLET");
    Outcome.run("lesson", "cache", "extra").failedWith("no input");
  }

  @Test
  void theTinyFilterHasARulerAndAChosenShape() {
    List<String> lines =
        Outcome.run("lesson", "bits", "ada", "--bits", 12, "--hashes", 1)
            .succeeded()
            .out()
            .lines()
            .toList();
    String ruler =
        lines.stream()
            .filter(line -> line.endsWith("0 1 2 3 4 5 6 7 8 9 0 1"))
            .findFirst()
            .orElseThrow();
    String added = lines.get(lines.indexOf(ruler) + 1);
    int pick = Integer.parseInt(added.replaceAll(".*\\[(\\d+)].*", "$1"));
    assertThat(added.indexOf('@')).isEqualTo(ruler.indexOf('0') + 2 * pick);
    Outcome.run("lesson", "bits", "--bits", 65).failedWith("2 to 64");
    Outcome.run("lesson", "lsm", "--hashes", 2).failedWith("only the bits lesson");
  }

  @Test
  void aMissReadsEveryRunUnlessThereAreFilters() {
    Outcome lsm = lesson("lsm");
    double[] runs = {0, 1, 2, 3, 1};
    double[] entries = {12, 12, 14, 16, 10};
    for (int step = 0; step < runs.length; step++) {
      assertThat(lsm.number("/steps/" + step + "/entries")).isEqualTo(entries[step]);
      assertThat(lsm.number("/steps/" + step + "/withoutFilters")).isEqualTo(runs[step]);
      assertThat(lsm.number("/steps/" + step + "/withFilters")).isLessThan(0.05);
    }
    assertThat(lsm.json("/delete/1/entries")).isEqualTo("dog=deleted pig=deleted");
    assertThat(lsm.json("/merge/1/entries")).contains("cat=2").doesNotContain("dog", "cat=1");
  }

  @Test
  void moreMergingTradesWritesForReadsAndSpaceAndFiltersLetTheRuleMergeLess() {
    Outcome compaction = lesson("compaction");
    // From the least merging to the most: never, the rule with filters and without, and always.
    int[] rows = {1, 3, 2, 4};
    for (int i = 1; i < rows.length; i++) {
      String less = "/policies/" + rows[i - 1] + "/";
      String more = "/policies/" + rows[i] + "/";
      assertThat(compaction.number(more + "writes"))
          .isGreaterThan(1.5 * compaction.number(less + "writes"));
      assertThat(compaction.number(more + "runs")).isLessThan(compaction.number(less + "runs"));
      assertThat(compaction.number(more + "space")).isLessThan(compaction.number(less + "space"));
    }
    for (int row = 0; row < 6; row++) {
      String at = "/policies/" + row + "/";
      assertThat(compaction.number(at + "reads") / compaction.number(at + "runs"))
          .isCloseTo(compaction.json(at + "filters").equals("on") ? 0.01 : 1, within(0.03));
    }
  }

  @Test
  void theCompactionLessonShowsEachMergeAndTheRunsAfterIt() {
    assertThat(Outcome.run("lesson", "compaction").succeeded().out())
        .containsPattern("Round 2\n  Flushed .*\n  Runs: █+  █+\n")
        .containsPattern("Merged \\d+.sst and \\d+.sst into .*\n +Why: .*\n +Gain: .*\n +Cost: ");
  }

  @Test
  void aBloomFilterFailsOnWideRangesAndOnlyARangeFilterAnswersForAny() {
    Outcome ranges = lesson("ranges");
    assertNearTheory(ranges, "widths", 4, "notRejected", 25);
    assertThat(ranges.json("/starts/2/kept")).isEqualTo("bea…");
    assertThat(ranges.json("/questions/0/answer")).startsWith("no");
    assertThat(ranges.json("/questions/1/answer")).endsWith("and it does");
    assertThat(ranges.json("/questions/2/answer")).endsWith("false positive");
    double[][] blocks = {{4, 4}, {0, 4}, {0, 0}};
    for (int row = 0; row < blocks.length; row++) {
      String at = "/stores/" + row + "/";
      assertThat(ranges.number(at + "unknownUser")).isCloseTo(blocks[row][0], within(0.1));
      assertThat(ranges.number(at + "emptyMinutes")).isCloseTo(blocks[row][1], within(0.1));
    }
  }
}
