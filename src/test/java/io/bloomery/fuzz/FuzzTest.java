package io.bloomery.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.options.FilterPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever lies behind a valid checksum, a reader gives a result or refuses the file. It throws
 * nothing else, allocates in proportion to the file, and ends.
 *
 * <p>Jazzer runs in a JVM of its own, so its instrumentation touches no other test. A failure keeps
 * the temporary folder, with the input in it. For a long run:
 *
 * <pre>
 * mvn test -Dtest=FuzzTest -Dbloomery.fuzz.runs=20000000 -Dbloomery.fuzz.seed=2
 * </pre>
 */
class FuzzTest {
  private static final int RUNS =
      Integer.getInteger(
          "bloomery.fuzz.runs", Boolean.getBoolean("bloomery.long") ? 5_000_000 : 20_000);
  private static final int SEED = Integer.getInteger("bloomery.fuzz.seed", 1);
  private static final String INSTRUMENTED = "io.bloomery.internal.**";

  @Test
  void everyKindOfFilterPolicyHasASample() {
    assertThat(Samples.FILTERS)
        .extracting(filter -> filter.policy().kind())
        .contains(FilterPolicy.Kind.values());
  }

  @Test
  void sealingRestoresEachSampleAndTheReadersAcceptIt() {
    for (Format format : FuzzTarget.FORMATS) {
      for (byte[] file : format.samples()) {
        assertThat(format.unseal(file)).isNotEqualTo(file);
        assertThat(format.seal(format.unseal(file))).isEqualTo(file);
        assertThat(Trial.of(format, file).refusals()).isZero();
      }
    }
  }

  @Test
  void mutatedFilesAreReadOrRefused(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws Exception {
    Path log = folder.resolve("jazzer.log");
    Process jazzer =
        jazzer(folder, writeCorpus(folder))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    int status;
    try {
      status = jazzer.waitFor();
    } finally {
      jazzer.destroyForcibly();
    }

    String output = Files.readString(log, ISO_8859_1);
    String ending = output.substring(Math.max(0, output.length() - 6000));
    assertThat(status).as("Jazzer's status; see %s%n%s", folder, ending).isZero();
    int fromSamples = coverage(output, "INITED");
    int atEnd = coverage(output, "DONE");
    System.out.printf("%d runs took the coverage from %d to %d edges%n", RUNS, fromSamples, atEnd);
    assertThat(atEnd).as("edges covered").isGreaterThan(fromSamples);
  }

  private static Path writeCorpus(Path folder) throws IOException {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    int count = 0;
    for (Format format : FuzzTarget.FORMATS) {
      for (byte[] file : format.samples()) {
        Files.write(corpus.resolve("sample-" + count++), FuzzTarget.inputFor(format, file));
      }
    }
    return corpus;
  }

  private static ProcessBuilder jazzer(Path folder, Path corpus) {
    return new ProcessBuilder(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xmx512m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1", // The optimizing compiler costs a short run more than it saves.
        "-Djava.io.tmpdir=" + folder,
        "-cp",
        System.getProperty("java.class.path"),
        "com.code_intelligence.jazzer.Jazzer",
        "--target_class=" + FuzzTarget.class.getName(),
        "--instrumentation_includes=" + INSTRUMENTED,
        "--custom_hook_includes=" + INSTRUMENTED,
        "-seed=" + SEED,
        "-runs=" + RUNS,
        "-reload=0", // Rereading the corpus by the clock would make runs differ.
        "-timeout=60", // An input that takes this many seconds counts as a hang.
        // The heap has its own limit. libFuzzer would count the peak of the JVM that started it.
        "-rss_limit_mb=0",
        corpus.toString());
  }

  private static int coverage(String output, String event) {
    Matcher line = Pattern.compile(event + " +cov: (\\d+)").matcher(output);
    assertThat(line.find()).as("Jazzer reports its coverage at %s", event).isTrue();
    return Integer.parseInt(line.group(1));
  }
}
