package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ShellTest {
  @TempDir Path store;

  static Outcome shell(String script, Object... arguments) {
    return runWithInput(script, Stream.concat(Stream.of("shell"), Stream.of(arguments)).toArray());
  }

  @Test
  void commandsWorkAsInTheToolAndANamedStoreIsKept() {
    Outcome session =
        shell(
                "\uFEFF# a comment\r\nput a\\ b \"x \"y\r\n\r\nput c ''\nPUT -- -k @v\nput ff 1 --hex --ttl 1d\ndelete c\nget 'a b' --json\nscan --hex --reverse\nexit\nput late 1",
                store)
            .succeeded();

    assertThat(session.out())
        .isEqualTo(
            run("get", store, "a b", "--json").out()
                + run("scan", store, "--hex", "--reverse").out())
        .endsWith("ff\t1\n612062\tx y\n2d6b\t@v\n");
  }

  @Test
  void aMistakeIsNamedByItsLineAndTheShellGoesOn() {
    Outcome session =
        shell("frob\u001b\nput a\nput a 'b\nget a b\nfill -1\nput zz 1 --hex\nput a 1\nget a\n");

    assertThat(session.err())
        .contains(
            "line 1: unknown command 'frob\\x1b'",
            "line 2: ",
            "'put --help'",
            "line 3: a quote",
            "line 4: Unexpected argument")
        .hasLineCount(6);
    assertThat(session.out()).isEqualTo("1\n");
    assertThat(session.status()).isEqualTo(2);
    assertThat(shell("get absent").status()).isZero();
  }

  @Test
  void bytesThatAreNotTextAndEndlessLinesAreRefused() {
    runWithInput(new ByteArrayInputStream("put café 1".getBytes(ISO_8859_1)), "shell")
        .failedWith("UTF-8");
    runWithInput(LoadTest.endless(), "shell").failedWith("line 1", "over the limit");
  }

  @Test
  void theTreeShowsAFlushAndAMerge() {
    String writes =
        "put a 1\nput m 1\nput z 1\nflush\ndelete m\nflush\nput b 2\ndelete --prefix x\n";

    assertThat(shell(writes + "tree", "--no-compaction").succeeded().out())
        .containsPattern(
            "Memtable +[·█]+ +b, y +1 +0 \\+ 1 range\n +Run 0\n +\\d+.sst +·+█+·+ +m, m +1 +1 +bloom.*\n +Run 1\n +\\d+.sst +█+ +a, z +3 +0 +bloom");
    assertThat(shell(writes + "compact\ntree").out())
        .containsPattern("Memtable +empty\n +Run 0\n.* a, z +3 +0 +bloom.*\n$");
    assertThat(shell(writes + "explain m", "--no-compaction").out())
        .contains("deleted", "Absent, after 1 block read");
  }

  @Test
  void theTreeTellsApartKeysThatDifferOnlyInTheMiddle() {
    String script =
        "put eu-west/customers/17/orders/pending 1\nput eu-west/customers/42/orders/pending 1\ntree";

    assertThat(shell(script).succeeded().out()).containsPattern("…s/17.*, .*…s/42");
  }

  @Test
  void aTinyMemtableFlushesAndMergesByItselfTheSameWayEachTime() {
    String script = "fill 150\nfill 150\nstats --json\n";
    String told = shell(script, store, "--memtable", "2K").succeeded().out();

    assertThat(told).contains("Flushed the memtable to", "Why:  the runs had piled up");
    assertThat(run("scan", store).out()).hasLineCount(300);
    assertThat(shell(script, "--memtable", "2K").out()).isEqualTo(told);
  }

  @Test
  void workThatNoWritePromptsDoesNotWaitForTheClock() {
    assertThat(shell("put a 1\nflush\ndelete a\ntree", "--memtable", "2K").succeeded().out())
        .containsSubsequence(
            "By itself",
            "was not full",
            "Flushed the memtable",
            "away: nothing was left",
            "2 runs became 0");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "needs util-linux's script, for a terminal")
  void commandsThatAreTypedBeforeThePromptAreRun() throws Exception {
    ProcessBuilder terminal =
        new ProcessBuilder("script", "-qec", "\"$JAVA\" \"$MAIN\" shell \"$STORE\"", "/dev/null");
    terminal
        .environment()
        .putAll(
            Map.of(
                "JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "CLASSPATH", System.getProperty("java.class.path"),
                "MAIN", Main.class.getName(),
                "STORE", store.toString(),
                "TERM", "xterm"));
    Process shell = terminal.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
    try (Writer keys = shell.outputWriter()) {
      keys.write("put a 1\nexit\n");
      keys.flush();
      assertThat(shell.waitFor(1, TimeUnit.MINUTES)).as("the shell saw 'exit'").isTrue();
    } finally {
      shell.destroy();
    }
    assertThat(run("get", store, "a").out()).isEqualTo("1\n");
  }

  @Test
  void helpListsTheCommandsAndTheirFlags() {
    assertThat(shell("help\nscan --help").succeeded().out()).contains("fill N", "--reverse");
  }
}
