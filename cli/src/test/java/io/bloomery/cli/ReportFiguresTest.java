package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static io.bloomery.cli.TestStores.bytes;
import static io.bloomery.cli.TestStores.key;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the report says of the keys that it looked up. */
class ReportFiguresTest {
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration CENTURY = Duration.ofDays(36_500);

  @TempDir Path temp;

  @Test
  void showsWhatCompareMeasuresForTheUsersKeys() throws IOException {
    Path store = temp.resolve("store");
    Path page = temp.resolve("page.html");
    Path keys =
        Files.write(
            temp.resolve("keys.txt"), IntStream.range(0, 5000).mapToObj(i -> "m" + i).toList());
    run("load", store, "testdata/words.txt").succeeded();

    run("report", store, "--keys", keys, "-o", page).succeeded();

    String reads = run("compare", store, "--keys", keys, "--json").json("/withFilters/blockReads");
    assertThat(Files.readString(page))
        .contains("5,000 keys, from keys.txt", ">" + reads + " block reads<", "A hit");
  }

  @Test
  void theDemoAndAnEmptyStoreGetOneToo() throws IOException {
    Path page = temp.resolve("demo.html");
    assertThat(Outcome.runWithInput("a\nb\nc\nd\ne\n", "demo", "-", "--report", page).status())
        .isZero();
    assertThat(Files.readString(page)).contains("held back from the load", "An empty range");

    Store.open(temp.resolve("empty")).close();
    run("report", temp.resolve("empty"), "-o", page).succeeded();
    assertThat(Files.readString(page)).contains("0 sorted runs").doesNotContain("NaN");
  }

  private Path storeAfter(Consumer<Store> writes) throws IOException {
    Path folder = Files.createTempDirectory(temp, "store");
    try (Store store =
        Store.open(folder, TestStores.manual().clock(InstantSource.fixed(Instant.EPOCH)).build())) {
      writes.accept(store);
    }
    return folder;
  }

  private String reportAfter(Consumer<Store> writes, String keys) throws IOException {
    return ReportText.of(storeAfter(writes), keys);
  }

  private static String lines(IntStream numbers) {
    return numbers.mapToObj(i -> new String(key(i), UTF_8) + "\n").collect(Collectors.joining());
  }

  /** Writes a, m and z to a table. The store's clock is in 1970. */
  private static Consumer<Store> threeRows(Duration ttl) {
    return store -> {
      Stream.of("a", "m", "z").forEach(key -> store.put(TestStores.bytes(key), new byte[1], ttl));
      store.flush();
    };
  }

  @Test
  void withNothingToMeasureItSaysWhy() throws IOException {
    Map<String, String> pages =
        Map.of(
            "is empty", reportAfter(store -> {}, ""),
            "still in the memtable", reportAfter(store -> store.put(new byte[1], new byte[1]), ""),
            "has expired", reportAfter(threeRows(DAY), ""),
            "outside the key range", reportAfter(threeRows(CENTURY), "0\nzz\n"));
    pages.forEach(
        (reason, page) ->
            assertThat(page)
                .contains("nothing to measure", reason)
                .doesNotContain("sampled", "–", "NaN"));
  }

