package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  @TempDir Path temp;
  private Path store;

  @BeforeEach
  void nameTheStore() {
    store = temp.resolve("store");
  }

  @Test
  void putsGetsAndDeletes() {
    assertThat(run("put", store, "clé", "välue").succeeded().out()).isEmpty();
    assertThat(run("get", store, "clé").succeeded().out()).isEqualToNormalizingNewlines("välue\n");
    run("delete", store, "clé").succeeded();
    run("delete", store, "clé").succeeded();
    Outcome absent = run("get", store, "clé");
    assertThat(absent.status()).isEqualTo(1);
    assertThat(absent.out()).isEmpty();
    assertThat(run("get", store, "clé", "--json").json("/found")).isEqualTo("false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "@pom.xml", "${user.home}", "\"quoted\"", "-5", "get", "C:\\x41"})
  void argumentsAreStoredAsTyped(String text) {
    run("put", store, text, text).succeeded();
    try (Store opened = Store.open(store)) {
      assertThat(opened.get(text.getBytes(UTF_8))).isEqualTo(text.getBytes(UTF_8));
    }
  }

  @Test
  void aValueThatLooksLikeAFlagNeedsTwoDashes() {
    run("put", store, "k", "-hot").failedWith("'-hot'", "put -- before it");
    run("put", store, "--", "k", "-hot").succeeded();
    assertThat(run("get", store, "k", "--json").json("/value")).isEqualTo("-hot");
  }

  @Test
  void storedBytesNeverActAsControlCodes() {
    String controls = "\033[2J\r\177\u009b\u202e";
    try (Store opened = Store.open(store)) {
      opened.put("text".getBytes(UTF_8), controls.getBytes(UTF_8));
      opened.put("binary".getBytes(UTF_8), new byte[] {'a', (byte) 0xFF, 0, (byte) 0xC3});
    }
    assertThat(run("get", store, "text").out().strip())
        .isEqualTo("\\x1b[2J\\x0d\\x7f\\xc2\\x9b\\xe2\\x80\\xae");
    assertThat(run("get", store, "binary").out().strip()).isEqualTo("a\\xff\\x00\\xc3");
    Outcome json = run("get", store, "text", "--json");
    assertThat(json.out().strip()).matches("[ -~]+");
    assertThat(json.json("/value")).isEqualTo(controls);
    assertThat(run("get", store, "binary", "--json").json("/valueBase64")).isEqualTo("Yf8Aww==");
    assertThat(run("get", store, "a\n\033").err()).contains("a\\x0a\\x1b").hasLineCount(1);
  }

  @Test
  void aLongValueOfWideCharactersIsPrintedWhole() {
    String value = "a" + "🌼".repeat(2000);
    run("put", store, "k", value).succeeded();
    assertThat(run("get", store, "k").out().strip()).isEqualTo(value);
  }

  @Test
  void onlyLoadAndPutCreateAStore() {
    for (Path folder : List.of(store, temp)) {
      run("get", folder, "k").failedWith(folder.toString());
      run("delete", folder, "k").failedWith(folder.toString());
      run("stats", folder).failedWith(folder.toString());
      runWithInput("k\n", "compare", folder, "--keys", "-").failedWith(folder.toString());
    }
    run("put", store, "k".repeat(Store.MAX_KEY_BYTES + 1), "v").failedWith("key", "limit");
    run("put", "", "k", "v").failedWith("DIR is empty");
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void readingChangesNoFile() throws IOException {
    runWithInput("a\nc\n", "load", store, "-").succeeded();
    run("put", store, "b", "1").succeeded();
    Map<String, String> before = contents();
    run("get", store, "b").succeeded();
    assertThat(run("stats", store).succeeded().out()).contains("Sorted runs", "Bits/key");
    runWithInput("b\n", "compare", store, "--keys", "-").succeeded();
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void damageIsAnErrorAndNotAnAbsence() throws IOException {
    runWithInput("a\t1\n", "load", store, "-").succeeded();
    Path table = store.resolve(run("stats", store, "--json").json("/tableStats/0/fileName"));
    byte[] bytes = Files.readAllBytes(table);
    bytes[1] ^= 1;
    Files.write(table, bytes);
    run("get", store, "a").failedWith(table.getFileName().toString(), "damaged");
  }

  @Test
  void writingToAStoreInUseIsAnError() {
    try (Store owner = Store.open(store)) {
      owner.put(new byte[] {'k'}, new byte[0]);
      run("delete", store, "k").failedWith(store.getFileName().toString(), "open");
    }
  }

  @Test
  void mistakesGetOneLine() {
    run("fetch").failedWith("Unknown command: 'fetch'");
    run("get", store).failedWith("KEY", "bloomery get --help");
    run("get", store, "two", "words").failedWith("Unexpected argument: 'words'");
    run("put", store, "caf\uFFFD", "v").failedWith("argument 3", "UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "demo",
        "load",
        "get",
        "put",
        "delete",
        "scan",
        "export",
        "keyspaces",
        "compare",
        "explain",
        "stats",
        "inspect",
        "advise",
        "report",
        "verify",
        "repair",
        "compact",
        "refilter",
        "size",
        "lesson",
        "completion"
      })
  void everyCommandHasHelp(String command) {
    assertThat(run().succeeded().out()).contains("  " + command + " ");
    assertThat(run(command, "--help").succeeded().out())
        .containsPattern("(?s)Example.*bloomery " + command);
  }

  @Test
  void aLostResultIsAnError() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), closed, err, false, false);
    assertThat(Main.run(terminal, "--version")).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("cannot write to standard output");
  }

  @ParameterizedTest
  @CsvSource({"0,0.00%", "0.00001234,0.0012%", "0.0096,0.96%", "0.999999,99.99%", "1,100.00%"})
  void onlyNoneAndAllAreShownAsSuch(double share, String shown) {
    assertThat(Figures.percent(share)).isEqualTo(shown);
  }

  private Map<String, String> contents() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (File file : store.toFile().listFiles()) {
      contents.put(file.getName(), HexFormat.of().formatHex(Files.readAllBytes(file.toPath())));
    }
    return contents;
  }

  @Test
  void theVersionGoesToStandardOutput() {
    assertThat(Outcome.run("--version").succeeded().out()).startsWith("bloomery ").hasLineCount(1);
  }
}
