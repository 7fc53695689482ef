package io.bloomery.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.regex.Pattern;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** The browsers that are installed. A test that needs another is skipped. */
final class Browsers {
  private Browsers() {}

  private static Optional<File> onPath(String program) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv("PATH"))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst();
  }

  /** Returns Chromium with the screen of a phone. */
  static ChromeDriver phone() {
    return chromium(360, 740);
  }

  static ChromeDriver chromium(int width, int height) {
    boolean isInstalled = onPath("chromium").isPresent() && onPath("chromedriver").isPresent();
    if (!isInstalled) {
      System.out.println(
          "Skipping the report's browser test: chromium or chromedriver is not on the PATH.");
    }
    assumeTrue(isInstalled, "chromium or chromedriver is not on the PATH");
    ChromeOptions options = new ChromeOptions().setBinary(onPath("chromium").orElseThrow());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "mobileEmulation", Map.of("deviceMetrics", Map.of("width", width, "height", height)));
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.ALL);
    logs.enable(LogType.PERFORMANCE, Level.ALL);
    options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
    return new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(onPath("chromedriver").orElseThrow())
            .build(),
        options);
  }

  static FirefoxDriver firefox() {
    Optional<File> program = onPath("firefox").or(() -> onPath("firefox-esr"));
    Optional<File> driver = onPath("geckodriver");
    assumeTrue(
        program.isPresent() && driver.isPresent(), "firefox or geckodriver is not on the PATH");
    return new FirefoxDriver(
        new GeckoDriverService.Builder().usingDriverExecutable(driver.orElseThrow()).build(),
        new FirefoxOptions()
            .setBinary(program.orElseThrow().toPath())
            .addArguments("-headless", "--width=1000", "--height=700"));
  }
}
