package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.cli.text.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookingInsideTest {
  @TempDir Path store;

  @BeforeEach
  void loadTwoRunsAndALog() {
    runWithInput("ant\t1\nbat\t2\nbee\t3\ncat\t4\n", "load", store, "-").succeeded();
    runWithInput("bat\t5\nboar\t6\n", "load", store, "-", "--no-compaction").succeeded();
    run("put", store, "ff00", "1b5b", "--hex", "--hex-values", "--no-compaction").succeeded();
  }

  @ParameterizedTest
  @CsvSource({
    "--prefix b, bat bee boar",
    "--prefix b --reverse --limit 2, boar bee",
    "--from bee --to cat, bee boar",
    "--prefix b --from bb, bee boar",
    "--prefix b --to bf, bat bee",
    "--prefix b --from c, ''",
    "--hex --from 63, 636174 ff00"
  })
  void scanTakesAnyMixOfPrefixBoundsDirectionAndLimit(String flags, String keys) {
    Object[] args =
        Stream.concat(Stream.of("scan", store), Pattern.compile(" ").splitAsStream(flags))
            .toArray();
    assertThat(run(args).succeeded().out().replaceAll("\t.*\n", " ").strip()).isEqualTo(keys);
  }

  @Test
  void binaryRowsAreGivenInHexAndNeverPrintedRaw() {
    assertThat(run("scan", store).out()).endsWith("\\xff\\x00\t\\x1b[\n");
    assertThat(run("get", store, "FF00", "--hex", "--hex-values").out()).isEqualTo("1b5b\n");
    run("get", store, "f", "--hex").failedWith("not hex");
    run("scan", store, "--from", "b", "--to", "a").failedWith("--reverse");
    run("delete", store, "ff00", "--hex").succeeded();
    assertThat(run("get", store, "ff00", "--hex").status()).isOne();
  }

  @Test
  void explainShowsEachRunAndTheBitsThatItProbed() {
    assertThat(run("explain", store, "bee").succeeded().out())
        .containsSubsequence(
            "Memtable",
            "Run 0",
            "rejected by the filter",
            "=0",
            "Run 1",
            "found",
            "All are set",
            "Read the block",
            "'3'");
    Outcome missing = run("explain", store, "cab", "--json");
    assertThat(missing.status()).isOne();
    assertThat(missing.json("/steps/1/outcome")).isEqualTo("OUT_OF_RANGE");
    assertThat(missing.json("/steps/2/probe/kind")).isEqualTo("BLOOM");
  }

  @Test
  void inspectUsesTheWordsOfTheFormatPages() throws IOException {
    Outcome table = run("inspect", "testdata/golden.sst", "--json").succeeded();
    assertThat(table.json("/parts/0/count")).isEqualTo("4");
    assertThat(table.json("/parts/2/prefixLength")).isEqualTo("2");
    assertThat(table.json("/parts/3/earliestExpiry")).isEqualTo("2100-01-01T00:00:00Z");
    assertThat(run("inspect", store.resolve("MANIFEST")).succeeded().out())
        .contains("bloom(10.0)", "durable bytes", "'boar'");

    Path log = TestStores.files(store, ".log").get(0);
    Files.write(log, new byte[7], StandardOpenOption.APPEND);
    assertThat(run("inspect", log).succeeded().out())
        .contains("record 0", "synced before", "torn tail", "7 bytes");
    run("inspect", store).failedWith("folder");
    run("inspect", "README.md").failedWith("not named as");
  }

  @Test
  void inspectShowsWhatIsLeftOfADamagedTable() throws IOException {
    Path table = TestStores.files(store, ".sst").get(0);
    TestStores.flipBit(table, 10);
    Outcome result = run("inspect", table);
    assertThat(result.out()).contains("damage", "filter block", "smallest key", "footer");
    assertThat(result.err()).contains("damaged at offset 0");
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void aReportNeverReplacesItsInput(@TempDir Path other) throws IOException {
    Path keys = Files.writeString(other.resolve("keys.txt"), "a\nb\nc\nd\ne\n");
    run("report", store, "--keys", keys, "-o", other.resolve("./keys.txt"))
        .failedWith("its own input");
    run("demo", keys, "--report", keys).failedWith("its own input");
    run("report", store, "-o", "-").failedWith("standard output");
    assertThat(keys).hasContent("a\nb\nc\nd\ne\n");
  }

  @Test
  void completionOffersWhatPeopleType() {
    assertThat(run("completion").succeeded().out())
        .contains("\"direct\"", "\"lz4\"", "\"wallet\"")
        .doesNotContain("DIRECT\"");
  }

  @Test
  void statsDrawsEachRunUntilCompactLeavesOne() {
    assertThat(run("stats", store).succeeded().out())
        .contains("·".repeat(6) + "█".repeat(20) + "·".repeat(6), "█".repeat(32));
    assertThat(run("compact", store, "--json").succeeded().json("/keys")).isEqualTo("6");
    assertThat(run("stats", store, "--json").json("/sortedRuns")).isEqualTo("1");
  }

  @Test
  void runsOfShuffledKeysAreDrawnFromEndToEnd(@TempDir Path other) {
    String keys =
        IntStream.range(0, 30_000)
            .mapToObj(i -> i * 7919 % 30_011 + "\n")
            .collect(Collectors.joining());
    Outcome.runWithInput(keys, "load", other, "-", "--memtable", "400K", "--no-compaction")
        .succeeded();
    assertThat(run("stats", other).succeeded().out().split("█{30}", -1)).hasSizeGreaterThan(3);
  }

  @Test
  void readingCommandsChangeNothingAndCreateNothing(@TempDir Path other) throws IOException {
    Map<String, String> before = TestStores.contentsOf(store);
    for (String command : List.of("scan", "export", "advise", "verify")) {
      run(command, store).succeeded();
      run(command, other.resolve("none")).failedWith("no store");
    }
    run("report", store, "-o", other.resolve("report.html"), "--read-mode", "mapped").succeeded();
    run("report", store, "-o", store.resolve("MANIFEST")).failedWith("inside the store");
    assertThat(TestStores.contentsOf(store)).isEqualTo(before);
    assertThat(other.resolve("none")).doesNotExist();
  }

  @Test
  void aClosedPipeEndsQuietly() {
    OutputStream gone =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new Terminal.ClosedPipeException();
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            write(0);
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    assertThat(
            Main.run(
                new Terminal(InputStream.nullInputStream(), gone, err, false, false),
                "export",
                store.toString()))
        .isZero();
    assertThat(err.size()).isZero();
  }

  @Test
  void colourAndStackTracesComeOnlyWhenWanted() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Main.run(
        new Terminal(InputStream.nullInputStream(), out, out, true, false),
        "explain",
        store.toString(),
        "bee");
    assertThat(out.toString(UTF_8)).contains("\u001b[32m");
    assertThat(run("explain", store, "bee").out()).doesNotContain("\u001b");
    assertThat(run("get", store.resolve("none"), "k", "--stack-trace").err())
        .contains("at io.bloomery.");
  }

  @Test
  void completionKnowsEveryCommandAndFlag() {
    assertThat(run("completion").succeeded().out())
        .contains("refilter", "--no-header", "complete -F");
  }
}
