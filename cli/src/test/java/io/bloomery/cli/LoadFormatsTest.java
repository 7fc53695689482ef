package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadFormatsTest extends Loading {
  private static final String CLEAN =
      "id,name,city\n007,\"Zoë, \"\"Z\"\"\",Oslo\n2,\"two\nlines\",Rome\n";
  private static final String LOADED = "007\tZoë, \"Z\"\n2\ttwo\\x0alines\n";

  static List<String> savedForms() {
    String semicolons = "id;name;city\n007;\"Zoë, \"\"Z\"\"\";Oslo\n2;\"two\nlines\";Rome\n";
    return List.of(
        CLEAN,
        CLEAN.strip(),
        "\uFEFF" + CLEAN.replaceAll("(city|Oslo|Rome)\n", "$1\r\n"),
        semicolons,
        "sep=;\n" + semicolons,
        semicolons.replace(';', '\t'),
        "\n,,\n" + CLEAN + " \n,,\n",
        "People; all of them\nMade on Monday,,\n\n" + CLEAN,
        CLEAN.replace("id,name", " ID,Name "),
        CLEAN + CLEAN);
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void filesAsSpreadsheetsSaveThemLoadLikeCleanOnes(String text) throws IOException {
    load("people.CSV", text, "--key", "id", "--value", "NAME").succeeded();
    assertThat(rows()).isEqualTo(LOADED);
  }

  @Test
  void columnsCanBeNumberedOrLeftToTheDefaultWhichIsReported() throws IOException {
    assertThat(load("a.csv", CLEAN).succeeded().out())
        .contains("column 'id'", "column 'name'")
        .doesNotContain("skipped");
    assertThat(rows()).isEqualTo(LOADED);
    Outcome numbered =
        load(
            "b.txt",
            "a title\nx|1|y\n\n",
            "--skip",
            1,
            "--no-header",
            "--key",
            3,
            "--value",
            1,
            "--json");
    assertThat(numbered.json("/rowsSkipped")).isEqualTo("2");
    assertThat(rows()).endsWith("y\tx\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
  void anotherEncodingIsRefusedUntilItIsNamed(String encoding) throws IOException {
    byte[] bytes = CLEAN.getBytes(Charset.forName(encoding));
    load("a.csv", bytes).failedWith("line ", "--encoding");
    assertThat(store).doesNotExist();

    load("a.csv", bytes, "--encoding", encoding.contains("16") ? "UTF-16" : encoding).succeeded();
    assertThat(rows()).isEqualTo(LOADED);
  }

  @Test
  void gzipIsReadFromAFileOrAPipeAndACutOneIsAnError() throws IOException {
    byte[] bytes = gzip(CLEAN);
    load("a.csv.gz", Arrays.copyOf(bytes, bytes.length - 9)).failedWith("cut short");
    runWithInput(new ByteArrayInputStream(bytes), "load", store, "-", "--format", "csv")
        .succeeded();
    assertThat(rows()).isEqualTo(LOADED);
  }

  @Test
  void whatIsUnclearNamesTheLineAndTheFlag() throws IOException {
    load("a.csv", "Staff list,,\n\n" + CLEAN).failedWith("line 1", "title", "--skip 2");
    load("a.csv", "a;1,5\nb;2,5\n").failedWith("--delimiter");
    load("a.csv", CLEAN, "--key", "age").failedWith("--key 'age'", "'id', 'name', 'city'");
    load("a.csv", "Id,ID\n1,2\n", "--key", "id").failedWith("several columns", "number");
    load("a.json", "[[1]]").failedWith("line 1", "not a JSON object");
    load("a.jsonl", "{\"id\":1}").failedWith("line 1", "--key");
    load("a.csv", CLEAN, "--ttl", "0s").failedWith("--ttl");
    load("a.csv", CLEAN, "--ttl", "99999d").failedWith("2262");
    assertThat(store).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "3,a,b,c|has 4 columns",
        "3|has 1 column",
        "3,\"open,x|never closes",
        "3,\"a\"b,x|closing quote"
      })
  void aBadRowLeavesExactlyTheRowsBeforeIt(String row, String cause) throws IOException {
    load("a.csv", CLEAN + row + "\n4,d,e\n").failedWith("line 5", cause, "the first 2 rows");
    assertThat(rows()).isEqualTo(LOADED);
  }

  @Test
  void aTsvFileWithAnotherSeparatorIsNotTakenForOneColumn() throws IOException {
    load("a.tsv", "id;name\n1;Ada\n").failedWith("no tab", "';'", "--delimiter");
    load("a.tsv", "id;name\n1;Ada\n", "--delimiter", ";").succeeded();
    assertThat(rows()).isEqualTo("1\tAda\n");
  }

  @Test
  void spacesAroundFieldsAreKeptWithAWarningOrTrimmed() throws IOException {
    load("a.csv", "id, name\n1, Ada\n").warned("line 2", "part of the value", "--trim");
    load("a.csv", "id,name\n1 ,Ada\n").warned("line 2", "part of the key", "--trim");
    load("a.csv", "id, name\n2 , Alan\n", "--trim").succeeded();
    assertThat(rows()).isEqualTo("1\t Ada\n1 \tAda\n2\tAlan\n");
  }

  @Test
  void aQuotedCarriageReturnTakesNoRowWithIt() throws IOException {
    load("a.csv", "k,v,note\n1,\"a\rb\"\n2,b\n3,c").succeeded();
    assertThat(rows()).isEqualTo("1\ta\\x0db\n2\tb\n3\tc\n");
  }

  @Test
  void aFileThatIsNotInTheNamedEncodingIsRefused() throws IOException {
    for (String name : List.of("a.txt", "a.csv", "a.json")) {
      load(name, "[é]", "--encoding", "US-ASCII").failedWith("not US-ASCII text", "--encoding");
    }
  }

  @Test
  void jsonFieldsAreStoredAsTyped() throws IOException {
    String lines =
        "{\"ID\":1.50,\"x\":[],\"doc\":{\"a\": [1e3, null]}}\r\n\r\n{\"doc\":null,\"id\":\"é\"}\n{\"id\":\"\\ud800\",\"doc\":1}\n";
    load("a.ndjson", lines, "--key", "id", "--value", "doc")
        .failedWith("line 4", "surrogate", "the first 2 rows");
    assertThat(rows()).isEqualTo("1.50\t{\"a\":[1e3,null]}\né\t\n");
  }

  @Test
  void anExportLoadsBackExactly() {
    try (Store original = Store.open(temp.resolve("original"))) {
      for (int i = 0; i < 300; i++) {
        original.put(TestStores.noise(i, i % 7), TestStores.noise(-i, i));
      }
      original.put(
          TestStores.bytes("\0\n\"é😀"),
          TestStores.bytes("\u001b\r\0"),
          Duration.ofDays(9).plusNanos(1));
    }
    String exported = run("export", temp.resolve("original")).succeeded().out();
    assertThat(exported).contains("keyBase64", "valueBase64", "expiresAt");

    runWithInput(exported, "load", store, "-").succeeded();

    assertThat(run("export", store).out()).isEqualTo(exported);
    assertThat(run("scan", store, "--hex", "--hex-values").out())
        .isEqualTo(run("scan", temp.resolve("original"), "--hex", "--hex-values").out());
  }

  @Test
  void aTtlGivesEachRowAnExpiry() {
    Instant before = Instant.now();
    runWithInput("a\n", "load", store, "-", "--ttl", "1d2h").succeeded();
    assertThat(Instant.parse(run("export", store).json("/expiresAt")))
        .isBetween(before.plus(Duration.ofHours(26)), Instant.now().plus(Duration.ofHours(26)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "csv|k,",
        "jsonl|{\"key\":\"k\",\"value\":\"",
        "jsonl|{\"key\":\"k\",\"valueBase64\":\""
      })
  void anEndlessFieldIsRefused(String format, String start) {
    InputStream endless =
        new SequenceInputStream(
            new ByteArrayInputStream(start.getBytes(UTF_8)), LoadTest.endless());
    runWithInput(endless, "load", store, "-", "--format", format)
        .failedWith("line 1", "over the limit");
  }
}
