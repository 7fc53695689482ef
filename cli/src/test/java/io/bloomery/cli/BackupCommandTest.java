package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.cli.text.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupCommandTest {
  @TempDir Path root;
  private Path store;
  private Path backup;

  @BeforeEach
  void writeATable() {
    store = root.resolve("store");
    backup = root.resolve("backup");
    run("put", store, "a", "1").succeeded();
    run("flush", store).succeeded();
  }

  private List<String> copiedKeptAndRemoved() {
    Outcome outcome = run("backup", store, backup, "--json").succeeded();
    return Stream.of("/tablesCopied", "/tablesKept", "/tablesRemoved").map(outcome::json).toList();
  }

  @Test
  void saysWhatEachRunDid() {
    assertThat(copiedKeptAndRemoved()).containsExactly("1", "0", "0");
    run("put", store, "a", "2").succeeded();
    assertThat(copiedKeptAndRemoved()).containsExactly("1", "1", "0");
    assertThat(run("backup", store, backup).succeeded().out())
        .contains("copied 0 tables (0 B), kept 2 and removed 0");
    run("compact", store).succeeded();
    assertThat(copiedKeptAndRemoved()).containsExactly("1", "0", "2");
    assertThat(run("get", backup, "a").out()).isEqualTo("2\n");
  }

  @Test
  void aRefusalIsOneLineThatNamesItsCause() {
    run("backup", store, "").failedWith("DEST is empty");
    run("backup", root.resolve("missing"), backup).failedWith("no store");
    assertThat(backup).doesNotExist();

    run("backup", store, backup).succeeded();
    run("backup", backup, store).failedWith("not a backup");
    run("put", backup, "b", "1").succeeded();
    run("backup", store, backup).failedWith("written to");
  }

  @Test
  void showsProgressOnATerminalAndErasesIt() throws InterruptedException {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), new ByteArrayOutputStream(), err, false, true);
    Thread.sleep(300); // A command that is quick shows no bar.
    assertThat(Main.run(terminal, "backup", store.toString(), backup.toString())).isZero();
    assertThat(err.toString(UTF_8)).containsPattern("█ (\\d+) B of \\1 B").endsWith("\r\u001b[K");
  }
}
