package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The report as a page in a browser. */
class ReportTest {
  /** Markup, as far as the file system allows it in a name. */
  private static final String NAME = OS.WINDOWS.isCurrentOs() ? "&lt;store" : "<i>store";

  private static final String HOSTILE = "</script><b>\"'&{}";

  private static final String SHOWN = ".lookup:not([hidden]) ";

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
          .containsExactly("A hit", "A rejected miss", "A false positive", "An empty range");
      for (WebElement tab : tabs.subList(0, 3)) {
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
        assertThat(lookup.findElements(By.cssSelector(".current rect.good")).isEmpty())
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

  /** Returns a number that a script works out. */
  private static double measure(RemoteWebDriver browser, String script) {
    return ((Number) browser.executeScript("return " + script)).doubleValue();
  }

  @ParameterizedTest
  @CsvSource({"360, 740, 6", "360, 560, 25", "1200, 700, 6", "1200, 1400, 4"})
  void tapsOnOneSpotMakeAStepEachAndTheAnswerStaysInView(int width, int height, int runs) {
    Path page = reportOn(TestStores.manual(), runs, 500, "key");
    ChromeDriver browser = Browsers.chromium(width, height);
    try {
      browser.get(page.toUri().toString());
      for (WebElement tab : browser.findElements(By.cssSelector(".tabs button"))) {
        for (String block : List.of("start", "center")) {
          browser.executeScript(
              "arguments[0].click(); document.querySelector(arguments[1]).scrollIntoView({block: arguments[2]})",
              tab,
              SHOWN + (block.equals("start") ? "h3" : "ol"),
              block);
          String next = "document.querySelector('" + SHOWN + ".controls button + button')";
          int x = (int) measure(browser, next + ".getBoundingClientRect().x") + 20;
          double top = measure(browser, next + ".getBoundingClientRect().y");
          for (int step = 2; step <= Math.min(runs + 1, 8); step++) {
            new Actions(browser, Duration.ZERO).moveToLocation(x, (int) top + 20).click().perform();
            assertThat(browser.findElement(By.cssSelector(SHOWN + "output")).getText())
                .isEqualTo("Step %d of %d", step, runs + 1);
            assertThat(measure(browser, next + ".getBoundingClientRect().y"))
                .isCloseTo(top, within(1.0));
            assertThat(isInView(browser, SHOWN + ".answer")).isTrue();
            assertThat(isInView(browser, SHOWN + ".current > button")).isTrue();
          }
        }
      }
    } finally {
      browser.quit();
    }
  }

  @Test
  void labelsLegendsAndTextAreTrueAndReadableOnAPhone() {
    Path folder = temp.resolve("store");
    try (Store store = Store.open(folder, TestStores.manual().build())) {
      for (int[] run : new int[][] {{1000, 9000}, {1000, 5000}, {6000, 9000}}) {
        for (int i = run[0]; i < run[1]; i += 2) {
          store.put(TestStores.bytes("a".repeat(40) + i + "z".repeat(40)), new byte[1]);
        }
        store.flush();
      }
    }
    Path page = temp.resolve("page.html");
    run("report", folder, "-o", page).succeeded();
    ChromeDriver browser = Browsers.phone();
    try {
      browser.get(page.toUri().toString());
      assertThat(browser.findElements(By.cssSelector(".ends code")))
          .extracting(label -> label.getText().replaceAll("\\D", ""))
          .containsExactly("6000", "8998", "1000", "4998", "1000", "8998");
      for (String section : List.of("#reads", "#tree")) {
        assertThat(coloursOf(browser, section + " .legend i"))
            .isNotEmpty()
            .isEqualTo(coloursOf(browser, section + " .track i"));
      }
      // A drawing that is scaled to fit scales its text too.
      assertThat(browser.findElements(By.cssSelector(".chart text"))).isNotEmpty();
      assertThat(
              measure(
                  browser,
                  "Math.min(...[...document.querySelectorAll('main *')].filter(e => e.textContent.trim()).map(e => parseFloat(getComputedStyle(e).fontSize) * (e.matches('text') ? e.getCTM().a : 1)))"))
          .isGreaterThanOrEqualTo(12);

      browser.executeCdpCommand(
          "Emulation.setDeviceMetricsOverride",
          Map.of("width", 1200, "height", 700, "deviceScaleFactor", 1, "mobile", false));
      List<WebElement> boxes = browser.findElements(By.cssSelector(".run i"));
      List<WebElement> labels = browser.findElements(By.cssSelector(".ends code"));
      for (int run = 0; run < 3; run++) {
        Rectangle box = boxes.get(run).getRect();
        Rectangle last = labels.get(2 * run + 1).getRect();
        assertThat(labels.get(2 * run).getRect().x).isCloseTo(box.x, within(2));
        assertThat(last.x + last.width).isCloseTo(box.x + box.width, within(2));
      }
    } finally {
      browser.quit();
    }
  }

  private static Set<String> coloursOf(RemoteWebDriver browser, String selector) {
    return browser.findElements(By.cssSelector(selector)).stream()
        .map(element -> element.getCssValue("background-color"))
        .collect(Collectors.toSet());
  }
}
