package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.cli.text.Figures;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

class ReportTest {
  /** Markup, as far as the file system allows it in a name. */
  private static final String NAME = OS.WINDOWS.isCurrentOs() ? "&lt;store" : "<i>store";

  private static final String HOSTILE = "</script><b>\"'&{}";

  private static final Duration CENTURY = Duration.ofDays(36_500);

  @TempDir Path temp;

  private Path reportOn(Options.Builder options, int runs, int keysPerRun, String stem) {
    Path folder = temp.resolve(NAME);
    try (Store store = Store.open(folder, options.build())) {
      for (int run = 0; run < runs; run++) {
        WriteBatch batch = new WriteBatch();
        for (int i = 0; i < keysPerRun; i++) {
          batch.put(TestStores.bytes(stem + (i * runs + run)), TestStores.bytes(HOSTILE));
        }
        store.write(batch);
        store.flush();
        if (run == 0) {
          store.compact();
        }
      }
    }
    Path page = temp.resolve("report.html");
    run("report", folder, "--output", page).succeeded();
    return page;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void worksOfflineOnAPhoneByKeyboardAndKeysStayText(boolean ribbon) {
    Path page =
        reportOn(
            TestStores.manual().filter(ribbon ? FilterPolicy.ribbon(8) : FilterPolicy.bloom(10)),
            3,
            1000,
            HOSTILE);
    ChromeDriver browser = Browsers.phone();
    try {
      browser.manage().logs().get(LogType.PERFORMANCE);
      browser.get(page.toUri().toString());

      assertThat(browser.findElement(By.tagName("h1")).getText()).endsWith(NAME);
      List<WebElement> tabs = browser.findElements(By.cssSelector(".tabs button"));
      assertThat(tabs)
          .extracting(WebElement::getText)
          .containsExactly("A hit", "A rejected miss", "A false positive");
      for (WebElement tab : tabs) {
        tab.sendKeys(Keys.ENTER);
        WebElement lookup = browser.findElement(By.cssSelector(".lookup:not([hidden])"));
        assertThat(lookup.findElement(By.tagName("code")).getText()).startsWith(HOSTILE);
        WebElement first = lookup.findElement(By.cssSelector("li button"));
        first.sendKeys(Keys.ENTER);
        first.sendKeys(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
        assertThat(lookup.findElement(By.tagName("output")).getText()).isEqualTo("Step 4 of 4");
        assertThat(lookup.findElements(By.cssSelector(".current rect.probed"))).isNotEmpty();
        boolean wasRejected =
            lookup.findElement(By.cssSelector(".current em")).getText().contains("rejected");
        assertThat(lookup.findElements(By.cssSelector(".current rect.costly")).isEmpty())
            .isNotEqualTo(wasRejected);
      }

      assertThat(browser.findElements(By.cssSelector("code *, h1 *, td *"))).isEmpty();
      assertThat(browser.findElements(By.tagName("script"))).hasSize(1);
      assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
          .isEqualTo(360L);
      assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
      assertThat(
              browser.manage().logs().get(LogType.PERFORMANCE).getAll().stream()
                  .map(LogEntry::getMessage)
                  .filter(event -> event.contains("\"Network.requestWillBeSent\"")))
          .singleElement()
          .asString()
          .contains("report.html");
    } finally {
      browser.quit();
    }
  }

  @Test
  void staysSmallForManyRunsManyTablesAndLongKeys() throws IOException {
    Path page = reportOn(TestStores.manual().tableBytes(1), 70, 520, "\"".repeat(300));

    assertThat(Files.size(page)).isLessThan(2_000_000);
    assertThat(Files.readString(page))
        .contains("89 more tables not shown", "30 older runs not shown");
  }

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
    assertThat(Files.readString(page)).contains("held back from the load");

    Store.open(temp.resolve("empty")).close();
    run("report", temp.resolve("empty"), "-o", page).succeeded();
    assertThat(Files.readString(page)).contains("0 sorted runs").doesNotContain("NaN");
  }

  private static boolean isInView(RemoteWebDriver browser, String selector) {
    return (Boolean)
        browser.executeScript(
            "const box = document.querySelector(arguments[0]).getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight + 1",
            selector);
  }

  @ParameterizedTest
  @ValueSource(strings = {"phone", "firefox"})
  void aNewcomerSeesTheAnswerFirstAndCanStepWithNoClick(String kind) {
    Path page = reportOn(TestStores.manual(), 6, 500, "x".repeat(200));
    RemoteWebDriver browser = kind.equals("phone") ? Browsers.phone() : Browsers.firefox();
    try {
      browser.get(page.toUri().toString());
      assertThat(browser.findElement(By.className("lead")).getText())
          .contains("Bloom filter", "need not read");
      assertThat(browser.findElement(By.tagName("h2")).getText())
          .matches("Filters saved [\\d,]+ of [\\d,]+ disk reads");
      assertThat(isInView(browser, "#reads .legend")).isTrue();

      WebElement lookup = browser.findElement(By.cssSelector(".lookup:not([hidden])"));
      assertThat(lookup.findElement(By.tagName("code")).getText()).matches("x+…x+\\d+");
      assertThat(lookup.findElement(By.tagName("output")).getText()).isEqualTo("Step 1 of 7");
      for (int step = 2; step <= 7; step++) {
        new Actions(browser).sendKeys(Keys.ARROW_RIGHT).perform();
        assertThat(lookup.findElement(By.tagName("output")).getText())
            .isEqualTo("Step " + step + " of 7");
        assertThat(isInView(browser, ".lookup:not([hidden]) .current")).isTrue();
      }
      assertThat(lookup.findElement(By.cssSelector(".current rect")).getSize().width)
          .isGreaterThanOrEqualTo(7);
      assertThat(browser.findElement(By.cssSelector("#tree code")).getText()).matches("x+…x+\\d+");
    } finally {
      browser.quit();
    }
  }

  private String reportAfter(Consumer<Store> writes, String keys) throws IOException {
    Path folder = Files.createTempDirectory(temp, "store");
    try (Store store =
        Store.open(folder, TestStores.manual().clock(InstantSource.fixed(Instant.EPOCH)).build())) {
      writes.accept(store);
    }
    Path page = temp.resolve("page.html");
    (keys.isEmpty()
            ? run("report", folder, "-o", page)
            : Outcome.runWithInput(keys, "report", folder, "-o", page, "--keys", "-"))
        .succeeded();
    String html = Files.readString(page);
    return html.substring(html.indexOf("<main>"), html.indexOf("</main>"));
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
            "has expired", reportAfter(threeRows(Duration.ofDays(1)), ""),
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
        .doesNotContain("no false positive", "These lookups wasted");
    assertThat(
            reportAfter(
                threeRows(Duration.ofDays(1)).andThen(store -> store.put(new byte[1], new byte[1])),
                "a\nm\nb\n"))
        .contains(
            "A deleted or expired key",
            "These lookups wasted 0.0.",
            "no false positive in 1 filter check",
            "too small for a chart")
        .doesNotContain("<polyline");
    assertThat(
            Files.readString(
                reportOn(TestStores.manual().filter(FilterPolicy.none()), 2, 500, "k")))
        .contains("No table has a filter", "none could be wrong");
  }

  @Test
  void theMemoryThatItNamesHalvesTheWastedReads() throws IOException {
    String page = Files.readString(reportOn(TestStores.manual(), 2, 20_000, "k"));
    Outcome before = run("advise", temp.resolve(NAME), "--json");
    Outcome refiltered = run("refilter", temp.resolve(NAME), "--bits-per-key", 12, "--json");

    assertThat(page)
        .contains(
            "give it "
                + Figures.bytes((long) refiltered.number("/filterBytes"))
                + " of Bloom filters",
            "<polyline");
    assertThat(run("advise", temp.resolve(NAME), "--json").number("/now/wastedReads"))
        .isLessThanOrEqualTo(before.number("/now/wastedReads") / 2);
  }
}
