package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A file that the tool fills with a user's rows is no more open than where they came from. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "about POSIX modes")
class PrivateOutputTest {
  private static final String PRIVATE = "rw-------";

  @TempDir Path root;
  private Path store;
  private Path rows;
  private Path output;

  @BeforeEach
  void loadAStore() throws IOException {
    store = root.resolve("store");
    output = root.resolve("output");
    rows = Files.writeString(root.resolve("rows.jsonl"), "{\"key\":\"a\",\"value\":\"1\"}\n");
    assertThat(run("load", store, rows).status()).isZero();
    assumeTrue(modeOf(rows).equals("rw-r--r--"), "needs the usual umask");
  }

  private static String modeOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private static void chmod(Path path, String mode) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  @Test
  void aReportFollowsItsStoreEvenOverAnOlderOne() throws IOException {
    assertThat(run("report", store, "--output", output).status()).isZero();
    assertThat(modeOf(output)).isEqualTo("rw-r--r--");
    chmod(store, "rwx------");
    assertThat(run("report", store, "--output", output).status()).isZero();
    assertThat(modeOf(output)).isEqualTo(PRIVATE);
  }

  @Test
  void aReportFollowsItsFileOfKeys() throws IOException {
    chmod(rows, PRIVATE);
    assertThat(run("report", store, "--keys", rows, "--output", output).status()).isZero();
    assertThat(modeOf(output)).isEqualTo(PRIVATE);
  }

  @Test
  void rejectedRowsFollowTheirFile() throws IOException {
    Files.writeString(rows, Files.readString(rows) + "{\"value\":\"secret\"}\n");
    chmod(rows, PRIVATE);
    assertThat(run("load", store, rows, "--rejects", output).status()).isZero();
    assertThat(output).content().contains("secret");
    assertThat(modeOf(output)).isEqualTo(PRIVATE);
  }

  @Test
  void rejectedRowsOfStandardInputArePrivate() throws IOException {
    String input = Files.readString(rows) + "{\"value\":\"secret\"}\n";
    assertThat(Outcome.runWithInput(input, "load", store, "-", "--rejects", output).status())
        .isZero();
    assertThat(modeOf(output)).isEqualTo(PRIVATE);
  }
}
