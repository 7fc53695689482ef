package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.options.Options;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadTest {
  @TempDir Path temp;
  private Path store;

  @BeforeEach
  void nameTheStore() {
    store = temp.resolve("store");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "café\tone\ttwo\nplain\n",
        "café\tone\ttwo\nplain",
        "café\tone\ttwo\r\nplain\r\n",
        "café\tone\ttwo\rplain\r",
        "\uFEFFcafé\tone\ttwo\n\uFEFFplain\t\n",
        "\n  \ncafé\tone\ttwo\n\t\t\r\n\nplain\n\n"
      })
  void filesAsPeopleSaveThemLoadAlike(String text) {
    assertThat(runWithInput(text, "load", store, "-", "--json").number("/rowsLoaded")).isEqualTo(2);
    assertThat(value("café")).isEqualTo("one\ttwo");
    assertThat(value("plain")).isEmpty();
  }

  @Test
  void aLoadOfManyMemtablesEndsAsOneRun() {
    String rows =
        IntStream.range(0, 20_000)
            .mapToObj(row -> "key" + row * 7919 % 20_000 + "\tvalue\n")
            .collect(Collectors.joining());

    runWithInput(rows, "load", store, "-", "--memtable", "32K", "--table", "32K").succeeded();

    try (Store opened = Store.open(store, Options.builder().readOnly(true).build())) {
      assertThat(opened.stats().sortedRuns()).isOne();
    }
  }

  @Test
  void keepsRowsAsTypedAndTheLastOneWins() {
    Outcome load = runWithInput(" a \t\"1\" \nb\t1\n\r\nB\t3\nb\t2\n", "load", store, "-");
    assertThat(load.err()).contains("line 1", "space").hasLineCount(1);
    assertThat(load.out()).contains("Loaded 4 rows", "skipped 1 row");
    assertThat(value(" a ")).isEqualTo("\"1\" ");
    assertThat(value("b")).isEqualTo("2");
  }

  @Test
  void endsWithEveryRowInATable() {
    run("load", store, "testdata/words.txt").succeeded();
    Outcome stats = run("stats", store, "--json");
    assertThat(stats.number("/tableStats/0/keys")).isEqualTo(104_334);
    assertThat(value("Ångström")).isEmpty();
  }

  @Test
  void aBadLineIsNamedAndTheRowsBeforeItAreKept() throws IOException {
    Path file = temp.resolve("latin1.txt");
    Files.writeString(file, "a\t1\r\n\r\nb\t2\r\ncafé\t3\r\nd\t4\r\n", StandardCharsets.ISO_8859_1);
    run("load", store, file).failedWith("latin1.txt, line 4", "UTF-8", "the first 2 rows");
    assertThat(value("b")).isEqualTo("2");
    assertThat(run("get", store, "d").status()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE"})
  void anotherEncodingIsRefusedBeforeAStoreIsMade(String encoding) throws IOException {
    Path file = Files.writeString(temp.resolve("wide.txt"), "a\t1\n", Charset.forName(encoding));
    run("load", store, file).failedWith("line 1", "UTF-8");
    assertThat(store).doesNotExist();
  }

  @Test
  void badArgumentsMakeNoStore() throws IOException {
    run("load", store, temp.resolve("absent.txt")).failedWith("absent.txt", "no such file");
    run("load", store, temp).failedWith("cannot read " + temp);
    run("load", store, Files.writeString(temp.resolve("a.XLSX"), "PK")).failedWith("as CSV");
    run("load", store, "-", "--rate", "2").failedWith("--rate", "between 0 and 1");
    run("load", store, "-", "--rate", "0.1", "--bits-per-key", "5").failedWith("only one");
    assertThat(store).doesNotExist();
  }

  @Test
  void theLongestKeyLoadsAndALongerOneDoesNot() {
    String longest = "k".repeat(Store.MAX_KEY_BYTES);
    runWithInput(longest + "\tv\n" + longest + "k\n", "load", store, "-")
        .failedWith("line 2", "key is over the limit");
    assertThat(value(longest)).isEqualTo("v");
  }

  static InputStream endless() {
    return new InputStream() {
      @Override
      public int read() {
        return 'x';
      }

      @Override
      public int read(byte[] bytes, int offset, int length) {
        Arrays.fill(bytes, offset, offset + length, (byte) 'x');
        return length;
      }
    };
  }

  @Test
  void anEndlessLineIsRefused() {
    InputStream endless = endless();
    runWithInput(endless, "load", store, "-").failedWith("key is over the limit");
    InputStream key = new ByteArrayInputStream("key\t".getBytes(UTF_8));
    runWithInput(new SequenceInputStream(key, endless), "load", store, "-")
        .failedWith("value is over the limit");
  }

  @Test
  void theStoreKeepsItsFilterSize() {
    runWithInput("a\n", "load", store, "-", "--bits-per-key", "0").succeeded();
    runWithInput("b\n", "load", store, "-").succeeded();
    assertThat(run("stats", store, "--json").json("/tableStats/0/filterKind")).isEqualTo("NONE");
  }

  private String value(String key) {
    return run("get", store, key, "--json").succeeded().json("/value");
  }
}