  @Test
  void notesAndCountsAreTrueOfTheKeysThatWereUsed() throws IOException {
    assertThat(reportAfter(threeRows(CENTURY), "a\nm\n"))
        .contains("saved 0 of 2", "none could be wrong")
        .doesNotContain("no false positive", "it wasted", "Only the first");
    assertThat(
            reportAfter(
                threeRows(DAY).andThen(store -> store.put(new byte[1], new byte[1])), "a\nm\nb\n"))
        .contains(
            "0 found, 2 expired, 1 missing.",
            "Over the 1 missing key in these lookups, it wasted 0.0.",
            "no false positive in 1 filter check");

    Path unfiltered = storeAfter(threeRows(CENTURY));
    run("refilter", unfiltered, "--bits-per-key", 0).succeeded();
    assertThat(ReportText.of(unfiltered, ""))
        .contains("No table has a filter", "none could be wrong", "A table with no filter loaded");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          present | 2,000 found.             | must be read for its value | A hit          | ''
          expired | 0 found, 2,000 expired.  | only a read shows that it  | An expired key | 2,000 expired
          deleted | 0 found, 2,000 deleted.  | A deletion is an entry too | A deleted key  | 2,000 deleted
          """)
  void saysWhyKeysWithAnEntrySaveNothing(
      String kind, String endings, String why, String tab, String deadKeys) throws IOException {
    Consumer<Store> writes =
        store -> {
          IntStream.range(0, 2000).forEach(i -> store.put(key(i), new byte[1]));
          store.flush();
          for (int i = 0; i < 2000; i++) {
            if (kind.equals("deleted")) {
              store.delete(key(i));
            } else {
              store.put(key(i), new byte[1], kind.equals("expired") ? DAY : CENTURY);
            }
          }
          store.flush();
        };

    String page = reportAfter(writes, lines(IntStream.range(0, 2000)));

    assertThat(page)
        .contains("saved 0 of 2,000", "and 2,000 reads did so", "same files: " + endings, why, tab)
        .containsPattern("sst 0 2,000 bloom \\S+ 2,000 0 \\S+% not measured")
        .containsPattern("sst 1 2,000 bloom \\S+ 0 0 \\S+% not measured")
        .doesNotContain("Wasted: ", "were predicted", "level");
    assertThat(page.contains("; of its keys, " + deadKeys)).isEqualTo(!deadKeys.isEmpty());
  }

  @Test
  void estimatesTheExpiredKeysOfALargeRun() throws IOException {
    Consumer<Store> writes =
        store -> {
          IntStream.range(0, 8000)
              .forEach(
                  i -> store.put(key(i), TestStores.noise(i, 100), i % 4 == 0 ? DAY : CENTURY));
          store.flush();
        };

    String expired = ReportText.find(reportAfter(writes, ""), "about ([\\d,]+) expired").group(1);

    assertThat(Integer.parseInt(expired.replace(",", ""))).isCloseTo(2000, withinPercentage(10));
  }

  @Test
  void aFalsePositiveTheMemtableAndASkippedRunSayWhatHappened() throws IOException {
    Path store =
        storeAfter(
            open -> {
              IntStream.range(0, 2000).forEach(i -> open.put(key(2 * i), new byte[1]));
              open.flush();
              open.put(bytes("z"), new byte[1]);
              open.flush();
              open.put(bytes("new"), new byte[1]);
            });
    String page = ReportText.of(store, lines(IntStream.range(0, 2000).map(i -> 2 * i + 1)));
    String key = ReportText.find(page, "get (\\S+) (?:(?!get key).)*a false positive").group(1);

    for (String steps : List.of(page, run("explain", store, key).out())) {
      assertThat(steps)
          .containsSubsequence(
              "Memtable",
              "not here",
              "costs no read",
              "skipped: out of range",
              "nothing is read",
              "not here: a false positive",
              "lines of 512 bits",
              "The key was not there",
              "wastes a read")
          .doesNotContain("level");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1  | 100001 | 0    | 100,000 of 100,001 keys were looked up: a report takes no more.
          1  | 300    | 65531 | 257 of 300 keys were looked up: a report stops at 16.0 MiB of keys.
          50 | 20500  | 0    | 20,000 of 20,500 keys were looked up: a report takes no more on a store of 50 runs.
          """)
  void saysHowAFileOfKeysWasCut(int runs, int keys, int padding, String cut) throws IOException {
    Path store =
        storeAfter(open -> IntStream.range(0, runs).forEach(i -> threeRows(CENTURY).accept(open)));
    Path page = temp.resolve("page.html");
    String lines =
        IntStream.range(0, keys)
            .mapToObj(i -> "0".repeat(padding) + i + "\n")
            .collect(Collectors.joining());

    runWithInput(lines, "report", store, "-o", page, "--keys", "-").warned(cut);

    assertThat(ReportText.in(page)).contains("Only the first " + cut);
  }
}
