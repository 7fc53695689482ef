package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static io.bloomery.cli.Outcome.runWithInput;
import static io.bloomery.cli.TestStores.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With --escaped, a key is typed as scan prints it. */
class EscapedKeysTest {
  /** Random bytes alone would seldom look like an escape, or be one of these characters. */
  private static final List<String> PIECES =
      List.of(
          "\\", "x", "\\x", "41", "5c", "é", "😀", "\t", "\n", "\u0085", "\u202E", "\uFFFD",
          "\uFEFF");

  @TempDir Path temp;

  private static byte[] randomKey(SplittableRandom random) {
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    for (int left = random.nextInt(1, 9); left > 0; left--) {
      key.writeBytes(
          random.nextBoolean()
              ? bytes(PIECES.get(random.nextInt(PIECES.size())))
              : new byte[] {(byte) random.nextInt()});
    }
    return key.toByteArray();
  }

  @Test
  void everyKeyThatScanPrintsCanBeTypedAgain() {
    long seed = Long.getLong("bloomery.seed", 1);
    SplittableRandom random = new SplittableRandom(seed);
    Path store = temp.resolve("store");
    Path copy = temp.resolve("copy");
    try (Store open = Store.open(store)) {
      for (int i = 0; i < 3000; i++) {
        byte[] key = randomKey(random);
        // A file of lines has no room for a key of spaces alone.
        open.put(key[0] == ' ' ? bytes("space") : key, bytes("v" + i));
      }
      open.put(TestStores.noise(seed, Store.MAX_KEY_BYTES), bytes("longest"));
    }
    String scan = run("scan", store).out();

    Outcome load = runWithInput(scan, "load", copy, "-", "--escaped", "--format", "lines");

    assertThat(load.status()).as("seed %d: %s", seed, load.err()).isZero();
    assertThat(run("export", copy).out()).as("seed %d", seed).isEqualTo(run("export", store).out());
    List<String> rows = scan.lines().toList();
    for (int i = 0; i < 30; i++) {
      String[] row = rows.get(random.nextInt(rows.size())).split("\t", 2);
      // On Windows, only the launcher can pass a question mark.
      assertThat(run("get", store, "--escaped", "--", row[0].replace("?", "\\x3f")).out())
          .as("seed %d, key %s", seed, row[0])
          .isEqualTo(row[1] + "\n");
    }
  }

  @Test
  void onlyABackslashBeforeAnXIsSpelledOut() {
    run("put", temp, "\\x41", "\\x41").succeeded();
    run("put", temp, "C:\\dir\\", "path").succeeded();
    run("put", temp, "--escaped", "\\x41\\xFf", "byte").succeeded();

    assertThat(run("scan", temp).out())
        .isEqualTo("A\\xff\tbyte\nC:\\dir\\\tpath\n\\x5cx41\t\\x41\n");
    assertThat(run("get", temp, "--escaped", "C:\\dir\\").out()).isEqualTo("path\n");
    assertThat(run("export", temp, "--format", "csv", "--escaped").succeeded().out())
        .contains("\nA\\xff,byte,", "\n\\x5cx41,\\x41,");
  }

  @Test
  void theKeysOfAnExportAreNeverDecodedByMistake() {
    Path store = temp.resolve("store");
    Path copy = temp.resolve("copy");
    run("put", store, "a\\x41", "v").succeeded();
    String exported = run("export", store, "--escaped").succeeded().out();
    for (String flag : List.of("--escaped", "--hex")) {
      Outcome.runWithInput(exported, "load", copy, "-", flag).failedWith("exact", "--key");
      Outcome.runWithInput(exported, "compare", store, "--keys", "-", flag).failedWith("exact");
    }
    assertThat(copy).doesNotExist();
    Outcome.runWithInput(
            exported, "load", copy, "-", "--escaped", "--key", "key", "--value", "value")
        .succeeded();
    assertThat(run("get", copy, "aA").out()).isEqualTo("v\n");
    assertThat(run("get", copy, "a\\x41").err()).contains("add --escaped");
  }

  @Test
  void prefixesBoundsAndFilesOfKeysTakeEscapes() {
    runWithInput("01\n0261\n0262\n03\n", "load", temp, "-", "--hex").succeeded();

    assertThat(run("scan", temp, "--escaped", "--from", "\\x02b", "--to", "\\x03").out())
        .isEqualTo("\\x02b\t\n");
    assertThat(runWithInput("\\x01\n\\x02\n", "compare", temp, "--keys", "-", "--escaped").out())
        .contains("1 found, 1 missing");
    assertThat(
            runWithInput("\\x02,\\x03\n", "compare", temp, "--keys", "-", "--ranges", "--escaped")
                .out())
        .contains("'\\x02' up to '\\x03'", "1 found");
    run("delete", temp, "--escaped", "--prefix", "\\x02").succeeded();
    assertThat(run("scan", temp, "--hex").out()).isEqualTo("01\t\n03\t\n");
  }

  @Test
  void theShellTakesTheFlagForOneCommandOrForAll() {
    assertThat(runWithInput("put a\\x00 v --escaped\nscan --hex\n", "shell").out())
        .isEqualTo("6100\tv\n");
    assertThat(runWithInput("put '\\\\x01' v\nget --hex 5c01\n", "shell", "--escaped").out())
        .isEqualTo("v\n");
  }

  @Test
  void aMalformedEscapeOrHexBesideItIsRefused() {
    Path store = temp.resolve("store");
    for (String key : List.of("a\\x", "a\\x4", "\\xg0", "\\x+1")) {
      run("put", store, "--escaped", key, "v").failedWith("'" + key + "'", "two hex digits");
    }
    runWithInput("id,v\n\\x4,1\n", "load", store, "-", "--escaped", "--format", "csv")
        .failedWith("line 2", "two hex digits");
    run("scan", store, "--escaped", "--hex").failedWith("only one of --hex and --escaped");
    assertThat(store).doesNotExist();
  }
}
